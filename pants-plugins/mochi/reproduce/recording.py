"""Makes the record of a build."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Sequence
from glob import escape

from pants.core.util_rules.source_files import SourceFilesRequest
from pants.engine.addresses import Address
from pants.engine.fs import PathGlobs
from pants.engine.target import SourcesField

from mochi import engine
from mochi.bundle.compiler import CompilerRequest, find_compiler
from mochi.journal.notes import Build, Entry
from mochi.journal.record import Artifact, Files, Record, RecordedStep
from mochi.journal.trees import Leaf, hashes, tree_of


def _unreproducible_origins(steps: Sequence[Entry]) -> dict[Leaf, Entry]:
    """The files that a tool does not reproduce, and those that are made from such a file."""
    origins: dict[Leaf, Entry] = {}
    reproduced: set[Leaf] = set()
    for step in steps:
        inherited = (origins[leaf] for leaf in step.inputs.values() if leaf in origins)
        origin = next(inherited, None) if step.reproducible else step
        if origin:
            origins.update(dict.fromkeys(step.outputs.values(), origin))
        else:
            reproduced.update(step.outputs.values())
    return {leaf: origin for leaf, origin in origins.items() if leaf not in reproduced}


def _bundle(address: str, build: Build, other: Build, origins: dict[Leaf, Entry]) -> Artifact:
    outputs, inputs = hashes(build.artifacts[address]), dict(build.contents[address])
    # Pants' zip and tar keep the times and the modes of their sandbox.
    step = f"Pack {address}" if build.artifacts[address] != other.artifacts.get(address) else None
    by_hash = {leaf.sha256: origin for leaf, origin in origins.items()}
    for path, digest in build.contents[address].items():
        if origin := by_hash.get(digest):
            del inputs[path]
            inputs.update({f"{path}!{name}": each for name, each in hashes(origin.inputs).items()})
            step = origin.description
    return Artifact(outputs, step, inputs)


def artifacts_of(build: Build, other: Build) -> dict[str, Artifact]:
    origins = _unreproducible_origins(build.steps)
    artifacts = {}
    for address, tree in build.artifacts.items():
        if address in build.contents:
            artifacts[address] = _bundle(address, build, other, origins)
        elif origin := next((origins[leaf] for leaf in tree.values() if leaf in origins), None):
            artifacts[address] = Artifact(hashes(tree), origin.description, hashes(origin.inputs))
        else:
            artifacts[address] = Artifact(hashes(tree))
    return artifacts


async def _sources(addresses: Iterable[Address], steps: Sequence[Entry]) -> Files:
    """The targets' files, and those that no target owns, such as C files."""
    targets = await engine.transitive_targets(engine.with_packages(addresses))
    fields = (target.get(SourcesField) for target in targets.closure)
    owned = await tree_of((await engine.sources(SourceFilesRequest(fields))).snapshot.digest)
    # Steps that write nothing look at the whole repository, to find what imports what.
    given = {file for step in steps if step.outputs for file in step.inputs.items()}
    present = await tree_of(await engine.capture(PathGlobs({escape(path) for path, _ in given})))
    return hashes({**dict(given & present.items()), **owned})


async def record_of(build: Build, other: Build, addresses: Iterable[Address]) -> Record:
    compiler = await find_compiler(CompilerRequest())
    [pex] = (await tree_of(compiler.digest)).values()
    toolchains = {name: tool for step in build.steps for name, tool in step.toolchains.items()}
    fetched = (file for step in build.steps if step.fetches for file in step.outputs.items())
    return Record(
        artifacts_of(build, other),
        await _sources(addresses, build.steps),
        hashes({posixpath.basename(path): leaf for path, leaf in fetched}),
        {"mochic": {"identity": pex.sha256}, **dict(sorted(toolchains.items()))},
        sorted(
            {RecordedStep(s.description, s.key, s.result) for s in build.steps if s.reproducible}
        ),
    )
