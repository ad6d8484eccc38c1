"""Notes each process of a Mochi build, when the run is one of `mochi-reproduce`'s two builds."""

from __future__ import annotations

import hashlib
import json
import pickle
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from pants.engine.env_vars import CompleteEnvironmentVars
from pants.engine.fs import CreateDigest, Digest, FileContent, MergeDigests
from pants.engine.internals.session import RunId, SessionValues
from pants.engine.process import FallibleProcessResult, Process, ProcessCacheScope
from pants.option.global_options import GlobalOptions
from pants.option.options_bootstrapper import OptionsBootstrapper
from pants.util.frozendict import FrozenDict

from mochi import engine
from mochi.journal.record import Files
from mochi.journal.trees import Leaf, Tree, digest_of, tree_of
from mochi.toolchains.toolchain import TOOLS_PATH, Toolchain
from mochi.toolchains.workplace import Workplace, run_process

GOAL = "mochi-reproduce"
# Set for the second build alone, to a private directory through which the two builds talk.
EXCHANGE_VARIABLE = "MOCHI_SECOND_BUILD"
FIRST_BUILD = "first"
SECOND_BUILD = "second"

_VARY = "__vary.py"


class Entry(NamedTuple):
    description: str
    # Digests of all that it was given, and of all that it wrote and printed.
    key: str
    result: str
    inputs: Tree
    outputs: Tree
    # The version and the identity of each, by its name.
    toolchains: dict[str, dict[str, str]]
    reproducible: bool
    fetches: bool


class Build(NamedTuple):
    """Its files are in Pants' local store, which both builds use."""

    artifacts: dict[str, Tree]
    # Inputs come before their users.
    steps: list[Entry]
    # By address, what is inside each artifact that one of Pants' own backends packs.
    contents: dict[str, Files]

    def save(self, path: Path) -> None:
        path.write_bytes(pickle.dumps(self))

    @classmethod
    def load(cls, path: Path) -> Build:
        build: Build = pickle.loads(path.read_bytes())
        return build


@dataclass(frozen=True)
class Journal:
    """Names the file that gets each step that the run needed, whether it ran or was cached.

    A run of the goal has a new file, so Pants calls again every rule that takes a journal. While
    the daemon checks what it has memoized, that may add steps of an earlier state of the sources.
    """

    file: Path | None = None
    exchange: Path | None = None
    # By their keys, the outputs of the first build's steps that are not run again.
    unrepeatable: FrozenDict[str, FrozenDict[str, Leaf]] = FrozenDict()

    @property
    def is_kept(self) -> bool:
        return self.file is not None

    def add(self, entry: Entry) -> None:
        if self.file and self.file.exists():
            # Appended in one write, since rules run in several threads.
            with self.file.open("ab", buffering=0) as file:
                file.write(pickle.dumps(entry))

    def close(self) -> list[Entry]:
        entries = []
        if self.file:
            with self.file.open("rb") as file:
                while file.peek(1):
                    entries.append(pickle.load(file))
            self.file.unlink()
        return entries


def _new_file(directory: Path) -> Path:
    directory.mkdir(parents=True, exist_ok=True)
    file = directory / f"{uuid4()}.journal"
    file.touch()
    return file


@engine.rule(desc="Open the journal of steps")
async def open_journal(_: RunId, session: SessionValues, options: GlobalOptions) -> Journal:
    if directory := session[CompleteEnvironmentVars].get(EXCHANGE_VARIABLE):
        exchange = Path(directory)
        first = Build.load(exchange / FIRST_BUILD).steps
        outputs = {step.key: FrozenDict(step.outputs) for step in first if not step.reproducible}
        return Journal(_new_file(exchange), exchange, FrozenDict(outputs))
    if GOAL in session[OptionsBootstrapper].args:
        return Journal(_new_file(Path(options.pants_workdir, GOAL)))
    return Journal()


def _hash(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def _key(process: Process) -> str:
    """The same here and on a worker, whose tools are inputs. Their identities are in `env`."""
    digests: Mapping[str, Digest] = {"": process.input_digest, **process.immutable_input_digests}
    return _hash(
        process.argv,
        dict(process.env),
        {p: digest.fingerprint for p, digest in digests.items() if not p.startswith(TOOLS_PATH)},
        process.output_files,
        process.output_directories,
    )


async def _again(process: Process, unrepeatable: Tree | None) -> Process:
    """Every process of ours is Python, its flags, a script and the script's arguments."""
    python, flags, *script = process.argv
    if unrepeatable:
        # Nothing could be learnt by linking a native image twice, so its output is handed on.
        outputs = await digest_of(unrepeatable)
        return replace(process, argv=(python, flags, "-c", ""), input_digest=outputs)
    text = Path(__file__).with_name("vary.py").read_bytes()
    vary = await engine.create(CreateDigest([FileContent(_VARY, text)]))
    inputs = await engine.merge(MergeDigests([process.input_digest, vary]))
    return replace(process, argv=(python, flags, _VARY, *script), input_digest=inputs)


async def run_noted(
    process: Process,
    workplace: Workplace,
    journal: Journal,
    toolchains: Iterable[Toolchain],
    reproducible: bool = True,
    fetches: bool = False,
) -> FallibleProcessResult:
    if not journal.is_kept or process.cache_scope is ProcessCacheScope.PER_SESSION:
        return await run_process(process, workplace)
    key = _key(process)
    run = await _again(process, journal.unrepeatable.get(key)) if journal.exchange else process
    result = await run_process(run, workplace)
    if result.exit_code == 0:
        journal.add(
            Entry(
                process.description,
                key,
                _hash(result.output_digest.fingerprint, result.stdout_digest.fingerprint),
                await tree_of(process.input_digest),
                await tree_of(result.output_digest),
                {t.tool.value: {"version": t.version, "identity": t.identity} for t in toolchains},
                reproducible,
                fetches,
            )
        )
    return result


def rules() -> list[Any]:
    return engine.collect(globals())
