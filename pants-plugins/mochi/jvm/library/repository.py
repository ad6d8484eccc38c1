"""`package` for `mochi_jvm_library`: a Maven repository with it, and all of ours that it needs."""

from __future__ import annotations

from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any

from pants.core.goals.package import BuiltPackage, OutputPathField, PackageFieldSet
from pants.engine.addresses import Address
from pants.engine.fs import AddPrefix, Digest, MergeDigests, RemovePrefix
from pants.engine.target import AllTargets, DependenciesRequest, DescriptionField, Target
from pants.engine.unions import UnionRule
from pants.jvm.subsystems import JvmSubsystem

from mochi import engine
from mochi.directory_package import directory_package
from mochi.errors import MochiError
from mochi.inference.graph import library_sources, resolve_of
from mochi.inference.program import target_at
from mochi.jvm.library.contents import ContentsRequest, Member, compile_contents
from mochi.jvm.library.target_types import (
    CoordinatesField,
    DevelopersField,
    HomePageField,
    LicenseField,
    ScmField,
    coordinates_of,
)
from mochi.jvm.runtime import runtime_with
from mochi.maven.lockfile import PinsRequest, find_pins
from mochi.maven.reach import ReachRequest, find_reach
from mochi.steps import Step, run_step
from mochi.subsystem import MochiSubsystem
from mochi.supply_chain.sbom import SbomRequest, with_sbom
from mochi.target_types import BasePackageField, MochiDependenciesField, MochiSourceField
from mochi.toolchains.tool import JAVAC

_OUTPUT = "__repository"
_PROVIDED = "__provided"


@dataclass(frozen=True)
class JvmLibraryFieldSet(PackageFieldSet):
    required_fields = (CoordinatesField,)

    output_path: OutputPathField
    environment: engine.EnvironmentField


@dataclass(frozen=True)
class ArtifactRequest:
    address: Address


@dataclass(frozen=True)
class Owners:
    """The other artifacts that have a library which one artifact only imports."""

    targets: tuple[Target, ...]


@dataclass(frozen=True)
class Artifact:
    # The repository, with the artifacts that it depends on.
    digest: Digest
    # Its own jar comes first, and then theirs.
    jars: tuple[str, ...]
    # The libraries that a consumer gets with it.
    libraries: frozenset[str]


async def _runtime_artifact(parser: str) -> Digest:
    runtime = await runtime_with([parser] if parser else [])
    step = Step(
        "maven_runtime",
        {"parser": parser, "jar": runtime.jars[-1], "output": _OUTPUT},
        f"Write the Maven artifact of {runtime.jars[-1]}",
        inputs=[runtime.digest],
        output_directories=[_OUTPUT],
        runtimes=["jvm"],
        tools=[JAVAC],
    )
    return await engine.remove_prefix(RemovePrefix((await run_step(step)).digest, _OUTPUT))


@engine.rule(desc="Find the artifacts that a Maven artifact depends on")
async def find_owners(
    request: ArtifactRequest, everything: AllTargets, mochi: MochiSubsystem, jvm: JvmSubsystem
) -> Owners:
    def flavour(each: Target) -> tuple[object, ...]:
        return resolve_of(each, jvm), each[BasePackageField].value or mochi.base_package

    target = await target_at(request.address)
    contents = await compile_contents(ContentsRequest(target.address))
    imported = {f: m for m in contents.members if not m.is_named for f in m.request.library.files}
    peers = [each for each in everything if each.has_field(CoordinatesField)]
    peers = [p for p in peers if p.address != target.address and flavour(p) == flavour(target)]
    offers = await engine.concurrently(
        engine.dependencies(DependenciesRequest(each[MochiDependenciesField])) for each in peers
    )
    listed = await engine.explicit_dependencies(DependenciesRequest(target[MochiDependenciesField]))
    candidates: dict[str, dict[Address, Target]] = {}
    for peer, sources in zip(peers, offers):
        paths = (
            each[MochiSourceField].path for each in sources if each.has_field(MochiSourceField)
        )
        for member in filter(None, map(imported.get, paths)):
            candidates.setdefault(member.request.library.name, {})[peer.address] = peer
    owners: dict[Address, Target] = {}
    for library, found in candidates.items():
        chosen = {a: each for a, each in found.items() if a in listed.includes} or found
        if len(chosen) > 1:
            raise MochiError(
                f"{target.address} imports {library}, which is in several artifacts: "
                f"{', '.join(map(str, chosen))}. List the one to depend on in its `dependencies`."
            )
        owners.update(chosen)
    return Owners(tuple(owners[address] for address in sorted(owners)))


async def _refuse_what_maven_cannot_hold(root: Target) -> None:
    """Libraries form no cycle, but the artifacts that group them can."""
    needs: dict[Address, list[Address]] = {}
    named: dict[tuple[str, ...], Address] = {}
    waiting = [root]
    while waiting:
        target = waiting.pop()
        if target.address in needs:
            continue
        module = coordinates_of(target)[:2]
        if named.setdefault(module, target.address) != target.address:
            raise MochiError(
                f"{root.address} needs both {named[module]} and {target.address}, which are both "
                f"`{':'.join(module)}`. Give each its own `coordinates`."
            )
        owners = (await find_owners(ArtifactRequest(target.address))).targets
        needs[target.address] = [each.address for each in owners]
        waiting += owners
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        raise MochiError(
            f"These artifacts would depend on each other: {' -> '.join(map(str, error.args[1]))}. "
            "Put their libraries in one, or move those that both need to a third."
        ) from None


async def _third_parties(target: Target, resolve: str) -> tuple[list[Any], list[Any]]:
    """The dependencies that the code declares, at their locked versions, and its BOMs."""
    requirements = (await find_reach(ReachRequest((target.address,)))).requirements
    declared = [each for each in requirements if not each.bom]
    if strays := [each.place for each in declared if each.url or each.jar]:
        raise MochiError(
            f"{target.address} needs {strays[0]}, whose jar is in no Maven repository, so a POM "
            "cannot name it. Publish that jar, and remove its `jar` or `url`."
        )
    pins = await engine.concurrently(find_pins(PinsRequest(resolve, (each,))) for each in declared)
    excluded: dict[tuple[str, ...], set[str]] = {}
    for requirement, found in zip(declared, pins):
        for pin in found.direct:
            # What any one requirement keeps is needed.
            own = set(requirement.exclude)
            excluded[pin.coordinate] = excluded.get(pin.coordinate, own) & own
    dependencies = [(coordinate, sorted(names)) for coordinate, names in excluded.items()]
    return dependencies, [each.coordinate.split(":") for each in requirements if each.bom]


def _is_standard(member: Member) -> bool:
    return not member.request.library.own_files


@engine.rule(desc="Write a Maven artifact")
async def write_artifact(request: ArtifactRequest, jvm: JvmSubsystem) -> Artifact:
    target = await target_at(request.address)
    coordinate = group, name, version = coordinates_of(target)
    contents = await compile_contents(ContentsRequest(target.address))
    owners = (await find_owners(request)).targets
    needed = await engine.concurrently(write_artifact(ArtifactRequest(o.address)) for o in owners)
    provided = frozenset(library for each in needed for library in each.libraries)
    own = [
        each
        for each in contents.members
        if each.is_named or _is_standard(each) or each.request.library.name not in provided
    ]
    third_parties, boms = await _third_parties(target, resolve_of(target, jvm))
    theirs = await engine.merge(MergeDigests(each.digest for each in needed))
    their_jars = tuple(dict.fromkeys(jar for each in needed for jar in each.jars))
    java = [each.transpiled.java for each in own if each.transpiled.java]
    libraries = [each.request.library for each in own]
    step = Step(
        "maven_artifact",
        {
            "coordinate": coordinate,
            "about": {
                "description": target[DescriptionField].value,
                "url": target[HomePageField].value,
                "license": target[LicenseField].value,
                "scm": target[ScmField].value,
                "developers": target[DevelopersField].value or (),
            },
            "own": [*(each.jar for each in own), *contents.shared_types],
            "inputs": [each._asdict() for each in contents.others if not each.pinned],
            "provided": [f"{_PROVIDED}/{jar}" for jar in their_jars],
            "parsers": contents.parsers,
            "dependencies": [*((coordinates_of(each), ()) for each in owners), *third_parties],
            "boms": boms,
            "java": [each.path for each in java],
            "sources": [file for each in libraries for file in (*each.own_files, *each.resources)],
            "api": [path for each in own for path in each.transpiled.api],
            "classpath": [
                *(each.jar for each in contents.members),
                *(*contents.shared_types, *contents.runtime.jars),
                *(each.path for each in contents.others),
            ],
            "output": _OUTPUT,
        },
        f"Write the Maven artifact {':'.join(coordinate)}",
        inputs=[
            *(contents.digest, await library_sources(libraries)),
            await engine.add_prefix(AddPrefix(theirs, _PROVIDED)),
            *(each.digest for each in java),
        ],
        output_directories=[_OUTPUT],
        tools=[JAVAC],
    )
    files = await engine.remove_prefix(RemovePrefix((await run_step(step)).digest, _OUTPUT))
    runtime = [await _runtime_artifact(parser) for parser in ("", *contents.parsers)]
    return Artifact(
        await engine.merge(MergeDigests([files, theirs, *runtime])),
        (f"{group.replace('.', '/')}/{name}/{version}/{name}-{version}.jar", *their_jars),
        frozenset(each.request.library.name for each in contents.members),
    )


@engine.rule(desc="Package a JVM library")
async def package_library(library: JvmLibraryFieldSet) -> BuiltPackage:
    await _refuse_what_maven_cannot_hold(await target_at(library.address))
    artifact = await write_artifact(ArtifactRequest(library.address))
    built = await directory_package(library.output_path, [artifact.digest], ())
    return await with_sbom(SbomRequest(built, library.address))


def rules() -> list[Any]:
    return [*engine.collect(globals()), UnionRule(PackageFieldSet, JvmLibraryFieldSet)]
