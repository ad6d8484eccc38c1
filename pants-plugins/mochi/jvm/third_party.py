"""The Maven artifacts of JVM targets, for a bill of materials and the audit."""

from __future__ import annotations

from typing import Any

from pants.engine.addresses import Address
from pants.engine.fs import EMPTY_DIGEST
from pants.jvm.subsystems import JvmSubsystem

from mochi import engine
from mochi.back_end import InventoryRequest, LocksRequest, StepPart
from mochi.inference.graph import resolve_of
from mochi.inference.program import target_at
from mochi.maven.lockfile import LockfileRequest, PinsRequest, find_lockfile, find_pins
from mochi.maven.reach import ReachRequest, find_reach


class JarInventoryRequest(InventoryRequest):
    pass


class JvmLocksRequest(LocksRequest):
    pass


@engine.rule(desc="List a program's jars")
async def list_jars(request: JarInventoryRequest, jvm: JvmSubsystem) -> StepPart:
    target = await target_at(request.address)
    reach = await find_reach(ReachRequest((target.address,)))
    pins = await find_pins(PinsRequest(resolve_of(target, jvm), reach.requirements))
    jars = [pin.to_json() for pin in pins.jars]
    return StepPart({"jars": jars, "declared": [pin.coordinate for pin in pins.direct]})


@engine.rule(desc="Find the lockfiles of JVM targets")
async def current_lockfiles(request: JvmLocksRequest, jvm: JvmSubsystem) -> StepPart:
    """Raises if one is stale, since a clean report on it would say nothing of the sources."""
    members: dict[str, list[Address]] = {}
    for address in request.addresses:
        members.setdefault(resolve_of(await target_at(address), jvm), []).append(address)
    lockfiles = []
    for resolve, addresses in sorted(members.items()):
        reach = await find_reach(ReachRequest(tuple(addresses)))
        await find_pins(PinsRequest(resolve, reach.requirements))
        lockfiles.append(await find_lockfile(LockfileRequest(resolve)))
    found = [each for each in lockfiles if each.digest != EMPTY_DIGEST]
    commands = {each.path: each.command for each in found}
    return StepPart({"lockfiles": commands}, tuple(each.digest for each in found))


def rules() -> list[Any]:
    return engine.collect(globals())
