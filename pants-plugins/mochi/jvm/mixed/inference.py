"""Infers dependencies on Java sources and `jvm_artifact` targets from `import "java/..."`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from pants.engine.addresses import Address, Addresses
from pants.engine.target import (
    AllTargets,
    DependenciesRequest,
    InferDependenciesRequest,
    InferredDependencies,
    SourcesField,
    Target,
)
from pants.engine.unions import UnionRule
from pants.jvm.dependency_inference import artifact_mapper, symbol_mapper
from pants.jvm.dependency_inference.artifact_mapper import ThirdPartySymbolMapping
from pants.jvm.dependency_inference.symbol_mapper import SymbolMapping
from pants.jvm.subsystems import JvmSubsystem
from pants.jvm.target_types import JvmArtifactGroupField

from mochi import engine
from mochi.inference.dependencies import MochiInferenceFieldSet
from mochi.inference.graph import resolve_of
from mochi.inference.program import target_at
from mochi.inference.scan import Header, Headers
from mochi.maven.reach import is_foreign_source
from mochi.target_types import MochiDependenciesField, MochiFileField


class InferJavaDependencies(InferDependenciesRequest):  # type: ignore[type-arg]
    infer_from = MochiInferenceFieldSet


@dataclass(frozen=True)
class ForeignFiles:
    """Tells, by file names alone, which classes the repository's own JVM code may define."""

    java_stems: frozenset[str]
    # Java ties a public class to the name of its file. Other languages do not.
    only_java: bool

    def may_define(self, name: str) -> bool:
        return not (self.only_java and self.java_stems.isdisjoint(re.split("[/$]", name)))


@dataclass(frozen=True)
class AllSymbolsRequest:
    pass


@dataclass(frozen=True)
class AllSymbols:
    mapping: SymbolMapping


@engine.rule(desc="Find the files of other JVM languages")
async def find_foreign_files(targets: AllTargets) -> ForeignFiles:
    fields = (target[SourcesField] for target in targets if is_foreign_source(target))
    paths = {PurePath(glob) for field in fields for glob in field.globs}
    return ForeignFiles(
        frozenset(path.stem for path in paths), all(path.suffix == ".java" for path in paths)
    )


@engine.rule(desc="Map all JVM classes to targets")
async def map_all_symbols(_: AllSymbolsRequest, mapping: SymbolMapping) -> AllSymbols:
    return AllSymbols(mapping)


def _matches(mapping: SymbolMapping, name: str, resolve: str) -> tuple[Address, ...]:
    """A nested class belongs to whoever has the class around it."""
    symbol = name.replace("/", ".").replace("$", ".")
    while symbol:
        namespaces = mapping.addresses_for_symbol(symbol, resolve).values()
        if found := tuple(address for each in namespaces for address in each):
            return found
        symbol = symbol.rpartition(".")[0]
    return ()


def _wanted(candidates: Iterable[Target], header: Header) -> tuple[Address, ...]:
    """Pants matches an artifact by its group, which is only a guess. `@maven` is not."""
    declared = {each["coordinate"].partition(":")[0] for each in header.requirements}
    return tuple(
        each.address
        for each in candidates
        if not each.has_field(MochiFileField)
        and not (
            each.has_field(JvmArtifactGroupField) and each[JvmArtifactGroupField].value in declared
        )
    )


@engine.rule(desc="Infer dependencies from Mochi's imports of Java")
async def infer_java_dependencies(
    request: InferJavaDependencies,
    headers: Headers,
    foreign: ForeignFiles,
    artifacts: ThirdPartySymbolMapping,
    jvm: JvmSubsystem,
) -> InferredDependencies:
    header = headers.by_path.get(request.field_set.file.path, Header())
    names = [name for name in header.java_classes if not name.startswith("java/")]
    if not names:
        return InferredDependencies([])
    mapping = SymbolMapping(artifacts)
    # The whole mapping starts a JVM to parse all the repository's Java.
    if any(map(foreign.may_define, names)):
        mapping = (await map_all_symbols(AllSymbolsRequest())).mapping
    target = await target_at(request.field_set.address)
    explicit = await engine.explicit_dependencies(
        DependenciesRequest(target[MochiDependenciesField])
    )
    found = set()
    for name in names:
        matches = _matches(mapping, name, resolve_of(target, jvm))
        candidates = _wanted(await engine.targets(Addresses(matches)), header)
        explicit.maybe_warn_of_ambiguous_dependency_inference(
            candidates,
            target.address,
            import_reference="class",
            context=f"The target {target.address} imports `{name}`",
        )
        if chosen := explicit.disambiguated(candidates):
            found.add(chosen)
    return InferredDependencies(sorted(found))


def rules() -> list[Any]:
    return [
        *engine.collect(globals()),
        *artifact_mapper.rules(),  # type: ignore[no-untyped-call]
        *symbol_mapper.rules(),  # type: ignore[no-untyped-call]
        UnionRule(InferDependenciesRequest, InferJavaDependencies),
    ]
