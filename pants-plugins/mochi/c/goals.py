"""`package` and `run` for `mochi_c_binary`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pants.core.goals.package import BuiltPackage, PackageFieldSet
from pants.core.goals.run import RunFieldSet, RunInSandboxBehavior, RunRequest
from pants.engine.target import Target
from pants.engine.unions import UnionRule

from mochi import engine
from mochi.c.binary import CToolsRequest, build_c_binary, find_c_tools
from mochi.c.sources import CProgramRequest, lay_out_c
from mochi.c.target_types import HOST, CMainField, CPlatformsField, CSourceOnlyField
from mochi.digests import renamed
from mochi.directory_package import BuiltDirectoryFieldSet, built_directory
from mochi.supply_chain.sbom import SbomRequest, with_sbom


@dataclass(frozen=True)
class CPackageFieldSet(BuiltDirectoryFieldSet):
    required_fields = (CMainField,)

    platforms: CPlatformsField
    source_only: CSourceOnlyField


@dataclass(frozen=True)
class CRunFieldSet(RunFieldSet):
    required_fields = (CMainField,)
    run_in_sandbox_behavior = RunInSandboxBehavior.RUN_REQUEST_HERMETIC

    @classmethod
    def opt_out(cls, tgt: Target) -> bool:
        return not tgt[CMainField].value


@engine.rule(desc="Package a C binary")
async def package_c_binary(target: CPackageFieldSet) -> BuiltPackage:
    platforms = () if target.source_only.value else target.platforms.value or ()
    requests = [CProgramRequest(target.address, each) for each in dict.fromkeys(platforms)]
    binaries = await engine.concurrently(build_c_binary(each) for each in requests)
    placed = {}
    for request, binary in zip(requests, binaries):
        product = (await lay_out_c(request)).product
        path = (
            product if request.platform == HOST else product.replace("/", f"/{request.platform}/")
        )
        placed[path] = await renamed(binary.digest, path)
    sources = await lay_out_c(CProgramRequest(target.address))
    built = await built_directory(target, sources.digest, placed)
    tools = await engine.concurrently(find_c_tools(CToolsRequest(each)) for each in platforms)
    embeds = tuple(dict.fromkeys(it.compiler.tool for it in tools if not it.compiler.program))
    return await with_sbom(SbomRequest(built, target.address, embeds))


@engine.rule(desc="Prepare to run a C binary")
async def run_c_binary(target: CRunFieldSet) -> RunRequest:
    binary = await build_c_binary(CProgramRequest(target.address))
    return RunRequest(digest=binary.digest, args=[f"{{chroot}}/{binary.path}"])


def rules() -> list[Any]:
    return [
        *engine.collect(globals()),
        *CRunFieldSet.rules(),
        UnionRule(PackageFieldSet, CPackageFieldSet),
    ]
