"""Merges a program's classes, the runtime and its class path into one jar."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pants.engine.addresses import Address
from pants.engine.fs import Digest

from mochi import engine
from mochi.compile.stamp import StampRequest, find_stamp
from mochi.inference.program import target_at
from mochi.jvm.classpath import ClasspathRequest, find_classpath
from mochi.jvm.javac import JvmProgramRequest, compile_program
from mochi.jvm.runtime import runtime_with
from mochi.jvm.target_types import (
    AllowDuplicateClassesField,
    DuplicateResourcesField,
    ManifestField,
    VersionField,
)
from mochi.steps import Step, run_step
from mochi.target_types import JvmOptionsField

_JAR = "program.jar"


@dataclass(frozen=True)
class JarRequest:
    address: Address


@dataclass(frozen=True)
class ProgramJar:
    digest: Digest
    path: str
    main_class: str


@engine.rule(desc="Assemble the jar of a Mochi program")
async def build_jar(request: JarRequest) -> ProgramJar:
    target = await target_at(request.address)
    program = await compile_program(JvmProgramRequest(request.address))
    runtime = await runtime_with(program.parsers)
    classpath = await find_classpath(ClasspathRequest((request.address,), program.resolve))
    inputs = [
        *({"path": jar, "origin": f"the Mochi library {name}"} for name, jar in program.jars),
        *({"path": jar, "origin": "the Mochi runtime", "prune": True} for jar in runtime.jars),
        *(entry._asdict() for entry in classpath.entries),
    ]
    built = await run_step(
        Step(
            "jar",
            {
                "output": _JAR,
                "inputs": inputs,
                "main_class": program.main_class,
                "allow_duplicate_classes": target[AllowDuplicateClassesField].value,
                # As pairs, because the first glob that fits decides.
                "duplicate_resources": [*(target[DuplicateResourcesField].value or {}).items()],
                "jvm_options": target[JvmOptionsField].value or (),
                "build_version": (await find_stamp(StampRequest(request.address))).version,
                "version": target[VersionField].value,
                "manifest": dict(target[ManifestField].value or {}),
            },
            f"Assemble the jar of {program.jars[0][0]}",
            inputs=[program.digest, runtime.digest, classpath.digest],
            output_files=[_JAR],
            is_frequent=True,
        )
    )
    return ProgramJar(built.digest, _JAR, program.main_class)


def rules() -> list[Any]:
    return engine.collect(globals())
