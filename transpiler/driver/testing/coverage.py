"""Line coverage of Mochi sources: merged, and written in the usual formats."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from itertools import groupby
from xml.etree import ElementTree

# By file, whether each line that has code was run.
Coverage = dict[str, dict[int, bool]]


def merge(parts: Iterable[Coverage]) -> Coverage:
    merged: Coverage = {}
    for part in parts:
        for path, lines in part.items():
            known = merged.setdefault(path, {})
            known.update({line: ran or known.get(line, False) for line, ran in lines.items()})
    return {path: dict(sorted(merged[path].items())) for path in sorted(merged) if merged[path]}


def percent(coverage: Coverage) -> float:
    covered, total = _counts(coverage)
    return 100 * covered / total if total else 100.0


def as_table(coverage: Coverage) -> str:
    width = max(map(len, ["TOTAL", *coverage]))

    def row(name: str, part: Coverage, missing: str = "") -> str:
        covered, total = _counts(part)
        # Rounded down, so that 100% means every line.
        figures = f"{total:>6} {total - covered:>6} {int(percent(part)):>5}%"
        return f"{name:<{width}} {figures}  {missing}".rstrip()

    rows = [row(path, {path: lines}, ", ".join(_gaps(lines))) for path, lines in coverage.items()]
    heading = f"{'File':<{width}}  Lines Missed  Cover  Missing"
    return "\n".join([heading, *rows, row("TOTAL", coverage), ""])


def as_lcov(coverage: Coverage) -> str:
    rows = []
    for path, lines in coverage.items():
        rows += [f"SF:{path}", *(f"DA:{line},{ran:d}" for line, ran in lines.items())]
        rows += [f"LF:{len(lines)}", f"LH:{sum(lines.values())}", "end_of_record"]
    return "".join(f"{row}\n" for row in rows)


def as_cobertura(coverage: Coverage) -> str:
    def rates(part: Coverage) -> dict[str, str]:
        return {"line-rate": f"{percent(part) / 100:.4f}", "branch-rate": "0", "complexity": "0"}

    add = ElementTree.SubElement
    covered, total = _counts(coverage)
    totals = {"lines-covered": str(covered), "lines-valid": str(total)}
    unmeasured = dict.fromkeys(("branches-covered", "branches-valid", "timestamp", "version"), "0")
    root = ElementTree.Element("coverage", {**rates(coverage), **totals, **unmeasured})
    add(add(root, "sources"), "source").text = "."
    packages = add(root, "packages")
    for directory, paths in groupby(sorted(coverage, key=os.path.split), os.path.dirname):
        files = {path: coverage[path] for path in paths}
        classes = add(add(packages, "package", rates(files), name=directory or "."), "classes")
        for path, lines in files.items():
            file = add(classes, "class", rates({path: lines}), name=path, filename=path)
            add(file, "methods")
            rows = add(file, "lines")
            for line, ran in lines.items():
                add(rows, "line", number=str(line), hits=f"{ran:d}")
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="unicode") + "\n"


def _counts(coverage: Coverage) -> tuple[int, int]:
    return sum(sum(lines.values()) for lines in coverage.values()), sum(map(len, coverage.values()))


def _gaps(lines: dict[int, bool]) -> Iterator[str]:
    for ran, stretch in groupby(lines, lines.__getitem__):
        first, *rest = stretch
        if not ran:
            yield f"{first}-{rest[-1]}" if rest else str(first)
