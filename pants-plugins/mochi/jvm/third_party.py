"""The Maven artifacts of JVM targets, for a bill of materials and the audit."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pants.core.goals.package import OutputPathField
from pants.engine.addresses import Address
from pants.engine.fs import EMPTY_DIGEST
from pants.engine.target import TransitiveTargetsRequest
from pants.jvm.subsystems import JvmSubsystem

from mochi import engine
from mochi.back_end import InventoryRequest, LocksRequest, StepPart
from mochi.compile.request import library_requests
from mochi.inference.graph import resolve_of
from mochi.inference.program import ProgramRequest, find_program, target_at
from mochi.jvm.transpile import transpile
from mochi.maven.lockfile import LockfileRequest, PinsRequest, find_lockfile, find_pins
from mochi.maven.reach import ReachRequest, find_reach, is_foreign_source
from mochi.subsystem import MochiSubsystem
from mochi.target_types import MochiJvmMainField, MochiSourceField


class JarInventoryRequest(InventoryRequest):
    pass


class JvmLocksRequest(LocksRequest):
    pass


@dataclass(frozen=True)
class ParsersRequest:
    address: Address


@dataclass(frozen=True)
class Parsers:
    names: tuple[str, ...]


@engine.rule(desc="Find the parsers that a JVM target carries")
async def find_parsers(
    request: ParsersRequest, mochi: MochiSubsystem, jvm: JvmSubsystem
) -> Parsers:
    """Those of its own Mochi, and of the Mochi that its Java calls."""
    target = await target_at(request.address)
    entries = [target] if target.has_field(MochiJvmMainField) else []
    starts = [target.address]
    if entries:
        reach = await find_reach(ReachRequest((target.address,)))
        starts = [member.address for each in reach.foreign for member in each.members]
    below = await engine.transitive_targets(TransitiveTargetsRequest(starts))
    entries += (each for each in below.closure if each.has_field(MochiSourceField))
    programs = await engine.concurrently(find_program(ProgramRequest(t.address)) for t in entries)
    libraries = dict.fromkeys(r for each in programs for r in library_requests(each, mochi, jvm))
    transpiled = await engine.concurrently(transpile(each) for each in libraries)
    return Parsers(tuple(sorted({name for each in transpiled for name in each.parsers})))


@engine.rule(desc="List a program's jars")
async def list_jars(request: JarInventoryRequest, jvm: JvmSubsystem) -> StepPart:
    target = await target_at(request.address)
    reach = await find_reach(ReachRequest((target.address,)))
    pins = await find_pins(PinsRequest(resolve_of(target, jvm), reach.requirements))
    jars = [pin.to_json() for pin in pins.jars]
    declared = [pin.coordinate for pin in pins.direct]
    parsers = await find_parsers(ParsersRequest(target.address))
    return StepPart({"jars": jars, "declared": declared, "parsers": parsers.names})


@engine.rule(desc="Find the lockfiles of JVM targets")
async def current_lockfiles(request: JvmLocksRequest, jvm: JvmSubsystem) -> StepPart:
    """Raises if one is stale, since a clean report on it would say nothing of the sources."""
    members: dict[str, list[Address]] = {}
    shipped = []
    for address in request.addresses:
        target = await target_at(address)
        members.setdefault(resolve_of(target, jvm), []).append(address)
        if target.has_field(OutputPathField) or is_foreign_source(target):
            shipped.append(address)
    lockfiles = []
    for resolve, addresses in sorted(members.items()):
        reach = await find_reach(ReachRequest(tuple(addresses)))
        await find_pins(PinsRequest(resolve, reach.requirements))
        lockfiles.append(await find_lockfile(LockfileRequest(resolve)))
    found = [each for each in lockfiles if each.digest != EMPTY_DIGEST]
    commands = {each.path: each.command for each in found}
    carried = await engine.concurrently(find_parsers(ParsersRequest(each)) for each in shipped)
    parsers = {address.spec: each.names for address, each in zip(shipped, carried)}
    return StepPart(
        {"lockfiles": commands, "parsers": parsers}, tuple(each.digest for each in found)
    )


def rules() -> list[Any]:
    return engine.collect(globals())
