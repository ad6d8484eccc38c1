"""What a build needs to know of a file before compiling it: its package and its dependencies."""

from __future__ import annotations

import posixpath

from transpiler.source import SourceFile
from transpiler.syntax import tree
from transpiler.syntax.lexer import Tokens
from transpiler.syntax.parser.headers import HeaderParser


def scan_header(source: SourceFile) -> tree.File:
    """The file's `package`, `imports` and `mavens`, as `parse` gives them, and no statements.

    Raises `CompileError` if one of those is malformed or the file is not text. Errors elsewhere
    are left for the compiler to report.
    """
    return HeaderParser(Tokens(source)).scan()


def resource_path(importer: str, written: str) -> str | None:
    """From where the importing file's own path starts. None unless it is written as relative."""
    if written.startswith("/") or "\0" in written:
        return None
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), written))
