"""The build record: what went into some artifacts, and what came out. See docs/reproduce.md."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from mochi.errors import MochiError

FORMAT = "mochi-build-record"
VERSION = 1

# SHA-256 by path.
Files = Mapping[str, str]


class Artifact(NamedTuple):
    outputs: Files
    # For one that its tool does not reproduce: the step that makes it, and what that was given.
    # A package of Pants' own always has `inputs`: the files inside it.
    unreproducible_step: str | None = None
    inputs: Files | None = None


class RecordedStep(NamedTuple):
    description: str
    key: str
    result: str


class Record(NamedTuple):
    artifacts: Mapping[str, Artifact]
    sources: Files
    dependencies: Files
    toolchains: Mapping[str, Mapping[str, str]]
    steps: list[RecordedStep]

    def save(self, path: str) -> None:
        document = {
            "format": FORMAT,
            "version": VERSION,
            **self._asdict(),
            "artifacts": {
                address: {name: value for name, value in each._asdict().items() if value}
                for address, each in self.artifacts.items()
            },
            "steps": [step._asdict() for step in self.steps],
        }
        fresh = Path(f"{path}.{os.getpid()}")
        try:
            fresh.parent.mkdir(parents=True, exist_ok=True)
            text = json.dumps(document, indent=2, ensure_ascii=False, default=dict)
            fresh.write_text(f"{text}\n", encoding="utf-8")
            fresh.replace(path)
        except OSError as error:
            if fresh.is_file():
                fresh.unlink()
            raise MochiError(
                f"Cannot write the build record {path}: {error.strerror}. Choose another file."
            ) from None

    @classmethod
    def load(cls, path: str) -> Record:
        advice = "Give `--against` a file that `mochi-reproduce --record` wrote."
        try:
            document = json.loads(Path(path).read_bytes())
            if document["format"] != FORMAT:
                raise ValueError(path)
            if document["version"] != VERSION:
                raise MochiError(
                    f"The build record {path} has version {document['version']}, and this release "
                    f"of the Mochi plugin reads version {VERSION}. Use one release for both builds."
                )
            return _from_json(document)
        except OSError as error:
            raise MochiError(f"Cannot read {path}: {error.strerror}. {advice}") from None
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise MochiError(f"{path} is not a build record. {advice}") from None


def _strings(table: Any) -> dict[str, str]:
    return {name: str(value) for name, value in table.items()}


def _from_json(document: Any) -> Record:
    return Record(
        {
            address: Artifact(
                _strings(fields["outputs"]),
                fields.get("unreproducible_step"),
                _strings(fields.get("inputs", {})),
            )
            for address, fields in document["artifacts"].items()
        },
        _strings(document["sources"]),
        _strings(document["dependencies"]),
        {name: _strings(fields) for name, fields in document["toolchains"].items()},
        [RecordedStep(*(str(step[f]) for f in RecordedStep._fields)) for step in document["steps"]],
    )


def differing(one: Mapping[str, object], other: Mapping[str, object]) -> list[str]:
    return sorted(name for name in {*one, *other} if one.get(name) != other.get(name))


def differing_files(ours: Artifact, theirs: Artifact) -> list[str]:
    """Of the outputs or, where those cannot be expected to match, of the inputs."""
    if ours.unreproducible_step or (theirs.unreproducible_step and ours.inputs):
        return differing(ours.inputs or {}, theirs.inputs or {})
    return differing(ours.outputs, theirs.outputs)


def causes(ours: Record, theirs: Record) -> Iterator[str]:
    """Why two records' artifacts may differ. The other may cover more targets than ours."""
    for name, tool in ours.toolchains.items():
        if (other := theirs.toolchains.get(name, tool)).get("identity") != tool["identity"]:
            yield f"The {name} toolchain is {_named(tool)} here and {_named(other)} there."
    for kind, here, there in (
        ("source", ours.sources, theirs.sources),
        ("dependency", ours.dependencies, theirs.dependencies),
    ):
        for path, digest in here.items():
            if there.get(path) != digest:
                yield f"The {kind} {path} {'differs' if path in there else 'is not in the record'}."
    recorded = {step.key: step.result for step in theirs.steps}
    for step in ours.steps:
        if recorded.get(step.key, step.result) != step.result:
            yield f"The step `{step.description}` had the same inputs, and gave other outputs."


def _named(tool: Mapping[str, str]) -> str:
    return f"{tool.get('version', 'the build')} ({tool.get('identity', '')[:12]})"
