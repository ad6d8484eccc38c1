"""The runtime with the standard library, whole or as much as a program reaches."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from functools import cache

from transpiler.driver.files import PHP_RUNTIME, read_bytes, read_tree
from transpiler.driver.standard_library import standard_files
from transpiler.php.emit import generate_standard
from transpiler.php.target import PHP

HOME = "Mochi/Runtime/"
_NAME = re.compile(rb"(?<![\w$\\])(?<!->)(?<!::)[A-Z][\w\\]*")
_COMMENT = re.compile(rb"(?m)^\s*(/\*\*|\*|//).*")


def template(name: str) -> str:
    return read_bytes(f"{PHP_RUNTIME}/templates/{name}").decode()


@cache
def whole_runtime() -> dict[str, bytes]:
    own = {HOME + path: text for path, text in read_tree(f"{PHP_RUNTIME}/src").items()}
    return own | standard_files(PHP, generate_standard)


def _named_in(text: bytes, directory: str) -> set[str]:
    """The runtime's files that it may name, in full or from its own namespace."""
    names = {name.decode().replace("\\", "/") for name in _NAME.findall(_COMMENT.sub(b"", text))}
    paths = (f"{start}{name}.php" for name in names for start in ("", f"{directory}/"))
    return whole_runtime().keys() & paths


@cache
def _needed_by(path: str) -> set[str]:
    return _named_in(whole_runtime()[path], posixpath.dirname(path))


def runtime_for(texts: Iterable[bytes]) -> dict[str, bytes]:
    """PHP hashes a whole Phar each time that it starts one."""
    reached = {path for text in texts for path in _named_in(text, "")}
    pending = list(reached)
    while pending:
        fresh = _needed_by(pending.pop()) - reached
        reached |= fresh
        pending += fresh
    return {path: whole_runtime()[path] for path in sorted(reached)}
