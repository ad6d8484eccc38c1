"""Runs a step of the second build, among surroundings that must make no difference to it.

usage: vary.py SCRIPT ARGUMENT...
"""

from __future__ import annotations

import os
import runpy
import sys
import time
from collections.abc import Iterator
from typing import Any

# Changes the year, month, day, weekday, hour, minute and second.
_SECONDS_AHEAD = ((400 * 24 + 5) * 60 + 17) * 60 + 23
_ENVIRONMENT = {
    "TZ": "FAR-13:45",
    "SOURCE_DATE_EPOCH": "1234567890",
    "USER": "second-builder",
    "LOGNAME": "second-builder",
}


class _Backwards:
    """What `os.scandir` gives, last entry first."""

    def __init__(self, path: Any = ".", *, scandir: Any = os.scandir) -> None:
        with scandir(path) as entries:
            self._entries = reversed(list(entries))

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        return next(self._entries)

    def __enter__(self) -> _Backwards:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._entries = reversed([])


def _age_inputs() -> None:
    paths = [os.path.join(parent, name) for parent, _, names in os.walk(".") for name in names]
    for days, path in enumerate(sorted(paths), start=1):
        # Pants links large files from its store, whose times it relies on.
        if not os.path.islink(path) and os.stat(path).st_nlink == 1:
            when = time.time() - _SECONDS_AHEAD - days % 1000 * 86400
            os.utime(path, (when, when))


def _reverse_listings() -> None:
    listdir = os.listdir
    vars(os).update(scandir=_Backwards, listdir=lambda path=".": listdir(path)[::-1])


def _advance_clock() -> None:
    now, gmtime, localtime = time.time, time.gmtime, time.localtime

    def later(seconds: float | None = None) -> float:
        return now() + _SECONDS_AHEAD if seconds is None else seconds

    vars(time).update(
        time=later,
        time_ns=lambda: int(later() * 1e9),
        gmtime=lambda seconds=None: gmtime(later(seconds)),
        localtime=lambda seconds=None: localtime(later(seconds)),
    )


def main() -> None:
    os.unlink(sys.argv.pop(0))
    os.environ.update(_ENVIRONMENT, HOME=os.path.abspath("__home"))
    # A compiler that is already running would not be among these surroundings.
    os.environ.pop("MOCHI_WARM_STEPS", None)
    time.tzset()
    _age_inputs()
    _reverse_listings()
    _advance_clock()
    runpy.run_path(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    main()
