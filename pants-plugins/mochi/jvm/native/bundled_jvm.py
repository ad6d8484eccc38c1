"""The formats of `mochi_jvm_binary` that carry a Java runtime: `jlink` and `jpackage`."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass
from typing import Any

from pants.core.goals.package import BuiltPackage, BuiltPackageArtifact, OutputPathField
from pants.engine.addresses import Address
from pants.engine.fs import AddPrefix, RemovePrefix
from pants.engine.platform import Platform
from pants.engine.process import ProcessCacheScope
from pants.engine.target import DescriptionField, Target
from pants.util.logging import LogLevel

from mochi import engine
from mochi.digests import renamed
from mochi.inference.program import target_at
from mochi.jvm.jar import JarRequest, ProgramJar, build_jar
from mochi.jvm.options import jvm_flags
from mochi.jvm.target_types import (
    ExtraModulesField,
    InstallerField,
    JpackageArgsField,
    VersionField,
)
from mochi.steps import Step, run_step
from mochi.supply_chain.sbom import SbomRequest, with_sbom
from mochi.toolchains.rules import Tool
from mochi.toolchains.workplace import Workplace

_OUTPUT = "output"


@dataclass(frozen=True)
class JlinkRequest:
    address: Address


@dataclass(frozen=True)
class JpackageRequest:
    address: Address


def _application(target: Target, jar: ProgramJar) -> dict[str, Any]:
    return {
        "jar": jar.path,
        "name": target.address.target_name,
        "jvm_options": jvm_flags(target),
        "extra_modules": target[ExtraModulesField].value or (),
    }


@engine.rule(desc="Package a jlink image")
async def package_jlink(request: JlinkRequest) -> BuiltPackage:
    target = await target_at(request.address)
    jar = await build_jar(JarRequest(request.address))
    built = await run_step(
        Step(
            "jlink",
            {"application": _application(target, jar), "output": _OUTPUT},
            f"Link the Java runtime of {request.address}",
            inputs=[jar.digest],
            output_directories=[_OUTPUT],
            tools=[Tool.JDK],
            level=LogLevel.INFO,
        )
    )
    directory = target[OutputPathField].value_or_default(file_ending=None)
    image = await engine.remove_prefix(RemovePrefix(built.digest, _OUTPUT))
    launcher = posixpath.join(directory, "bin", request.address.target_name)
    package = BuiltPackage(
        await engine.add_prefix(AddPrefix(image, directory)), (BuiltPackageArtifact(launcher),)
    )
    return await with_sbom(SbomRequest(package, request.address, (Tool.JDK,)))


@engine.rule(desc="Package an installer")
async def package_installer(request: JpackageRequest, workplace: Workplace) -> BuiltPackage:
    target = await target_at(request.address)
    jar = await build_jar(JarRequest(request.address))
    kind = target[InstallerField].value or (
        "pkg" if Platform(workplace.platform).is_macos else "deb"
    )
    installer = {
        "kind": kind,
        "version": target[VersionField].value,
        "description": target[DescriptionField].value,
        "args": target[JpackageArgsField].value or (),
    }
    built = await run_step(
        Step(
            "jpackage",
            {"application": _application(target, jar), "installer": installer, "output": _OUTPUT},
            f"Make the installer of {request.address}",
            inputs=[jar.digest],
            output_files=[_OUTPUT],
            tools=[Tool.JDK],
            # jpackage calls the system's own packaging tools, which are in no key.
            cache_scope=ProcessCacheScope.PER_RESTART_SUCCESSFUL,
            level=LogLevel.INFO,
            reproducible=kind == "deb",
        )
    )
    path = target[OutputPathField].value_or_default(file_ending=kind)
    package = BuiltPackage(await renamed(built.digest, path), (BuiltPackageArtifact(path),))
    return await with_sbom(SbomRequest(package, request.address, (Tool.JDK,)))


def rules() -> list[Any]:
    return engine.collect(globals())
