"""Finds where two builds of the same sources parted, and describes it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

from mochi.journal.notes import Build
from mochi.journal.record import differing
from mochi.journal.trees import Tree, read_file
from mochi.reproduce.entries import differences, diffoscope_report, only_in

_MOST_FILES = 10
_MOST_LINES = 20


class Divergence(NamedTuple):
    heading: str
    first: Tree
    second: Tree


def first_divergence(first: Build, second: Build) -> Divergence | None:
    by_key = {step.key: step for step in first.steps}
    needed = {step.key for step in second.steps}
    unmatched = {step.description: step for step in first.steps if step.key not in needed}
    for step in second.steps:
        if twin := by_key.get(step.key):
            if step.reproducible and twin.result != step.result:
                heading = f"The first step that diverged is `{step.description}`."
                return Divergence(heading, twin.outputs, step.outputs)
        else:
            heading = (
                f"The first step that diverged is `{step.description}`. It was given other "
                "inputs, which no earlier Mochi step made: look at the targets that make them."
            )
            return Divergence(heading, unmatched.get(step.description, step).inputs, step.inputs)
    for address, tree in second.artifacts.items():
        is_repacked = first.contents.get(address, ()) == second.contents.get(address)
        if (other := first.artifacts.get(address, tree)) != tree and not is_repacked:
            return Divergence(f"Every step agreed, yet {address} differs.", other, tree)
    return None


def shortened(lines: Sequence[str]) -> list[str]:
    rest = len(lines) - _MOST_LINES
    return [*lines[:_MOST_LINES], *([f"and {rest} more"] if rest > 0 else [])]


async def describe(
    divergence: Divergence, diffoscope: Path | None, environment: Mapping[str, str]
) -> str:
    heading, first, second = divergence
    paths = differing(first, second)
    lines, report = [], ""
    for path in paths[:_MOST_FILES]:
        if path not in first or path not in second:
            lines.append(only_in(path, first))
        elif first[path].sha256 and second[path].sha256:
            ours, theirs = await read_file(first[path]), await read_file(second[path])
            lines += [path, *(f"  {line}" for line in shortened(differences(ours, theirs)))]
            if diffoscope and not report:
                report = diffoscope_report(diffoscope, environment, path, ours, theirs)
        else:
            lines.append(path)
    lines += shortened(paths[_MOST_FILES:])
    details = "\n".join(lines) or "Its files agree. Its settings, or what it printed, do not."
    text = f"{heading}\n{indent(details, '  ')}"
    return f"{text}\n\ndiffoscope:\n{indent(report, '  ')}" if report else text
