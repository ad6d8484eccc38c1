"""Shares Pants' pool of nailgun servers between its JVMs and the compiler's relays.

The pool is small, and ends its oldest server to start another. A JVM takes seconds to warm again,
and a relay saves a step a fork. What is decided here changes no key and no result.
"""

from __future__ import annotations

import time
from collections import deque

# So many steps within so long are a large build, and not an edit.
_MANY_STEPS = 16
_SECONDS = 10


class Pool:
    def __init__(self) -> None:
        self.has_jvms = False
        self._asked: deque[float] = deque(maxlen=_MANY_STEPS)

    def admits_a_step(self) -> bool:
        now = time.monotonic()
        self._asked.append(now)
        is_busy = len(self._asked) == _MANY_STEPS and now - self._asked[0] < _SECONDS
        return is_busy or not self.has_jvms


# It lives as long as pantsd.
POOL = Pool()
