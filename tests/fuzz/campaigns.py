"""Each way of looking for faults, over a range of seeds."""

from __future__ import annotations

import re
import traceback
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from random import Random

from tests.batch import BACK_ENDS, Program, Settings, Stage, run_programs
from tests.fuzz.compiling import check_passes, compile_files
from tests.fuzz.generator import generate
from tests.fuzz.mutation import mutate
from transpiler.diagnostics import CompileError
from transpiler.driver.files import write_tree
from transpiler.inputs import Options
from transpiler.jvm.target import JVM

_TESTS = Path(__file__).parents[1]
# One program imports this many, so that they share the start of javac, rustc and the JVM.
_PACK = 50


@dataclass(frozen=True)
class Fault:
    seed: int
    files: dict[str, str]
    report: str

    @property
    def summary(self) -> str:
        cause = re.sub(r"Traceback .*\n( .*\n)*", "", self.report)
        return " ".join(cause.splitlines()[:2])[:240]


def compare_passes(seeds: Sequence[int]) -> Iterator[Fault]:
    """On the reference machine: no passes, always sharing, real ownership, and splitting."""
    for seed in seeds:
        files = generate(seed)
        try:
            check_passes(files)
        except Exception:  # noqa: BLE001
            yield Fault(seed, files, traceback.format_exc(limit=-8))


def compare_back_ends(
    seeds: Sequence[int], scratch: Path, back_ends: Sequence[str] = BACK_ENDS, oracle: bool = True
) -> Iterator[Fault]:
    """Each must print what the others do, and the `oracle`: the JVM without optimisation."""
    configurations = [("jvm", False)] * oracle + [(each, True) for each in back_ends]
    for start in range(0, len(seeds), _PACK):
        yield from _compare_pack(list(seeds[start : start + _PACK]), scratch, configurations)


def _compare_pack(
    seeds: list[int], scratch: Path, configurations: list[tuple[str, bool]]
) -> Iterator[Fault]:
    files = {name: text for seed in seeds for name, text in generate(seed, probing=True).items()}
    files["main.mochi"] = "".join(f'import "./p{seed}"\n' for seed in seeds)
    directory = scratch / f"pack{seeds[0]}x{len(seeds)}"
    write_tree(str(directory), files)
    outputs = {}
    for back_end, optimise in configurations:
        program = Program(directory / "main.mochi", optimise=optimise)
        outcome = run_programs([program], back_end)[program]
        if outcome.status != 0:
            if len(seeds) == 1:
                report = f"{back_end}, {optimise=}: {outcome}"
                yield Fault(seeds[0], generate(seeds[0], probing=True), report)
            for part in smaller_packs(seeds, outcome.stderr):
                yield from _compare_pack(part, scratch, configurations)
            return
        outputs[f"{back_end}, {optimise=}"] = re.split(r"(?m)^== \d+\n", outcome.stdout)[1:]
    for seed, *printed in zip(seeds, *outputs.values(), strict=True):
        if len(set(printed)) > 1:
            report = first_difference(dict(zip(outputs, printed, strict=True)))
            yield Fault(seed, generate(seed, probing=True), report)


def first_difference(printed: dict[str, str]) -> str:
    rows = list(zip_longest(*(text.split("\n") for text in printed.values())))
    index = next(index for index, row in enumerate(rows) if len(set(row)) > 1)
    shown = (f"{name}: {line}" for name, line in zip(printed, rows[index], strict=True))
    return "\n".join([f"line {len(rows) - 1 - index} from the end of the output differs", *shown])


def smaller_packs(seeds: list[int], complaint: str) -> list[list[int]]:
    """What to try after a pack has failed: the programs that are named, or else its halves."""
    named = {int(number) for number in re.findall(r"\b[pl](\d+)\b", complaint)}
    suspects = [seed for seed in seeds if seed in named]
    if 0 < len(suspects) < len(seeds):
        return [*([seed] for seed in suspects), [seed for seed in seeds if seed not in named]]
    return [seeds[::2], seeds[1::2]] if len(seeds) > 1 else []


def own_programs() -> list[Path]:
    return sorted([*_TESTS.glob("programs/*/*.mochi"), *_TESTS.glob("benchmarks/*/*.mochi")])


def compile_mutants(seeds: Sequence[int], originals: list[Path], scratch: Path) -> Iterator[Fault]:
    """Each is refused with a place, or every back end's compiler accepts it. None is run."""
    accepted: dict[Program, tuple[int, dict[str, str]]] = {}
    for seed in seeds:
        random = Random(seed)
        files = {"main.mochi": mutate(random.choice(originals).read_text("utf-8"), random)}
        try:
            compile_files(files, Options(JVM, tests=True))
        except CompileError as error:
            if not re.match(r"main\.mochi:\d+:\d+: ", str(error)):
                yield Fault(seed, files, f"the error has no place: {error}")
        except Exception:  # noqa: BLE001
            yield Fault(seed, files, traceback.format_exc(limit=-8))
        else:
            write_tree(str(scratch / str(seed)), files)
            has_tests = bool(re.search(r'\btest\s*"', files["main.mochi"]))
            accepted[Program(scratch / str(seed) / "main.mochi", tests=has_tests)] = seed, files
    for back_end in BACK_ENDS:
        for program, outcome in run_programs(accepted, back_end, Settings(build_only=True)).items():
            if outcome.stage in (Stage.CRASHED, Stage.BAD_CODE):
                yield Fault(*accepted[program], f"{back_end}: {outcome}")
