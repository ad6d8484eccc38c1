"""`package` for `mochi_android_library`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pants.core.goals.package import (
    BuiltPackage,
    BuiltPackageArtifact,
    OutputPathField,
    PackageFieldSet,
)
from pants.engine.unions import UnionRule

from mochi import engine
from mochi.digests import renamed
from mochi.jvm.library.contents import ContentsRequest, compile_contents
from mochi.jvm.library.target_types import AndroidField
from mochi.jvm.runtime import RuntimeRequest, build_runtime
from mochi.steps import Step, run_step
from mochi.subsystem import MochiSubsystem
from mochi.supply_chain.sbom import SbomRequest, with_sbom
from mochi.toolchains.tool import JAVAC

_RUNTIME_JAR = "mochi-android-runtime.jar"
_ARCHIVE = "library.aar"


@dataclass(frozen=True)
class AndroidFieldSet(PackageFieldSet):
    required_fields = (AndroidField,)

    output_path: OutputPathField
    environment: engine.EnvironmentField


@engine.rule(desc="Package an Android library")
async def package_android(library: AndroidFieldSet, mochi: MochiSubsystem) -> BuiltPackage:
    contents, plain = await engine.concurrently(
        compile_contents(ContentsRequest(library.address)), build_runtime(RuntimeRequest())
    )
    runtime = await run_step(
        Step(
            "android_runtime",
            {"output": _RUNTIME_JAR, **plain.javac_settings((), mochi)},
            "Adapt the Mochi runtime to Android",
            mounts=plain.mounts,
            output_files=[_RUNTIME_JAR],
            runtimes=["jvm"],
            tools=[JAVAC],
        )
    )
    named = next(each for each in contents.members if each.is_named)
    jars = [*(each.jar for each in contents.members), *contents.shared_types]
    archive = await run_step(
        Step(
            "aar",
            {
                "package": str(named.transpiled.classes["main"]).rpartition(".")[0],
                "inputs": [*({"path": j} for j in jars), *(e._asdict() for e in contents.others)],
                "runtime": [
                    _RUNTIME_JAR,
                    *(j for j in contents.runtime.jars if j not in plain.jars),
                ],
                "output": _ARCHIVE,
            },
            f"Assemble the Android archive of {library.address}",
            inputs=[contents.digest, runtime.digest],
            output_files=[_ARCHIVE],
        )
    )
    path = library.output_path.value_or_default(file_ending="aar")
    built = BuiltPackage(await renamed(archive.digest, path), (BuiltPackageArtifact(path),))
    return await with_sbom(SbomRequest(built, library.address))


def rules() -> list[Any]:
    return [*engine.collect(globals()), UnionRule(PackageFieldSet, AndroidFieldSet)]
