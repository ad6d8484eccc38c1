"""The version that the last step of a program's build is given."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pants.engine.addresses import Address

from mochi import engine
from mochi.inference.program import (
    find_programs,
    target_at,
)
from mochi.subsystem import MochiSubsystem

_READER = "mochi_std/build"


@dataclass(frozen=True)
class StampRequest:
    address: Address
    tests: bool = False


@dataclass(frozen=True)
class Stamp:
    """None for a test, and for a program that does not read it: a release leaves them cached."""

    version: str | None = None


@engine.rule(desc="Find the version to stamp")
async def find_stamp(request: StampRequest, mochi: MochiSubsystem) -> Stamp:
    if request.tests or not mochi.build_version:
        return Stamp()
    programs = await find_programs(await target_at(request.address))
    is_read = any(library.name == _READER for each in programs for library in each.libraries)
    return Stamp(mochi.build_version if is_read else None)


def rules() -> list[Any]:
    return engine.collect(globals())
