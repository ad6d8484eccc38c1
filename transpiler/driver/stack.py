"""Room for the compiler, which recurses as deep as the trees that it walks."""

from __future__ import annotations

# `threading` would add a millisecond or two to each of a build's hundreds of steps.
import _thread
import sys
from collections.abc import Callable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    Result = TypeVar("Result")

# The parser's limits keep trees under about 12,000 levels, and a level takes a few frames.
_MAX_FRAMES = 250_000
# Address space: only the pages that a run reaches become memory.
_STACK_BYTES = 512 << 20


def on_deep_stack(work: Callable[[], Result]) -> Result:
    """Calls `work` on a thread with a large stack, and returns or raises what it does."""
    results: list[Result] = []
    errors: list[BaseException] = []
    running = _thread.allocate_lock()

    def call() -> None:
        try:
            results.append(work())
        except BaseException as error:  # noqa: BLE001
            errors.append(error)
        running.release()

    sys.setrecursionlimit(_MAX_FRAMES)
    usual = _thread.stack_size(_STACK_BYTES)
    running.acquire()
    _thread.start_new_thread(call, ())
    _thread.stack_size(usual)
    running.acquire()
    if errors:
        raise errors[0]
    return results[0]
