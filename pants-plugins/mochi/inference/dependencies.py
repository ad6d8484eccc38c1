"""Tells Pants which Mochi files a target needs."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from typing import Any

from pants.engine.target import (
    DependenciesRequest,
    FieldSet,
    InferDependenciesRequest,
    InferredDependencies,
)
from pants.engine.unions import UnionRule
from pants.jvm.subsystems import JvmSubsystem
from pants.jvm.target_types import JvmResolveField

from mochi import engine
from mochi.errors import MochiError
from mochi.inference.graph import GraphRequest, load_graph
from mochi.inference.problems import ExplainRequest, explain
from mochi.inference.variants import inferred_variant
from mochi.subsystem import MochiSubsystem
from mochi.target_types import MochiDependenciesField, MochiFileField, MochiSourceField

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class MochiInferenceFieldSet(FieldSet):
    required_fields = (MochiFileField,)

    file: MochiFileField
    resolve: JvmResolveField
    dependencies: MochiDependenciesField


class InferMochiDependencies(InferDependenciesRequest):  # type: ignore[type-arg]
    infer_from = MochiInferenceFieldSet


@engine.rule(desc="Infer dependencies from Mochi imports")
async def infer_dependencies(
    request: InferMochiDependencies, jvm: JvmSubsystem, mochi: MochiSubsystem
) -> InferredDependencies:
    fields = request.field_set
    graph = await load_graph(GraphRequest(fields.resolve.value or jvm.default_resolve))
    path = fields.file.path
    if path not in graph.by_file:
        return InferredDependencies([])
    bad_imports = tuple(each for each in graph.bad_imports if each.file == path)
    if bad_imports and mochi.warn_of_unresolved_imports:
        logger.warning((await explain(ExplainRequest(bad_imports))).text)
    own = graph.by_file[path]
    imported = [graph.libraries[each.files] for each in own.imports if each.file == path]
    files = {file for library in (own, *imported) for file in library.files}
    if isinstance(fields.file, MochiSourceField):
        files.remove(path)
    explicit = await engine.explicit_dependencies(DependenciesRequest(fields.dependencies))
    needed = []
    # Two programs with one `main` do not need each other: only importable files have variants.
    for file in sorted(files & graph.variants.keys()):
        variants = graph.variants[file]
        if all(each.address in explicit.ignores for each in variants):
            raise MochiError(
                f"{fields.address} is compiled with {file}, which its `dependencies` exclude. "
                "Remove the `!`, or the import."
            )
        only = variants[0].address if len(variants) == 1 else None
        needed.append(only or inferred_variant(variants, explicit))
    return InferredDependencies(filter(None, needed))


def rules() -> list[Any]:
    return [*engine.collect(globals()), UnionRule(InferDependenciesRequest, InferMochiDependencies)]
