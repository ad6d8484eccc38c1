"""One run of javac, and how it travels to the tool and back."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from io import BufferedIOBase
from itertools import chain

from transpiler.driver.errors import BuildError
from transpiler.java_api import RELEASE

_OPTIONS = (
    *("-proc:none", "-implicit:none", "-Xprefer:source"),
    # Concatenation through invokedynamic adds tens of milliseconds to a program's start.
    "-XDstringConcat=inline",
)
_STRICT = ("-Xlint:all", "-Werror")
# A warning about a deprecated method or an odd jar is nothing that a Mochi user can act on.
_QUIET = ("-Xlint:none", "-nowarn")


class JavacError(BuildError):
    """javac refused the job."""


class Job:
    """The mappings go from a Java file's path, as in its package, to text.

    A line map is the Mochi line of each Java line, then a line break and the Mochi file's path.
    """

    __slots__ = ("class_path", "line_maps", "sources", "strict", "stubs", "debug_tables")

    def __init__(
        self,
        sources: Mapping[str, str],
        *,
        line_maps: Mapping[str, str] | None = None,
        stubs: Mapping[str, str] | None = None,
        class_path: Sequence[str] = (),
        strict: bool = False,
        debug_tables: bool = True,
    ) -> None:
        self.sources = sources
        self.line_maps = line_maps or {}
        self.stubs = stubs or {}
        self.class_path = class_path
        self.strict = strict
        self.debug_tables = debug_tables

    def encode(self, jdk_feature: int) -> bytes:
        # `--release` makes javac open an index of every release, which its own does not need.
        release = () if jdk_feature == RELEASE else ("--release", str(RELEASE))
        debug = "-g" if self.debug_tables else "-g:source"
        sections = [
            [*release, debug, *_OPTIONS, *(_STRICT if self.strict else _QUIET)],
            map(os.path.realpath, self.class_path),
            *(chain(*sorted(m.items())) for m in (self.sources, self.line_maps, self.stubs)),
        ]
        return b"".join([b"\1", *map(_encode_list, sections)])


def read_classes(reply: BufferedIOBase) -> dict[str, bytes]:
    """Raises `EOFError` if the tool has died."""

    def take(size: int) -> bytes:
        data = reply.read(size)
        if len(data) < size:
            raise EOFError
        return data

    errors, *rest = (take(int.from_bytes(take(4))) for _ in range(int.from_bytes(take(4))))
    if errors:
        raise JavacError(errors.decode().rstrip())
    return {name.decode(): data for name, data in zip(rest[::2], rest[1::2], strict=True)}


def _encode_list(strings: Iterable[str]) -> bytes:
    items = [text.encode(errors="replace") for text in strings]
    return len(items).to_bytes(4) + b"".join(len(item).to_bytes(4) + item for item in items)
