"""Adds a CycloneDX bill of materials to a built package."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass
from typing import Any

from pants.core.goals.package import BuiltPackage, BuiltPackageArtifact
from pants.engine.addresses import Address
from pants.engine.fs import CreateDigest, FileContent, FileEntry, MergeDigests

from mochi import engine
from mochi.back_end import BackEnds, take_inventory
from mochi.inference.program import target_at
from mochi.steps import Step, run_step
from mochi.subsystem import MochiSubsystem
from mochi.supply_chain.document import render_sbom
from mochi.toolchains.rules import Tool, find_toolchain


@dataclass(frozen=True)
class SbomRequest:
    package: BuiltPackage
    # The target of the program that it was made from.
    program: Address
    # The toolchains whose own libraries it carries.
    embeds: tuple[Tool, ...] = ()


@engine.rule(desc="Write a bill of materials")
async def with_sbom(
    request: SbomRequest, mochi: MochiSubsystem, back_ends: BackEnds
) -> BuiltPackage:
    package = request.package
    if not mochi.sbom:
        return package
    target = await target_at(request.program)
    contents = await take_inventory(back_ends.of(target).inventory(target.address))
    toolchains = await engine.concurrently(find_toolchain(tool) for tool in request.embeds)
    files = [each for each in await engine.entries(package.digest) if isinstance(each, FileEntry)]
    # The artifact's one file, or its directory, however little that holds.
    named = filter(None, (each.relpath for each in package.artifacts))
    path = posixpath.commonpath([*named, *(each.path for each in files)])
    inventory = await run_step(
        Step(
            "sbom",
            {
                "name": path,
                **contents.settings,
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
