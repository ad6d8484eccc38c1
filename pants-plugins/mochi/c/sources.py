"""Turns each library into C, and makes a directory of a program's that builds by itself."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from pants.engine.addresses import Address
from pants.engine.fs import Digest, MergeDigests, RemovePrefix
from pants.jvm.subsystems import JvmSubsystem
from pants.util.frozendict import FrozenDict

from mochi import engine
from mochi.c.target_types import HOST, CMainField
from mochi.compile.forms import libraries_with_forms
from mochi.compile.standard_library import standard_library_mount
from mochi.compile.transpile import Translation, TranspileRequest, transpile_library
from mochi.inference.program import (
    target_at,
)
from mochi.steps import Step, frozen, run_step
from mochi.subsystem import MochiSubsystem

# Every digest of sources has them under this.
SOURCES = "__c"
_ADDED = "__added"


@dataclass(frozen=True)
class CLibrary:
    name: str
    sources: Digest
    # The optional parts of the runtime that it uses.
    needs: tuple[str, ...]
    # Where each C function is declared.
    externs: FrozenDict[str, str]
    # Its files, and what they name of the runtime.
    paths: tuple[str, ...]
    names: tuple[str, ...]


@dataclass(frozen=True)
class CProgramRequest:
    """For a `mochi_c_binary`, or for the tests of any file."""

    address: Address
    platform: str = HOST
    tests: bool = False


@dataclass(frozen=True)
class CProgram:
    libraries: tuple[CLibrary, ...]
    is_library: bool

    def all_of(self, field: str) -> list[str]:
        return sorted({each for library in self.libraries for each in getattr(library, field)})


@dataclass(frozen=True)
class CDirectory:
    # With the Makefile at its root.
    digest: Digest
    # The same without the program's own files.
    added: Digest
    # Where that puts what it builds.
    product: str
    # The name, version and digest of each library that is not ours.
    third_party: tuple[tuple[str, str, str], ...]
    # The repository and the tag of each.
    releases: tuple[tuple[str, str], ...]


@engine.rule(desc="Transpile a Mochi program to C")
async def transpile_c_program(
    request: CProgramRequest, mochi: MochiSubsystem, jvm: JvmSubsystem
) -> CProgram:
    target = await target_at(request.address)
    forms = await libraries_with_forms(target, request.tests, CMainField.back_end, mochi, jvm)
    translation = Translation("c_transpile", "C", SOURCES, FrozenDict(platform=request.platform))
    transpiled = await engine.concurrently(
        transpile_library(TranspileRequest(library, translation, form)) for library, form in forms
    )
    libraries = tuple(
        CLibrary(own.library.name, each.sources, **each.report)
        for (own, _), each in zip(forms, transpiled)
    )
    return CProgram(libraries, any(form == "library" for _, form in forms))


@engine.rule(desc="Lay out a program's C")
async def lay_out_c(request: CProgramRequest) -> CDirectory:
    program = await transpile_c_program(request)
    sources = await engine.merge(MergeDigests(each.sources for each in program.libraries))
    step = Step(
        "c_directory",
        {
            "name": "tests" if request.tests else request.address.target_name,
            "is_library": program.is_library,
            "platform": request.platform,
            **{field: program.all_of(field) for field in ("needs", "paths", "names")},
            "output": _ADDED,
        },
        f"Lay out the C of {request.address}",
        output_directories=[_ADDED],
        runtimes=["c"],
        mounts=await standard_library_mount("c"),
    )
    output = await run_step(step)
    parts = await engine.concurrently(
        engine.remove_prefix(RemovePrefix(digest, prefix))
        for digest, prefix in ((sources, SOURCES), (output.digest, _ADDED))
    )
    said = json.loads(output.stdout)
    digest = await engine.merge(MergeDigests(parts))
    return CDirectory(
        digest, parts[1], said["product"], frozen(said["libraries"]), frozen(said["releases"])
    )


def rules() -> list[Any]:
    return engine.collect(globals())
