"""Makes a Mochi file depend on the targets that own what it imports as a `resource`."""

from __future__ import annotations

import logging
import posixpath
from dataclasses import dataclass
from typing import Any

from pants.core.target_types import AllAssetTargets, AssetSourceField
from pants.engine.addresses import Address
from pants.engine.target import InferDependenciesRequest, InferredDependencies
from pants.engine.unions import UnionRule
from pants.util.frozendict import FrozenDict

from mochi import engine
from mochi.inference.dependencies import MochiInferenceFieldSet
from mochi.inference.scan import Header, Headers
from mochi.subsystem import MochiSubsystem

logger = logging.getLogger(__name__)


class InferResources(InferDependenciesRequest):  # type: ignore[type-arg]
    infer_from = MochiInferenceFieldSet


@dataclass(frozen=True)
class AssetOwners:
    by_path: FrozenDict[str, Address]


@engine.rule(desc="Find the owners of resources and files")
async def find_asset_owners(assets: AllAssetTargets) -> AssetOwners:
    targets = sorted([*assets.files, *assets.resources], key=lambda each: each.address)
    paths = (posixpath.normpath(each[AssetSourceField].file_path) for each in targets)
    return AssetOwners(FrozenDict({path: each.address for path, each in zip(paths, targets)}))


@engine.rule(desc="Infer dependencies from Mochi resources")
async def infer_resources(
    request: InferResources, headers: Headers, owners: AssetOwners, mochi: MochiSubsystem
) -> InferredDependencies:
    file = request.field_set.file.path
    paths = headers.by_path.get(file, Header()).resources
    for path in paths:
        if path not in owners.by_path and mochi.warn_of_unresolved_imports:
            logger.warning(
                f"{file} imports {path}, which no target owns, so `--changed-since` does not see "
                f'it. Add `resource(name=..., source="{posixpath.basename(path)}")` beside it.'
            )
    return InferredDependencies(owners.by_path[path] for path in paths if path in owners.by_path)


def rules() -> list[Any]:
    return [*engine.collect(globals()), UnionRule(InferDependenciesRequest, InferResources)]
