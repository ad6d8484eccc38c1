"""Shares this machine's memory among image builds, whichever processes start them."""

from __future__ import annotations

import fcntl
import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

_GIGABYTE = 1 << 30
# The rest is for Pants, javac and whatever else runs.
_SHARE = 0.75
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_POLL_SECONDS = 0.2


def gigabytes_for_builds() -> int:
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for file in filter(Path.is_file, map(Path, _CONTAINER_LIMITS)):
        if (limit := file.read_text().strip()).isdigit():
            limits.append(int(limit))
    return max(1, int(min(limits) * _SHARE / _GIGABYTE))


@contextmanager
def reserved(
    wanted: int, total: int, directory: str, on_wait: Callable[[], object]
) -> Iterator[None]:
    """Waits until `wanted` of the `total` gigabytes are free. One that wants more runs alone.

    Each gigabyte is a lock on a file, so a build that is killed gives its share back.
    """
    with ExitStack() as files:
        turn = files.enter_context(open(os.path.join(directory, "turn"), "wb"))
        free = [
            files.enter_context(open(os.path.join(directory, str(n)), "wb")) for n in range(total)
        ]
        # Only one build collects at a time, so that two never hold half each.
        has_waited = not _try_lock(turn.fileno())
        if has_waited:
            on_wait()
            fcntl.flock(turn, fcntl.LOCK_EX)
        for _ in range(min(wanted, total)):
            while not (taken := next((file for file in free if _try_lock(file.fileno())), None)):
                if not has_waited:
                    on_wait()
                    has_waited = True
                time.sleep(_POLL_SECONDS)
            free.remove(taken)
        turn.close()
        yield


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
