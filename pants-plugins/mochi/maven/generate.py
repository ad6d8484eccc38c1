"""`generate-lockfiles` for JVM resolves.

Pants' own step knows nothing of `@maven`, BOMs, classifiers or logins, and has no hook to add them.
So this one takes its place for `[jvm].resolves`. The lockfiles of Pants' tools are left to Pants.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pants.core.goals import generate_lockfiles
from pants.core.goals.generate_lockfiles import (
    GenerateLockfile,
    GenerateLockfileResult,
    RequestedUserResolveNames,
    UserGenerateLockfiles,
)
from pants.engine.unions import UnionRule
from pants.jvm import util_rules as jvm_util_rules
from pants.jvm.goals import lockfile as pants_lockfile
from pants.jvm.goals.lockfile import RequestedJVMUserResolveNames
from pants.jvm.subsystems import JvmSubsystem

from mochi import engine
from mochi.errors import MochiError
from mochi.maven import calls
from mochi.maven.coursier import OnlineStep, run_online
from mochi.maven.fetch import capture_jars
from mochi.maven.lockfile import LockfileRequest, find_declared, find_lockfile
from mochi.maven.takeover import take_over_locking
from mochi.steps import Step


class RequestedResolves(RequestedUserResolveNames):
    pass


@dataclass(frozen=True)
class GenerateMochiLockfile(GenerateLockfile):
    pass


@engine.rule(desc="Choose the JVM lockfiles to generate")
async def plan_lockfiles(requested: RequestedResolves, jvm: JvmSubsystem) -> UserGenerateLockfiles:
    # Other backends check their own artifacts while Pants makes its plan.
    planned = await calls.planned_lockfiles(RequestedJVMUserResolveNames(requested))
    return UserGenerateLockfiles(
        GenerateMochiLockfile(each.resolve_name, each.lockfile_dest, each.diff)
        if each.resolve_name in jvm.resolves
        else each
        for each in planned
    )


@engine.rule(desc="Generate a JVM lockfile")
async def generate_lockfile(request: GenerateMochiLockfile) -> GenerateLockfileResult:
    resolve = request.resolve_name
    lockfile, declared = await engine.concurrently(
        find_lockfile(LockfileRequest(resolve)), find_declared(LockfileRequest(resolve))
    )
    if declared.errors:
        # Going on would drop these files' artifacts from the lockfile.
        raise MochiError("\n".join([f"Cannot lock `{resolve}`.\n", *declared.errors]))
    local_jars = await capture_jars([each.jar for each in declared.requirements if each.jar])
    step = Step(
        "maven_lock",
        {
            "lockfile": lockfile.path,
            "command": lockfile.command,
            "requirements": [each._asdict() for each in declared.requirements],
        },
        f"Lock the resolve `{resolve}`",
        inputs=[lockfile.digest, local_jars],
        output_files=[lockfile.path],
    )
    locked = await run_online(OnlineStep(step))
    return GenerateLockfileResult(locked.digest, resolve, lockfile.path)


def rules() -> list[Any]:
    take_over_locking(RequestedResolves)
    return [
        *engine.collect(globals()),
        *generate_lockfiles.rules(),  # type: ignore[no-untyped-call]
        *pants_lockfile.rules(),  # type: ignore[no-untyped-call]
        *jvm_util_rules.rules(),  # type: ignore[no-untyped-call]
        UnionRule(RequestedUserResolveNames, RequestedResolves),
        UnionRule(GenerateLockfile, GenerateMochiLockfile),
    ]
