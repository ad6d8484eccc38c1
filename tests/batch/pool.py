"""Shares programs among workers."""

from __future__ import annotations

import atexit
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import cache
from math import ceil
from multiprocessing import get_context
from typing import Any

from tests.batch.model import Outcome, Program, Settings
from tests.batch.worker import Worker

BACK_ENDS = ("jvm", "rust", "c", "php")


def run_programs(
    programs: Iterable[Program], back_end: str, settings: Settings | None = None
) -> dict[Program, Outcome]:
    return dict(stream_outcomes(programs, back_end, settings or Settings()))


def stream_outcomes(
    programs: Iterable[Program], back_end: str, settings: Settings
) -> Iterator[tuple[Program, Outcome]]:
    """In the order in which they finish."""
    todo = list(dict.fromkeys(programs))
    count = max(settings.jobs, ceil(len(todo) / _worker_class(back_end).batch_size))
    batches = [todo[first::count] for first in range(min(count, len(todo)))]
    if settings.jobs == 1:
        for batch in batches:
            yield from _outcomes(back_end, settings, batch).items()
        return
    pool = ProcessPoolExecutor(settings.jobs, get_context("spawn"))
    try:
        futures = [pool.submit(_outcomes, back_end, settings, batch) for batch in batches]
        for future in as_completed(futures):
            yield from future.result().items()
    finally:
        pool.shutdown(cancel_futures=True)


def _outcomes(back_end: str, settings: Settings, batch: list[Program]) -> dict[Program, Outcome]:
    return _worker(back_end, settings).outcomes(batch)


@cache
def _worker(back_end: str, settings: Settings) -> Worker[Any]:
    worker = _worker_class(back_end)(settings)
    atexit.register(worker.close)
    return worker


def _worker_class(back_end: str) -> type[Worker[Any]]:
    if back_end == "jvm":
        from tests.batch.jvm import JvmWorker

        return JvmWorker
    if back_end == "native":
        from tests.batch.native import NativeWorker

        return NativeWorker
    if back_end in ("c", "c-sanitized"):
        from tests.batch.c import CWorker, SanitizedWorker

        return CWorker if back_end == "c" else SanitizedWorker
    if back_end in ("php", "php-interpreted"):
        from tests.batch.php import InterpretedWorker, PhpWorker

        return PhpWorker if back_end == "php" else InterpretedWorker
    from tests.batch.rust import RustWorker

    return RustWorker
