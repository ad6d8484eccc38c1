"""The runner's command line."""

from __future__ import annotations

import os
import random
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from tests.batch import BACK_ENDS, Outcome, Program, Settings, stream_outcomes
from tests.conformance import report
from tests.conformance.corpus import REJECTED, Case, find_cases, known_failures

_CHECKOUT = Path(__file__).resolve().parents[2]


def _parser() -> ArgumentParser:
    parser = ArgumentParser("tests/conformance/run", description="Runs the conformance corpus.")
    add = parser.add_argument
    add("patterns", nargs="*", metavar="PATTERN", help="a suite, a case, or a glob: 'judge/*-1*'")
    back_ends = (*BACK_ENDS, "native", "c-sanitized", "php-interpreted")
    add("-b", "--back-end", choices=back_ends, action="append", help="default: the first four")
    add("-j", "--jobs", type=int, default=os.cpu_count())
    corpus = os.environ.get("MOCHI_CONFORMANCE", _CHECKOUT.parent / "shared/conformance")
    add("--corpus", type=Path, default=corpus, help="default: $MOCHI_CONFORMANCE, or ../shared/...")
    add("--sample", type=int, metavar="N", help="only N cases, drawn with --seed")
    add("--seed", type=int, default=1)
    add("--failed", action="store_true", help="only those that failed when they last ran")
    add("--generate-only", action="store_true", help="stop before javac and rustc")
    add("--no-optimise", action="store_true", help="skip the compiler's optional passes")
    add("--release", action="store_true", help="optimise all Rust, as users' builds do")
    add("--interpreted", action="store_true", help="run the JVM with -Xint -Xverify:all")
    add("--fresh", action="store_true", help="run even those whose code and runtime are unchanged")
    add("--cpu-limit", type=int, default=20, metavar="SECONDS")
    add("--details", type=int, default=1, metavar="N", help="cases to explain for each cause")
    add("--slowest", type=int, default=0, metavar="N", help="list the N slowest")
    return parser


def _select(cases: list[Case], options: Namespace) -> list[Case]:
    def matches(case: Case, pattern: str) -> bool:
        names = (case.suite, case.name, case.path.stem)
        return any(fnmatchcase(name, pattern.removesuffix(".mochi")) for name in names)

    for pattern in options.patterns:
        if not any(matches(case, pattern) for case in cases):
            sys.exit(f"No suite or case matches {pattern}.")
    cases = [case for case in cases if any(matches(case, p) for p in options.patterns or ["*"])]
    if options.sample is not None and options.sample < len(cases):
        drawn = set(random.Random(options.seed).sample(cases, options.sample))
        cases = [case for case in cases if case in drawn]
    return cases


def _outcomes(cases: list[Case], back_end: str, options: Namespace) -> dict[Program, Outcome]:
    settings = Settings(
        options.jobs,
        options.cpu_limit,
        remember=not options.fresh,
        generate_only=options.generate_only,
        release=options.release,
        interpreted=options.interpreted,
    )
    runnable = [each for case in cases if case.suite != REJECTED for each in case.programs]
    rejected = [each for case in cases if case.suite == REJECTED for each in case.programs]
    outcomes = dict(stream_outcomes(rejected, back_end, replace(settings, generate_only=True)))
    for done, (program, outcome) in enumerate(stream_outcomes(runnable, back_end, settings), 1):
        outcomes[program] = outcome
        if sys.stderr.isatty():
            print(f"{back_end}: {done} of {len(runnable)}", end="\r", file=sys.stderr)
    return outcomes


def _run(cases: list[Case], back_end: str, options: Namespace) -> bool:
    """Whether every case did as `known_failures.toml` expects."""
    record = _CHECKOUT / "build" / "conformance" / f"{back_end}-failed.txt"
    failed_before = set(record.read_text("utf-8").splitlines() if record.exists() else ())
    if options.failed:
        cases = [case for case in cases if case.name in failed_before]
    outcomes = _outcomes(cases, back_end, options)
    failures = {case: failure for case in cases if (failure := case.judge(outcomes))}
    passed = {case.name for case in cases if case not in failures}
    failing = (failed_before - passed) | {case.name for case in failures}
    record.parent.mkdir(parents=True, exist_ok=True)
    record.write_text("".join(f"{name}\n" for name in sorted(failing)), "utf-8")

    known = known_failures()
    unexpected = {case: failure for case, failure in failures.items() if case.name not in known}
    report.print_failures(unexpected, options.details)
    for case in failures:
        if case.name in known:
            print(f"known: {case.name}: {known[case.name]}")
    mended = [] if options.generate_only else sorted(passed & known.keys())
    for name in mended:
        print(f"{name} passes now. Take it out of known_failures.toml.")
    if options.slowest:
        seconds = {case: outcomes[case.programs[0]].cpu_seconds for case in cases}
        report.print_slowest(seconds, options.slowest)
    report.print_totals(back_end, cases, failures)
    return not unexpected and not mended


def main() -> int:
    options = _parser().parse_args()
    sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)  # type: ignore[union-attr]
    cases = find_cases(options.corpus, not options.no_optimise)
    if not cases:
        sys.exit(f"{options.corpus} holds no cases. Name the corpus with --corpus.")
    cases = _select(cases, options)
    verdicts = [_run(cases, back_end, options) for back_end in options.back_end or BACK_ENDS]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
