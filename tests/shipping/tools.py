"""The programs that a library's consumers run."""

import os
import subprocess
from functools import cache
from pathlib import Path

from tests.conftest import CHECKOUT
from tests.docs.test_examples import BLOCK


@cache
def provided(tool):
    return Path(subprocess.check_output([CHECKOUT / "3rdparty/provide", tool], text=True).strip())


def run(*command, cwd=None, env=None, status=0):
    """What it prints, on both streams."""
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env={**os.environ, **{name: str(value) for name, value in (env or {}).items()}},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=900,
        check=False,
    )
    assert done.returncode == status, done.stdout[-6000:]
    return done.stdout


def manual_files(*pages):
    """The blocks of those pages that name a file."""
    blocks = (b for page in pages for b in BLOCK.finditer((CHECKOUT / "docs" / page).read_text()))
    return {each[3].strip().removeprefix("file="): each[4] for each in blocks if "file=" in each[3]}
