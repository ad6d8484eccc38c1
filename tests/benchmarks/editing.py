"""The language server, through the PEX, in repositories of 100 and of 1,000 libraries."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from statistics import median

from mochi.bundle.build_pex import build_pex
from tests.benchmarks.layers import EDITABLE, in_mochi
from tests.benchmarks.measure import CHECKOUT, Bench, Row
from tests.editors.client import Client
from transpiler.driver.files import write_tree

_EDITS_IN_A_ROUND = 20
_LAST = "tree/zz/last.mochi"


class _Editing:
    """Each edit gives a library a new error, and is timed until that error arrives."""

    def __init__(self, root: Path, libraries: int, pex: Path) -> None:
        files = {"pants.toml": "", _LAST: "broken", "tree/a/first.mochi": "broken"}
        write_tree(str(root), files | in_mochi("tree", libraries))
        self.bottom, self.top = (f"tree/lib{n}/lib{n}.mochi" for n in (0, libraries - 1))
        self.client = Client(root, [str(pex)])
        self._numbers = count()
        self._texts = {name: self.client.text(name) for name in (self.bottom, self.top)}
        for name in self._texts:
            self.client.type(name)
        # The whole folder is checked by the time that its first and last files are.
        for name in (_LAST, "tree/a/first.mochi"):
            self.client.diagnostics(name, until=bool)

    def seconds(self, name: str, exports_too: bool = False) -> float:
        number = next(self._numbers)
        text = self._texts[name].replace(EDITABLE, f"missing{number}")
        text += f"export let added{number} = 1\n" * exports_too
        started = time.perf_counter()
        self.client.type(name, text)
        [error] = self.client.diagnostics(name)
        assert f"`missing{number}`" in error["message"]
        return time.perf_counter() - started

    def milliseconds(self, name: str, exports_too: bool = False) -> float:
        return 1000 * median(self.seconds(name, exports_too) for _ in range(_EDITS_IN_A_ROUND))

    def megabytes_after(self, edits: int) -> float:
        """Every tenth changes what the library exports, and is followed by a completion."""
        for number in range(edits):
            self.seconds(self.bottom, exports_too=number % 10 == 0)
            if number % 10 == 0:
                self.client.ask("completion", self.bottom, "item.^weight")
        status = Path(f"/proc/{self.client.process.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024


def language_server(bench: Bench) -> Iterator[Row]:
    pex = bench.scratch / "mochic.pex"
    build_pex(CHECKOUT, pex, Path(os.environ["MOCHI_PEX_WHEEL"]))
    small, large = (_Editing(bench.scratch / str(size), size, pex) for size in (100, 1000))
    with small.client, large.client:
        for label, place, exports_too in (
            ("a body in the bottom layer", "bottom", False),
            ("a body in the top layer", "top", False),
            ("the exports of the bottom layer", "bottom", True),
        ):
            check = [pex, "check", small.client.root / getattr(small, place)]
            rounds = [
                (
                    *(e.milliseconds(getattr(e, place), exports_too) for e in (small, large)),
                    1000 * bench.run(check).seconds,
                )
                for _ in range(bench.rounds)
            ]
            among_100, among_1000, cold = map(min, zip(*rounds, strict=True))
            yield Row(f"Editing {label}, against a cold check", among_100, cold, "ms", 0.2)
            yield Row(
                "The same among 1,000 libraries, against 100", among_1000, among_100, "ms", 1.5
            )
    fresh = _Editing(bench.scratch / "memory", 100, pex)
    with fresh.client:
        early = fresh.megabytes_after(50)
        yield Row(
            "Memory after 5,000 edits, against 50", fresh.megabytes_after(4950), early, "MB", 1.2
        )
