"""The C back end."""

from __future__ import annotations

from typing import Any

from mochi import engine
from mochi.back_end import (
    BackEnd,
    ExportRequest,
    Files,
    InventoryRequest,
    LocksRequest,
    StepPart,
    SuiteRequest,
)
from mochi.c import binary, goals, sources
from mochi.c.binary import build_c_binary
from mochi.c.sources import CProgramRequest, lay_out_c
from mochi.c.target_types import CMainField, target_types
from mochi.digests import renamed

__all__ = ["rules", "target_types"]

# Another back end's tests may be in the same sandbox.
_TESTS = "__c_tests"


class CSuiteRequest(SuiteRequest):
    pass


class CInventoryRequest(InventoryRequest):
    pass


class CLocksRequest(LocksRequest):
    pass


class CExportRequest(ExportRequest):
    pass


class C(BackEnd):
    name = CMainField.back_end
    title = "C"
    suite = CSuiteRequest
    inventory = CInventoryRequest
    locks = CLocksRequest
    export = CExportRequest


@engine.rule(desc="Build Mochi tests for C")
async def build_c_tests(request: CSuiteRequest) -> StepPart:
    built = await build_c_binary(CProgramRequest(request.address, tests=True))
    return StepPart({"executable": _TESTS}, (await renamed(built.digest, _TESTS),))


@engine.rule(desc="List the third-party C in a program")
async def list_c_libraries(request: CInventoryRequest) -> StepPart:
    directory = await lay_out_c(CProgramRequest(request.address))
    return StepPart({"c_libraries": directory.third_party})


@engine.rule(desc="Find what pins a C binary's packages")
async def find_c_locks(request: CLocksRequest) -> StepPart:
    owners = request.addresses
    directories = await engine.concurrently(lay_out_c(CProgramRequest(each)) for each in owners)
    return StepPart({"c_releases": {a.spec: it.releases for a, it in zip(owners, directories)}})


@engine.rule(desc="Export a program's C")
async def export_c(request: CExportRequest) -> Files:
    return Files((await lay_out_c(CProgramRequest(request.address))).digest)


def rules() -> list[Any]:
    own = [*engine.collect(globals()), *C.union_rules()]
    return [*own, *(rule for module in (sources, binary, goals) for rule in module.rules())]
