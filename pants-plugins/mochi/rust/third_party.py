"""The third-party crates of a `mochi_rust_crate`, for its bill of materials and the audit."""

from __future__ import annotations

from typing import Any

from pants.engine.fs import DigestSubset, PathGlobs

from mochi import engine
from mochi.back_end import InventoryRequest, LocksRequest, StepPart
from mochi.rust.crate import CrateRequest, generate_crate


class CrateInventoryRequest(InventoryRequest):
    pass


class CargoLocksRequest(LocksRequest):
    pass


@engine.rule(desc="Read a crate's Cargo.lock")
async def read_cargo_lock(request: CrateInventoryRequest) -> StepPart:
    crate = await generate_crate(CrateRequest(request.address))
    lock = await engine.subset(DigestSubset(crate.digest, PathGlobs(["Cargo.lock"])))
    [file] = await engine.contents(lock)
    return StepPart({"cargo_lock": file.content.decode()})


@engine.rule(desc="Read the Cargo.lock of each crate")
async def read_cargo_locks(request: CargoLocksRequest) -> StepPart:
    crates = request.addresses
    locks = await engine.concurrently(read_cargo_lock(CrateInventoryRequest(it)) for it in crates)
    texts = {crate.spec: lock.settings["cargo_lock"] for crate, lock in zip(crates, locks)}
    return StepPart({"cargo_locks": texts})


def rules() -> list[Any]:
    return engine.collect(globals())
