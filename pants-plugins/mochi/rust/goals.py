"""`package` and `run` for `mochi_rust_crate`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pants.core.goals.package import BuiltPackage, PackageFieldSet
from pants.core.goals.run import RunFieldSet, RunInSandboxBehavior, RunRequest
from pants.engine.target import Target
from pants.engine.unions import UnionRule

from mochi import engine
from mochi.digests import renamed
from mochi.directory_package import BuiltDirectoryFieldSet, built_directory
from mochi.rust.crate import CrateRequest, generate_crate
from mochi.rust.executable import ExecutableRequest, build_executable
from mochi.rust.sysroot import SysrootRequest, build_sysroot
from mochi.rust.target_types import (
    HOST,
    WASI,
    CrateNameField,
    PlatformsField,
    RustMainField,
    SourceOnlyField,
    triple_of,
)
from mochi.supply_chain.sbom import SbomRequest, with_sbom
from mochi.toolchains.rules import Tool


@dataclass(frozen=True)
class CratePackageFieldSet(BuiltDirectoryFieldSet):
    required_fields = (RustMainField,)

    name: CrateNameField
    platforms: PlatformsField
    source_only: SourceOnlyField

    def executable_path(self, platform: str) -> str:
        name = self.name.value or self.address.target_name
        if platform == HOST:
            return f"bin/{name}"
        return f"bin/{platform}/{name}{'.wasm' if platform == WASI else ''}"


@dataclass(frozen=True)
class CrateRunFieldSet(RunFieldSet):
    required_fields = (RustMainField,)
    run_in_sandbox_behavior = RunInSandboxBehavior.RUN_REQUEST_HERMETIC

    @classmethod
    def opt_out(cls, tgt: Target) -> bool:
        return not tgt[RustMainField].value


@engine.rule(desc="Package a Rust crate")
async def package_crate(target: CratePackageFieldSet) -> BuiltPackage:
    is_built = target.main.value and not target.source_only.value
    platforms = (target.platforms.value or ()) if is_built else ()
    crate = await generate_crate(CrateRequest(target.address))
    executables = await engine.concurrently(
        build_executable(ExecutableRequest(target.address, triple_of(each))) for each in platforms
    )
    paths = [target.executable_path(platform) for platform in platforms]
    placed = {path: await renamed(each.digest, path) for each, path in zip(executables, paths)}
    built = await built_directory(target, crate.digest, placed)
    sysroots = await engine.concurrently(
        build_sysroot(SysrootRequest(triple_of(each))) for each in platforms
    )
    embeds = [Tool.RUST] * bool(platforms) + [Tool.ZIG] * any(each.mounts for each in sysroots)
    return await with_sbom(SbomRequest(built, target.address, tuple(embeds)))


@engine.rule(desc="Prepare to run a Rust crate")
async def run_crate(target: CrateRunFieldSet) -> RunRequest:
    executable = await build_executable(ExecutableRequest(target.address))
    return RunRequest(digest=executable.digest, args=[f"{{chroot}}/{executable.path}"])


def rules() -> list[Any]:
    return [
        *engine.collect(globals()),
        *CrateRunFieldSet.rules(),
        UnionRule(PackageFieldSet, CratePackageFieldSet),
    ]
