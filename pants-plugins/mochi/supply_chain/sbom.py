"""Adds a CycloneDX bill of materials to a built package."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass
from typing import Any

from pants.core.goals.package import BuiltPackage, BuiltPackageArtifact
from pants.engine.addresses import Address
from pants.engine.fs import CreateDigest, FileContent, FileEntry, MergeDigests
from pants.jvm.subsystems import JvmSubsystem

from mochi import engine
from mochi.inference.graph import resolve_of
from mochi.inference.program import target_at
from mochi.maven.lockfile import Pins, PinsRequest, find_pins
from mochi.maven.reach import ReachRequest, find_reach
from mochi.rust.target_types import RustMainField
from mochi.steps import Step, run_step
from mochi.subsystem import MochiSubsystem
from mochi.supply_chain.crates import CargoLockRequest, read_cargo_lock
from mochi.supply_chain.document import render_sbom
from mochi.toolchains.rules import Tool, find_toolchain


@dataclass(frozen=True)
class SbomRequest:
    package: BuiltPackage
    # The `mochi_jvm_binary` or `mochi_rust_crate` that it was made from.
    program: Address
    # The toolchains whose own libraries it carries.
    embeds: tuple[Tool, ...] = ()


@engine.rule(desc="Write a bill of materials")
async def with_sbom(request: SbomRequest, mochi: MochiSubsystem, jvm: JvmSubsystem) -> BuiltPackage:
    package = request.package
    if not mochi.sbom:
        return package
    target = await target_at(request.program)
    pins, cargo_lock = Pins(), ""
    if target.has_field(RustMainField):
        cargo_lock = (await read_cargo_lock(CargoLockRequest(target.address))).text
    else:
        reach = await find_reach(ReachRequest((target.address,)))
        pins = await find_pins(PinsRequest(resolve_of(target, jvm), reach.requirements))
    toolchains = await engine.concurrently(find_toolchain(tool) for tool in request.embeds)
    files = [each for each in await engine.entries(package.digest) if isinstance(each, FileEntry)]
    # The artifact's one file, or the directory of its many.
    path = posixpath.commonpath([each.path for each in files])
    inventory = await run_step(
        Step(
            "sbom",
            {
                "name": path,
                "jars": [pin.to_json() for pin in pins.jars],
                "declared": [pin.coordinate for pin in pins.direct],
                "cargo_lock": cargo_lock,
                "platforms": {each.tool.value: each.version for each in toolchains},
            },
            f"List the contents of {path}",
        )
    )
    sbom = BuiltPackageArtifact(f"{path}.cdx.json")
    digests = [(each.path, each.file_digest.fingerprint) for each in files]
    text = render_sbom(inventory.stdout, digests)
    placed = await engine.create(CreateDigest([FileContent(f"{path}.cdx.json", text.encode())]))
    return BuiltPackage(
        await engine.merge(MergeDigests([package.digest, placed])), (*package.artifacts, sbom)
    )


def rules() -> list[Any]:
    return engine.collect(globals())
