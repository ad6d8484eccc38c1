"""A library for another language with no `dependencies` is made of the Mochi files beside it."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass
from typing import Any

from pants.engine.target import FieldSet, InferDependenciesRequest, InferredDependencies
from pants.engine.unions import UnionRule

from mochi import engine
from mochi.inference.scan import FileOwners
from mochi.target_types import MochiDependenciesField, MochiFileField, MochiSourceField


@dataclass(frozen=True)
class ContentsFieldSet(FieldSet):
    required_fields = (MochiFileField,)

    main: MochiFileField
    dependencies: MochiDependenciesField


class InferContents(InferDependenciesRequest):  # type: ignore[type-arg]
    infer_from = ContentsFieldSet


@engine.rule(desc="Find the contents of a library for another language")
async def infer_contents(request: InferContents, owners: FileOwners) -> InferredDependencies:
    library = request.field_set
    if library.main.value or any(each[:1] != "!" for each in library.dependencies.value or ()):
        return InferredDependencies(())
    return InferredDependencies(
        target.address
        for path, targets in owners.by_path.items()
        if posixpath.dirname(path) == library.address.spec_path
        for target in targets
        if target.has_field(MochiSourceField)
    )


def rules() -> list[Any]:
    return [*engine.collect(globals()), UnionRule(InferDependenciesRequest, InferContents)]
