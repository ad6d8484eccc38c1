"""Reads a resolve's lockfile, and finds the jars that it pins for some requirements."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any, NamedTuple

from pants.core.goals.generate_lockfiles import GenerateLockfilesSubsystem
from pants.engine.fs import EMPTY_DIGEST, Digest, PathGlobs
from pants.engine.target import AllTargets
from pants.jvm.resolve.key import CoursierResolveKey
from pants.jvm.subsystems import JvmSubsystem
from pants.jvm.target_types import JvmArtifactResolveField
from pants.util.docutil import bin_name
from pants.util.frozendict import FrozenDict

from mochi import engine
from mochi.errors import MochiError
from mochi.inference.graph import resolve_of
from mochi.inference.scan import Headers
from mochi.maven.requirements import Requirement, requirements_of
from mochi.steps import Step, frozen, run_step
from mochi.target_types import MochiFileField


class Pin(NamedTuple):
    """One jar, as the `maven_read` step describes it."""

    # Group, artifact, version, and perhaps classifier and type.
    coordinate: tuple[str, ...]
    sha256: str
    size: int
    file_name: str
    direct: tuple[str, ...] = ()
    transitive: tuple[str, ...] = ()
    url: str = ""
    path: str = ""
    address: str = ""

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if name != "file_name"}

    def __str__(self) -> str:
        return ":".join(filter(None, self.coordinate[:4]))


@dataclass(frozen=True)
class LockfileRequest:
    resolve: str


@dataclass(frozen=True)
class Lockfile:
    resolve: str
    path: str
    # Empty if there is no such file.
    digest: Digest
    # What makes it.
    command: str

    @property
    def key(self) -> CoursierResolveKey:
        return CoursierResolveKey(self.resolve, self.path, self.digest)


@dataclass(frozen=True)
class Lock:
    # The names of each requirement's jars, by its text.
    requirements: FrozenDict[str, tuple[str, ...]]
    jars: FrozenDict[str, Pin]


@dataclass(frozen=True)
class Declared:
    """All that the targets of one resolve ask for."""

    requirements: tuple[Requirement, ...]
    # The diagnostics of each file whose `@maven` lines cannot be read.
    errors: tuple[str, ...]


@dataclass(frozen=True)
class PinsRequest:
    resolve: str
    requirements: tuple[Requirement, ...]


@dataclass(frozen=True)
class Pins:
    # In class path order.
    jars: tuple[Pin, ...] = ()
    # Those that were asked for themselves.
    direct: tuple[Pin, ...] = ()


def lock_command(options: GenerateLockfilesSubsystem) -> str:
    return options.custom_command or f"{bin_name()} generate-lockfiles"


@engine.rule(desc="Find a JVM lockfile")
async def find_lockfile(
    request: LockfileRequest, jvm: JvmSubsystem, options: GenerateLockfilesSubsystem
) -> Lockfile:
    if request.resolve not in jvm.resolves:
        raise MochiError(
            f"There is no resolve `{request.resolve}`. Add it to `[jvm].resolves`, or set the "
            f"target's `resolve` to one of: {', '.join(sorted(jvm.resolves))}."
        )
    path = jvm.resolves[request.resolve]
    digest = await engine.capture(PathGlobs([path]))
    return Lockfile(request.resolve, path, digest, lock_command(options))


@engine.rule(desc="Read a JVM lockfile")
async def read_lock(lockfile: Lockfile) -> Lock:
    if lockfile.digest == EMPTY_DIGEST:
        return Lock(FrozenDict(), FrozenDict())
    request = {"lockfile": lockfile.path, "command": lockfile.command}
    step = Step("maven_read", request, f"Read {lockfile.path}", inputs=[lockfile.digest])
    read = frozen(json.loads((await run_step(step)).stdout))
    jars = {name: Pin(**fields) for name, fields in read["jars"].items()}
    return Lock(read["requirements"], FrozenDict(jars))


@engine.rule(desc="Find the requirements of a resolve")
async def find_declared(
    request: LockfileRequest, targets: AllTargets, headers: Headers, jvm: JvmSubsystem
) -> Declared:
    members = [
        target
        for target in sorted(targets, key=lambda each: each.address)
        if (target.has_field(MochiFileField) or target.has_field(JvmArtifactResolveField))
        and resolve_of(target, jvm) == request.resolve
    ]
    found = (headers.by_path.get(target.get(MochiFileField).path) for target in members)
    errors = dict.fromkeys(header.error for header in found if header and header.error)
    return Declared(requirements_of(members, headers), tuple(errors))


def _not_locked(missing: list[Requirement], lockfile: Lockfile, declared: Declared) -> MochiError:
    texts = {each.text for each in declared.requirements}
    strangers = [each for each in missing if each.text not in texts]
    lines = "".join(f"{e.place}: {e.coordinate} is not locked\n" for e in strangers or missing)
    if strangers:
        return MochiError(
            f"Code in the resolve `{lockfile.resolve}` needs artifacts of another resolve.\n\n"
            f"{lines}\nGive these targets the same `resolve`, or both with `parametrize`. "
            f"Then run `{lockfile.command}`."
        )
    state = "does not exist" if lockfile.digest == EMPTY_DIGEST else "is out of date"
    return MochiError(
        f"The lockfile {lockfile.path} {state}.\n\n{lines}\nRun `{lockfile.command}`."
    )


@engine.rule(desc="Look requirements up in a JVM lockfile")
async def find_pins(request: PinsRequest) -> Pins:
    if not request.requirements:
        return Pins()
    lockfile = await find_lockfile(LockfileRequest(request.resolve))
    lock, declared = await engine.concurrently(
        read_lock(lockfile), find_declared(LockfileRequest(request.resolve))
    )
    # A BOM decides versions for the whole resolve, whichever file names it.
    needed = dict.fromkeys([*request.requirements, *(r for r in declared.requirements if r.bom)])
    if missing := [each for each in needed if each.text not in lock.requirements]:
        raise _not_locked(missing, lockfile, declared)
    lists = [lock.requirements[each.text] for each in request.requirements]
    direct = dict.fromkeys(name for names in lists for name in names[:1])
    names = dict.fromkeys([*direct, *(name for each in lists for name in each)])
    return Pins(*(tuple(lock.jars[name] for name in each) for each in (names, direct)))


def rules() -> list[Any]:
    return engine.collect(globals())
