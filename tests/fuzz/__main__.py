"""Looks for faults in the compiler. The same seed always gives the same program."""

from __future__ import annotations

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.batch import BACK_ENDS
from tests.fuzz.campaigns import compare_back_ends, compare_passes, compile_mutants, own_programs
from tests.fuzz.split.campaign import compare_split
from transpiler.driver.files import write_tree
from transpiler.driver.stack import on_deep_stack


def main() -> int:
    parser = argparse.ArgumentParser("tests/fuzz/run", description=__doc__)
    parser.add_argument("campaign", choices=["passes", "back-ends", "split", "mutants"])
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("-b", "--back-end", action="append", help="for `back-ends`; default: all")
    parser.add_argument(
        "--no-oracle", action="store_true", help="compare back ends only with each other"
    )
    parser.add_argument("--corpus", type=Path, help="mutate the programs under this directory")
    parser.add_argument("--keep", type=Path, default=Path("dist/fuzz"), help="where faults go")
    arguments = parser.parse_args()
    back_ends = arguments.back_end or BACK_ENDS
    if arguments.no_oracle and len(set(back_ends)) < 2:
        parser.error("--no-oracle needs two back ends")
    seeds = range(arguments.first, arguments.first + arguments.count)
    originals = sorted(arguments.corpus.rglob("*.mochi")) if arguments.corpus else own_programs()

    found = 0
    with TemporaryDirectory() as scratch:
        faults = {
            "passes": compare_passes(seeds),
            "back-ends": compare_back_ends(
                seeds, Path(scratch), back_ends, not arguments.no_oracle
            ),
            "split": compare_split(seeds),
            "mutants": compile_mutants(seeds, originals, Path(scratch)),
        }[arguments.campaign]
        for fault in faults:
            found += 1
            directory = arguments.keep / f"{arguments.campaign}-{fault.seed}"
            write_tree(str(directory), {**fault.files, "fault.txt": fault.report})
            print(f"{directory}: {fault.summary}", flush=True)
    print(f"{found} faults in {len(seeds)} programs")
    return 1 if found else 0


if __name__ == "__main__":
    raise SystemExit(on_deep_stack(main))
