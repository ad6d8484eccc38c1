"""`pants package`, against Pants' own Java backend and against cargo."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import mkdtemp

from tests.benchmarks import layers
from tests.benchmarks.daemons import Spent, peak_megabytes, spent_on
from tests.benchmarks.measure import Bench, Row
from tests.plugin.harness import Repo

LIBRARIES = 100
_JAVA_BACKEND = "pants.backend.experimental.java"
_JAVA_CONFIG = '[coursier]\nrepos = ["central"]'


class Workspace:
    """A repository that holds one version of the layered program at a time."""

    def __init__(self, repo: Repo, generate: Callable[[str, int], dict[str, str]]) -> None:
        self.repo = repo
        self._generate = generate
        self._numbers = count(10_000)
        self._tree = self._bottom = self._constant = ""

    def cold(self, libraries: int = LIBRARIES, target: str = "app") -> Spent:
        """Every library has a new name, so that nothing about it is cached or memoized."""
        self._renew(libraries)
        return self.unchanged(target)

    def checked_cold(self, libraries: int) -> Spent:
        self._renew(libraries)
        return spent_on(self.repo, "check", "::")

    def _renew(self, libraries: int) -> None:
        if self._tree:
            shutil.rmtree(self.repo.root / self._tree)
        self._tree, self._constant = f"tree{next(self._numbers)}", layers.EDITABLE
        files = self._generate(self._tree, libraries)
        self._bottom = next(path for path, text in files.items() if layers.EDITABLE in text)
        self.repo.write(files)

    def _edit(self) -> None:
        old, self._constant = self._constant, str(next(self._numbers))
        self.repo.edit(self._bottom, f"* {old} ", f"* {self._constant} ")

    def edited(self, target: str = "app") -> Spent:
        self._edit()
        return self.unchanged(target)

    def tested_after_edit(self, library: str, back_end: str) -> Spent:
        self._edit()
        option = f"--mochi-test-runner-backends=['{back_end}']"
        return spent_on(self.repo, "test", option, f"{self._tree}/{library}:tests")

    def add_test(self, library: str) -> None:
        self.repo.write(layers.tests_of(self._tree, library))

    def unchanged(self, target: str = "app") -> Spent:
        return spent_on(self.repo, "package", f"{self._tree}/app:{target}")

    def output(self, name: str) -> Path:
        return self.repo.root / f"dist/{self._tree}.app/{name}"


def _least(runs: Iterable[Spent]) -> Spent:
    return Spent(*map(min, zip(*runs, strict=True)))


def _best(bench: Bench, *actions: Callable[[], Spent], repeats: int = 1) -> list[Spent]:
    """The least that each takes. They take turns, so that all meet the same conditions."""
    rounds = [[action() for action in actions] for _ in range(bench.rounds * repeats)]
    return [_least(each) for each in zip(*rounds, strict=True)]


def _rows(measure: str, ours: Spent, peer: Spent, target: float) -> Iterator[Row]:
    yield Row(measure, ours.seconds, peer.seconds, "s", target)
    yield Row(f"{measure}, processor time", ours.cpu_seconds, peer.cpu_seconds, "s", target)


def _mochi_repo(bench: Bench) -> Repo:
    # With caches of its own it has a javac of its own, whose time can be counted.
    caches = {"PANTS_NAMED_CACHES_DIR": bench.scratch / "mochi/.caches"}
    return Repo(bench.scratch / "mochi", env=caches, log_processes=False)


def against_java(bench: Bench) -> Iterator[Row]:
    java_repo = Repo(
        bench.scratch / "java", backends=[_JAVA_BACKEND], config=_JAVA_CONFIG, log_processes=False
    )
    # The peer does not pay for loading these rules.
    java_repo.edit("pants.toml", '"mochi", ', "")
    with _mochi_repo(bench) as mochi_repo, java_repo:
        java_repo.pants("generate-lockfiles", "--resolve=jvm-default")
        ours, java = Workspace(mochi_repo, layers.in_mochi), Workspace(java_repo, layers.in_java)
        # These builds fetch the tools, and warm the daemons.
        ours.cold()
        java.cold()
        yield from _rows("nothing cached but the tools", *_best(bench, ours.cold, java.cold), 0.5)
        printed = [bench.run(["java", "-jar", w.output("app.jar")]).output for w in (ours, java)]
        if printed[0] != printed[1]:
            raise SystemExit(f"The two programs disagree: {printed}")
        # These are mostly the start of Pants' client, which varies by more than the two differ.
        often = partial(_best, bench, repeats=6)
        yield from _rows("after a body edit", *often(ours.edited, java.edited), 0.7)
        yield from _rows("no change", *often(ours.unchanged, java.unchanged), 1.0)


def _small_then_large(bench: Bench) -> tuple[Spent, Spent, float, float]:
    """What each size takes, then pantsd's peak memory after each."""
    # pantsd keeps its memory, and forks more slowly for it, so no round inherits one.
    with _mochi_repo(replace(bench, scratch=Path(mkdtemp(dir=bench.scratch)))) as repo:
        ours = Workspace(repo, layers.in_mochi)
        ours.cold()
        small, megabytes = ours.cold(), peak_megabytes(repo)
        return small, ours.cold(10 * LIBRARIES), megabytes, peak_megabytes(repo)


def at_scale(bench: Bench) -> Iterator[Row]:
    rounds = [_small_then_large(bench) for _ in range(bench.rounds)]
    small, large, small_megabytes, large_megabytes = zip(*rounds, strict=True)
    measure = "1,000 libraries against 100"
    yield from _rows(measure, _least(large), _least(small), 12)
    memory = min(large_megabytes), min(small_megabytes)
    yield Row(f"{measure}, pantsd's peak memory", *memory, "MB", 12)


def checking_at_scale(bench: Bench) -> Iterator[Row]:
    with _mochi_repo(bench) as repo:
        ours = Workspace(repo, layers.in_mochi)
        ours.checked_cold(LIBRARIES)
        sizes = (partial(ours.checked_cold, each) for each in (LIBRARIES, 10 * LIBRARIES))
        small, large = _best(bench, *sizes)
        yield from _rows("`check` on 1,000 libraries, against 100", large, small, 11)


def _testing(bench: Bench, ours: Workspace) -> Iterator[Row]:
    for title, library in (("that library", "lib0"), ("one at the top", f"lib{LIBRARIES - 1}")):
        ours.add_test(library)
        runs = [partial(ours.tested_after_edit, library, each) for each in ("rust", "jvm")]
        for run in runs:
            run()
        yield from _rows(f"`test` of {title}, against the JVM", *_best(bench, *runs), 1.5)


def against_cargo(bench: Bench) -> Iterator[Row]:
    with _mochi_repo(bench) as repo:
        ours = Workspace(repo, layers.in_mochi)
        ours.cold(target="rs")
        crate = bench.scratch / "crate"
        shutil.copytree(ours.output("rs"), crate)
        build = ["cargo", "build", "--quiet", "--release", f"--manifest-path={crate}/Cargo.toml"]
        bench.run(build)

        def cargo() -> Spent:
            for source in (ours.output("rs") / "src").rglob("*.rs"):
                copy = crate / source.relative_to(ours.output("rs"))
                if copy.read_bytes() != source.read_bytes():
                    copy.write_bytes(source.read_bytes())
            cost = bench.run(build)
            return Spent(cost.seconds, cost.cpu_seconds)

        edited, peer, idle = _best(
            bench, partial(ours.edited, "rs"), cargo, partial(ours.unchanged, "rs")
        )
        yield from _rows("a crate after a body edit, less Pants' no-op", edited - idle, peer, 0.5)
        yield from _testing(bench, ours)


def c_against_a_crate(bench: Bench) -> Iterator[Row]:
    with _mochi_repo(bench) as repo:
        ours = Workspace(repo, layers.in_mochi)
        ours.cold(target="c")

        def after_an_edit(target: str) -> Spent:
            # The other target's turn has edited the library too.
            ours.unchanged(target)
            return ours.edited(target)

        in_c, crate = _best(bench, partial(after_an_edit, "c"), partial(after_an_edit, "rs"))
        ours.unchanged("c")
        printed = [bench.run([ours.output(f"{it}/bin/{it}")]).output for it in ("c", "rs")]
        if printed[0] != printed[1]:
            raise SystemExit(f"The two programs disagree: {printed}")
        [idle] = _best(bench, partial(ours.unchanged, "c"))
        yield from _rows("C after a body edit, against a crate", in_c, crate, 0.5)
        yield from _rows("the same, less Pants' no-op", in_c - idle, crate - idle, 0.5)
