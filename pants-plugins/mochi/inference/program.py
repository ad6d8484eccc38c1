"""A target's file, with all the libraries that it needs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pants.engine.addresses import Address
from pants.engine.target import (
    DependenciesRequest,
    Target,
    TransitiveTargetsRequest,
    WrappedTargetRequest,
)
from pants.jvm.subsystems import JvmSubsystem

from mochi import engine
from mochi.errors import MochiError
from mochi.inference.graph import BadImport, Graph, GraphRequest, Library, load_graph, resolve_of
from mochi.inference.problems import ExplainRequest, explain
from mochi.inference.scan import Headers
from mochi.inference.variants import chosen_variants, differ
from mochi.target_types import (
    MochiDependenciesField,
    MochiFileField,
    MochiSourceField,
    MochiTestSourceField,
    StrictIntField,
)


@dataclass(frozen=True)
class ProgramRequest:
    address: Address
    # Whether to keep the `test` blocks of a library's or a program's file.
    tests: bool = False
    # The target whose dependencies choose among variants, if it is not this one.
    within: Address | None = None


@dataclass(frozen=True)
class Program:
    target: Target
    # Each after those that it imports.
    libraries: tuple[Library, ...]
    tests: bool
    # See `GraphRequest`.
    choices: tuple[Address, ...]

    @property
    def entry(self) -> Library:
        return self.libraries[-1]


@dataclass(frozen=True)
class FallibleProgram:
    program: Program
    # The diagnostics of each file whose header is at fault.
    failures: tuple[str, ...]


async def target_at(address: Address) -> Target:
    return (await engine.target(WrappedTargetRequest(address, "a Mochi rule"))).target


async def enforce_dependency_rules(addresses: Iterable[Address]) -> None:
    """Pants applies them, visibility among them, only as it follows a target's dependencies."""
    await engine.transitive_targets(TransitiveTargetsRequest(addresses))


async def _choices(graph: Graph, entry: Library, root: Address) -> tuple[Address, ...]:
    files = (file for library in (*graph.below(entry), entry) for file in library.files)
    owners = {file: graph.variants.get(file, ()) for file in files}
    undecided = {file: each for file, each in owners.items() if len(each) > 1 and differ(each)}
    return await chosen_variants(await target_at(root), undecided) if undecided else ()


@engine.rule(desc="Find a Mochi program's libraries")
async def try_program(
    request: ProgramRequest, headers: Headers, jvm: JvmSubsystem
) -> FallibleProgram:
    target = await target_at(request.address)
    graph = await load_graph(GraphRequest(resolve_of(target, jvm)))
    field = target[MochiFileField]
    if field.path not in graph.by_file:
        raise field.missing()
    choices = await _choices(graph, graph.by_file[field.path], request.within or target.address)
    if choices:
        graph = await load_graph(GraphRequest(resolve_of(target, jvm), choices))
    own = graph.by_file[field.path]
    entry = replace(
        own,
        owners=tuple(
            target.address if f == field.path else o for f, o in zip(own.files, own.owners)
        ),
        strict_int=own.strict_int or target[StrictIntField].value,
    )
    libraries = (*graph.below(entry), entry)
    files = dict.fromkeys(file for library in libraries for file in library.own_files)
    bad_imports: dict[str, list[BadImport]] = {}
    for problem in graph.bad_imports:
        if problem.file in files:
            bad_imports.setdefault(problem.file, []).append(problem)
    explanations = await engine.concurrently(
        explain(ExplainRequest(tuple(each))) for each in bad_imports.values()
    )
    failures = (*(headers.by_path[f].error for f in files), *(each.text for each in explanations))
    tests = request.tests or target.has_field(MochiTestSourceField)
    return FallibleProgram(
        Program(target, libraries, tests, choices), tuple(filter(None, failures))
    )


@engine.rule(desc="Find a Mochi program's libraries, which must resolve")
async def find_program(request: ProgramRequest) -> Program:
    found = await try_program(request)
    if found.failures:
        raise MochiError.in_sources(request.address, found.failures)
    return found.program


async def entry_points(target: Target) -> Sequence[Address]:
    if target[MochiFileField].value:
        return [target.address]
    direct = await engine.dependencies(DependenciesRequest(target[MochiDependenciesField]))
    sources = [each.address for each in direct if each.has_field(MochiSourceField)]
    if not sources:
        raise MochiError(
            f"{target.address} has nothing to compile. Set `main` to make a program. To make a "
            "library, list a `mochi_library` in `dependencies`, or declare one beside it."
        )
    return sorted(sources)


async def find_programs(target: Target, tests: bool = False) -> Sequence[Program]:
    """A program's own, or one for each file that a library for another language offers."""
    programs = await engine.concurrently(
        find_program(ProgramRequest(address, tests, within=target.address))
        for address in await entry_points(target)
    )
    await enforce_dependency_rules([target.address])
    return programs


def rules() -> list[Any]:
    return engine.collect(globals())
