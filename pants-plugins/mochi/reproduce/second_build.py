"""Starts Pants again, with the user's command line and with no cache."""

from __future__ import annotations

import random
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from pants.engine.process import InteractiveProcess

from mochi.journal.notes import EXCHANGE_VARIABLE, GOAL
from mochi.toolchains.rules import CACHE_NAME

# The repository must not be on `sys.path`, where its directories could hide Python's packages.
_PANTS = (
    "import os, sys; os.umask(0o077); sys.path[:] = filter(None, sys.path); "
    "from pants.bin.pants_loader import main; main()"
)
_FLAGS = (
    "--no-local-cache",
    "--no-remote-cache-read",
    "--no-remote-cache-write",
    "--no-remote-execution",
    "--no-pantsd",
    # Without the daemon, nailgun's servers would outlive the build.
    "--no-process-execution-local-enable-nailgun",
    "--no-loop",
    "--no-stats-log",
)


def _without_mochi_cache(named_caches: Path, directory: Path) -> Path:
    """The other named caches hold downloads, which are pinned by their hashes."""
    directory.mkdir()
    for cache in named_caches.glob("*"):
        if cache.name != CACHE_NAME:
            (directory / cache.name).symlink_to(cache)
    return directory


def _option(word: str) -> str:
    return word.partition("=")[0].replace("--no-", "--", 1)


def second_build(
    arguments: Sequence[str], environment: Mapping[str, str], named_caches: Path, exchange: Path
) -> InteractiveProcess:
    sandboxes = exchange / "another/and/much/longer/path/for/sandboxes"
    sandboxes.mkdir(parents=True)
    ours = [
        *_FLAGS,
        f"--local-execution-root-dir={sandboxes}",
        f"--named-caches-dir={_without_mochi_cache(named_caches, exchange / 'named_caches')}",
    ]
    # Pants refuses a command line that sets an option twice.
    overridden = {_option(flag) for flag in ours}
    theirs = [word for word in arguments if _option(word) not in overridden]
    goals = next(index for index, word in enumerate(theirs) if not word.startswith("-"))
    return InteractiveProcess(
        # As the first goal, ours can keep the user's other goals from running twice.
        [sys.executable, "-c", _PANTS, *theirs[:goals], *ours, GOAL, *theirs[goals:]],
        env={
            **environment,
            EXCHANGE_VARIABLE: str(exchange),
            "PYTHONHASHSEED": str(random.randrange(1, 2**32)),
        },
        run_in_workspace=True,
    )
