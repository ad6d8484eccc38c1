"""Prints what one back end did with the cases."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from textwrap import indent

from tests.conformance.corpus import REJECTED, Case, Failure

_DETAIL_LINES = 14


def print_failures(failures: Mapping[Case, Failure], details: int) -> None:
    """Grouped by cause, the commonest first, with the details of each group's shortest cases."""
    groups: dict[str, list[Case]] = defaultdict(list)
    for case, failure in failures.items():
        groups[failure.cause].append(case)
    for cause, cases in sorted(groups.items(), key=lambda group: -len(group[1])):
        cases.sort(key=lambda case: case.path.stat().st_size)
        print(f"{len(cases):4} x {cause}")
        for case in cases[:details]:
            lines = failures[case].detail.splitlines()
            is_traceback = "Traceback" in failures[case].detail
            shown = lines[-_DETAIL_LINES:] if is_traceback else lines[:_DETAIL_LINES]
            print(f"       {case.name}")
            print(indent("\n".join(line[:320] for line in shown), " " * 9))
        if others := [case.name for case in cases[details:]]:
            print(f"       {' '.join(others[:8])}{' ...' if others[8:] else ''}")


def print_totals(back_end: str, cases: list[Case], failures: Mapping[Case, Failure]) -> None:
    totals = Counter(case.suite for case in cases)
    passes = Counter(case.suite for case in cases if case not in failures)
    for counts in (totals, passes):
        counts["runnable"] = counts.total() - counts[REJECTED]
    for suite, total in totals.items():
        if total:
            share = passes[suite] / total
            print(f"{back_end:6} {suite:11}{passes[suite]:5} /{total:5}{share:9.2%}")


def print_slowest(seconds: Mapping[Case, float], count: int) -> None:
    print(f"{sum(seconds.values()):7.2f} s  of processor time in all")
    for case in sorted(seconds, key=seconds.__getitem__, reverse=True)[:count]:
        print(f"{seconds[case]:7.2f} s  {case.name}")
