"""What is slow to make and the same each time: compiled runtimes, tools and programs."""

from __future__ import annotations

import fcntl
import os
import zlib

# This is `hashlib`'s, which would first take 3 ms to load OpenSSL.
from _blake2 import blake2b
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from transpiler.driver.errors import BuildError
from transpiler.driver.files import list_tree, read_bytes, remove_tree, write_tree

KEPT_PROGRAMS = 200
# Describes the entry's files as they were made.
_FINISHED = ".finished"
# Releases that describe entries differently must not take each other's for damaged.
_FORMAT = 2


def digest(*parts: object) -> str:
    """Names an entry after everything that it is made from."""
    return blake2b(ascii((_FORMAT, parts)).encode(), digest_size=12).hexdigest()


class Cache:
    """Safe to share among processes, and to interrupt. A damaged entry is made again."""

    def __init__(self, root: str | None = None) -> None:
        user_caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        self.root = os.path.realpath(root or os.path.join(user_caches, "mochi"))
        self._setting = "Pants' `named_caches_dir`" if root else "XDG_CACHE_HOME"

    def directory(self, name: str) -> str:
        path = os.path.join(self.root, name)
        try:
            os.makedirs(path, exist_ok=True)
        except OSError as error:
            raise BuildError(
                f"cannot keep a cache in {self.root}: {error.strerror}. "
                f"Set {self._setting} to a directory that you can write."
            ) from None
        return path

    def entry(self, kind: str, key: str, make: Callable[[str], object], keep: int = 0) -> str:
        """The directory that `make` fills, the first time only.

        It is made in its final place, since the JVM and rustc remember where their inputs were.
        With `keep`, only that many of the kind are kept, the most recently used.
        """
        parent = self.directory(kind)
        path = os.path.join(parent, key)
        if not _is_whole(path):
            with open(f"{path}.lock", "wb") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                if not _is_whole(path):
                    _empty(path)
                    with _finishing(path):
                        make(path)
            if keep:
                _evict(parent, keep)
        elif keep:
            os.utime(os.path.join(path, _FINISHED))
        return path

    @contextmanager
    def reworked(self, kind: str, key: str, keep: int) -> Iterator[str]:
        """A directory to change, one process at a time: as the last left it, or else empty."""
        parent = self.directory(kind)
        path = os.path.join(parent, key)
        with open(f"{path}.lock", "wb") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if _is_whole(path):
                os.unlink(os.path.join(path, _FINISHED))
            else:
                _empty(path)
            with _finishing(path):
                yield path
        _evict(parent, keep)


def _describe(entry: str) -> bytes:
    """A CRC is enough against a full disk, a crash or a cleaner, and takes a millisecond a jar."""
    paths = {name: os.path.join(entry, name) for name in list_tree(entry) if name != _FINISHED}
    files = [
        (name, zlib.crc32(read_bytes(path)), os.stat(path).st_mode & 0o100)
        for name, path in paths.items()
    ]
    return ascii(files).encode()


def _is_whole(entry: str) -> bool:
    try:
        return read_bytes(os.path.join(entry, _FINISHED)) == _describe(entry)
    except OSError:
        return False


def _empty(path: str) -> None:
    if os.path.lexists(path):
        (remove_tree if os.path.isdir(path) else os.unlink)(path)
    os.mkdir(path)


@contextmanager
def _finishing(path: str) -> Iterator[None]:
    """Work that is cut short leaves no entry."""
    try:
        yield
    except BaseException:
        remove_tree(path)
        raise
    write_tree(path, {_FINISHED: _describe(path)})


def _evict(parent: str, keep: int) -> None:
    try:
        markers = [os.path.join(entry.path, _FINISHED) for entry in os.scandir(parent)]
        for marker in sorted(filter(os.path.exists, markers), key=os.path.getmtime)[:-keep]:
            os.unlink(marker)
            remove_tree(os.path.dirname(marker))
            os.unlink(f"{os.path.dirname(marker)}.lock")
    except FileNotFoundError:
        pass  # Another process is evicting too.
