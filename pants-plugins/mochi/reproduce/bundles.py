"""The packages of Pants' own backends that hold Mochi code, such as a `deploy_jar`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from pants.core.goals.package import PackageFieldSet
from pants.engine.addresses import Address
from pants.engine.target import FieldSetsPerTargetRequest, Target

from mochi import engine
from mochi.journal.record import Files
from mochi.journal.trees import Tree, hashes, read_file
from mochi.reproduce.entries import members
from mochi.roots import as_root

# Packaging these writes files and does nothing else. A `docker_image`, say, is not like that.
_COMPARABLE = ("archive", "deploy_jar", "jvm_war", "pex_binary")


class Packages(NamedTuple):
    ours: list[PackageFieldSet]
    bundles: list[PackageFieldSet]
    # They hold Mochi code, and cannot be compared.
    unchecked: list[Address]

    @property
    def compared(self) -> list[PackageFieldSet]:
        return sorted([*self.ours, *self.bundles], key=lambda each: each.address)


def is_ours(target: Target) -> bool:
    return type(target).__module__.startswith("mochi.")


async def find_packages(targets: Iterable[Target]) -> Packages:
    ordered = sorted(targets, key=lambda each: each.address)
    found = await engine.field_sets(FieldSetsPerTargetRequest(PackageFieldSet, ordered))
    packaged = [(target, sets) for target, sets in zip(ordered, found.collection) if sets]
    ours = [as_root(each) for target, sets in packaged if is_ours(target) for each in sets]
    packages = Packages(ours, [], [])
    others = [(target, sets) for target, sets in packaged if not is_ours(target)]
    held = await engine.concurrently(
        engine.transitive_targets(engine.with_packages([target.address])) for target, _ in others
    )
    for (target, sets), inside in zip(others, held):
        if any(map(is_ours, inside.dependencies)):
            if target.alias in _COMPARABLE:
                packages.bundles.extend(sets)
            else:
                packages.unchecked.append(target.address)
    return packages


async def contents_of(bundle: Tree) -> Files:
    """Its files' hashes, with the members of each archive in the archive's place."""
    contents = hashes(bundle)
    for path, leaf in bundle.items():
        if leaf.sha256 and (inside := members(path, await read_file(leaf))):
            del contents[path]
            contents.update(inside)
    return contents
