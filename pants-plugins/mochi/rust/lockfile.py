"""`generate-lockfiles` for the crates that `import rust` names."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pants.core.goals.generate_lockfiles import (
    GenerateLockfile,
    GenerateLockfileResult,
    KnownUserResolveNames,
    KnownUserResolveNamesRequest,
    RequestedUserResolveNames,
    UserGenerateLockfiles,
)
from pants.engine.process import ProcessCacheScope
from pants.engine.unions import UnionRule

from mochi import engine
from mochi.errors import MochiError
from mochi.inference.scan import Headers
from mochi.rust.platform_tools import RegistryAccessRequest, registry_access
from mochi.steps import Step, run_step
from mochi.toolchains.tool import Tool

# The compiler looks there too.
LOCKFILE = "3rdparty/rust/crates.lock"
_RESOLVE = "mochi-crates"


class KnownCrateResolves(KnownUserResolveNamesRequest):
    pass


class RequestedCrateResolves(RequestedUserResolveNames):
    pass


@dataclass(frozen=True)
class GenerateCrateLockfile(GenerateLockfile):
    pass


@engine.rule(desc="Name the resolve of crates")
async def name_crate_resolve(_: KnownCrateResolves) -> KnownUserResolveNames:
    return KnownUserResolveNames((_RESOLVE,), "import rust", RequestedCrateResolves)


@engine.rule(desc="Choose the lockfile of crates to generate")
async def plan_crate_lockfile(_: RequestedCrateResolves, headers: Headers) -> UserGenerateLockfiles:
    is_needed = any(each.crates for each in headers.by_path.values())
    return UserGenerateLockfiles([GenerateCrateLockfile(_RESOLVE, LOCKFILE, False)] * is_needed)


@engine.rule(desc="Generate the lockfile of crates")
async def lock_crates(request: GenerateCrateLockfile, headers: Headers) -> GenerateLockfileResult:
    if errors := [each.error for each in headers.by_path.values() if each.error]:
        # Going on would drop these files' crates from the lockfile.
        raise MochiError("\n".join([f"Cannot lock `{_RESOLVE}`.\n", *errors]))
    access = await registry_access(RegistryAccessRequest())
    files = {path: each.crates for path, each in headers.by_path.items() if each.crates}
    step = Step(
        "rust_lock",
        {"files": files, "access": access.path},
        f"Lock the resolve `{_RESOLVE}`",
        output_files=[LOCKFILE],
        tools=[Tool.RUST],
        runtimes=["rust"],
        cache_scope=ProcessCacheScope.PER_SESSION,
        on_client=True,
    )
    return GenerateLockfileResult((await run_step(step)).digest, request.resolve_name, LOCKFILE)


def rules() -> list[Any]:
    return [
        *engine.collect(globals()),
        UnionRule(KnownUserResolveNamesRequest, KnownCrateResolves),
        UnionRule(RequestedUserResolveNames, RequestedCrateResolves),
        UnionRule(GenerateLockfile, GenerateCrateLockfile),
    ]
