"""Toolchains on this machine's disk. Each is made once, and again if any of its files changes."""

from __future__ import annotations

import fcntl
import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from mochi.toolchains.machine import files_under, stamp


def _seal(files: list[str]) -> bytes:
    return hashlib.sha256(os.fsencode(stamp(files, os.lstat))).digest()


def files_if_whole(tree: Path) -> list[str]:
    """Their paths inside it. There are none if it is missing, unfinished or damaged."""
    try:
        files = files_under(tree)
        if Path(f"{tree}.seal").read_bytes() == _seal(files):
            return [path[len(str(tree)) + 1 :] for path in files]
    except OSError:
        pass
    return []


def make(tree: Path, fill: Callable[[Path], object]) -> None:
    """Safe to interrupt, and to run twice at once."""
    tree.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{tree}.lock", "wb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if files_if_whole(tree):
            return
        scratch = Path(f"{tree}.scratch")
        shutil.rmtree(scratch, ignore_errors=True)
        (scratch / "new").mkdir(parents=True)
        try:
            fill(scratch / "new")
            if tree.exists():
                tree.rename(scratch / "old")
            (scratch / "new").rename(tree)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
        Path(f"{tree}.seal").write_bytes(_seal(files_under(tree)))
