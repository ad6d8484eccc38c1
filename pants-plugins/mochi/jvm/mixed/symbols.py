"""Tells Java's dependency inference which package each Mochi library becomes."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from pants.engine.addresses import Address
from pants.engine.unions import UnionRule
from pants.jvm.dependency_inference.artifact_mapper import FrozenTrieNode, MutableTrieNode
from pants.jvm.dependency_inference.symbol_mapper import FirstPartyMappingRequest, SymbolMap
from pants.jvm.subsystems import JvmSubsystem

from mochi import engine
from mochi.inference.graph import GraphRequest, load_graph, resolve_of
from mochi.inference.scan import FileOwners
from mochi.inference.variants import differ
from mochi.steps import Step, run_step
from mochi.subsystem import MochiSubsystem


class MochiSymbolsRequest(FirstPartyMappingRequest):
    pass


@dataclass(frozen=True)
class Packages:
    root: FrozenTrieNode


@engine.rule(desc="Name the Java packages of a resolve's Mochi libraries")
async def find_packages(
    request: GraphRequest, mochi: MochiSubsystem, jvm: JvmSubsystem
) -> Packages:
    graph = await load_graph(request)
    # Any one file will do, since the files of a library depend on each other.
    owners_of = {
        graph.by_file[path]: [target.address for target in (each if differ(each) else each[:1])]
        for path, each in graph.variants.items()
        if resolve_of(each[0], jvm) == request.resolve
    }
    # Libraries under two source roots can share a name. Pants then asks Java which one it means.
    addresses: dict[str, list[Address]] = {}
    for library, variants in owners_of.items():
        addresses.setdefault(library.name, []).extend(variants)
    names = {"libraries": sorted(addresses), "base_package": mochi.base_package}
    named = await run_step(
        Step("java_packages", names, "Name the Java packages of Mochi libraries")
    )
    root = MutableTrieNode()
    for library, package in json.loads(named.stdout).items():
        root.insert(package, addresses[library], first_party=True, recursive=True)
    return Packages(root.frozen())


@engine.rule(desc="Map Java packages to Mochi libraries")
async def map_symbols(_: MochiSymbolsRequest, owners: FileOwners, jvm: JvmSubsystem) -> SymbolMap:
    resolves = sorted({resolve_of(t, jvm) for each in owners.by_path.values() for t in each})
    packages = await engine.concurrently(find_packages(GraphRequest(name)) for name in resolves)
    return SymbolMap((name, each.root) for name, each in zip(resolves, packages))


def rules() -> list[Any]:
    return [*engine.collect(globals()), UnionRule(FirstPartyMappingRequest, MochiSymbolsRequest)]
