"""libmochi, with the standard library's rules and the third-party code that it uses."""

from __future__ import annotations

import os
import re
from collections.abc import Container, Iterable
from functools import cached_property

from transpiler.c import library_pins
from transpiler.c.building.sources import Files, Sources
from transpiler.c.emit import generate_standard
from transpiler.c.emit.prototypes import prototypes
from transpiler.c.target import C
from transpiler.driver.cache import Cache, digest
from transpiler.driver.errors import BuildError
from transpiler.driver.files import C_RUNTIME, list_tree, read_bytes
from transpiler.driver.standard_library import standard_files

HOME = "libmochi"
STAMPED = f"{HOME}/version.c"
# Where the PEX carries the third-party code.
_CARRIED = "lib"
# The headers' own functions call these, so every program has them.
_CORE = "console fiber gc list panic program random sort string table table_order values"
# The parts that the standard library names even in a program that does without them.
_OPTIONAL = {
    "bigint": "big numbers",
    "fetch": "HTTP",
    "json": "JSON",
    "yaml": "YAML",
    "process": "processes",
    "server": "a server",
}
_UNUSED = b'#pragma GCC diagnostic ignored "-Wunused-parameter"\n'
_DEFINITION = re.compile(
    rb"(?m)^(?!(?:MOCHI_\w+ )?static|extern|typedef)\w[^;{}()=\n]*?\b(mochi_\w+)"
    rb"(?:\([^;{]*\)\s*\{| =|;)"
)
_FUNCTION = re.compile(rb"(?m)^(?!static)\w[\w *]*\b(mochi_\w+)\([^;{]*\) \{")
_NAME = re.compile(rb"\bmochi_\w+")
# What else the headers' functions and macros call.
_THROUGH_HEADERS = {
    b"mochi_truncate": b"mochi_refuse_float",
    b"mochi_print_any": b"mochi_rule_printed",
    b"mochi_eprint_any": b"mochi_rule_printed",
    **{
        b"mochi_cast_%s" % it: b"mochi_rule_convert"
        for it in b"bool int float time duration".split()
    },
}


def third_party(part: str) -> Files:
    """The files of the library behind an optional part. A checkout downloads them once."""
    pin = library_pins.PINS[part]
    directory = os.path.join(C_RUNTIME, _CARRIED)
    try:
        if not os.path.isdir(directory):
            directory = os.environ.get(library_pins.VARIABLE) or Cache().entry(
                "c-libraries", digest(library_pins.PINS), library_pins.provide
            )
        files = library_pins.read(pin, directory)
    except library_pins.DownloadError as error:
        raise BuildError(str(error)) from None
    return {f"{HOME}/third_party/{pin.name}/{name}": content for name, content in files.items()}


def _own_files(ending: str) -> Files:
    paths = (it for it in list_tree(C_RUNTIME) if not it.startswith(f"{_CARRIED}/"))
    return {it: read_bytes(os.path.join(C_RUNTIME, it)) for it in paths if it.endswith(ending)}


def names_in(files: Files) -> list[str]:
    """Those of libmochi."""
    return sorted({name.decode() for text in files.values() for name in _NAME.findall(text)})


def headers() -> Files:
    files = _own_files(".h")
    public = b"".join(text for path, text in files.items() if path.startswith("mochi"))
    files["mochi_operations.h"] = prototypes(public.decode()).encode()
    return {f"{HOME}/{path}": content for path, content in files.items()}


def _stand_in(part: str, real: bytes, start: bytes) -> bytes:
    """Each function of the part that `start` lacks, for code that names it and is never reached."""
    missing = (it[0] for it in _FUNCTION.finditer(real) if it[1] not in start)
    body = b'\n    mochi_raise(CODE_OTHER, NULL, "this program was built without %s");\n}\n'
    return start + b"".join(head + body % _OPTIONAL[part].encode() for head in missing)


class Runtime:
    """Paths are those in a program's directory. Each optional part is `with/` or `without/`."""

    def __init__(self) -> None:
        files = _own_files(".c") | standard_files(C, generate_standard)
        for part in _OPTIONAL:
            start = files.get(f"without/{part}.c", b'#include "../private.h"\n') + _UNUSED
            files[f"without/{part}.c"] = _stand_in(part, files[f"with/{part}.c"], start)
        self.headers = headers()
        self.files = self.headers | {f"{HOME}/{path}": content for path, content in files.items()}

    @cached_property
    def _definitions(self) -> dict[str, list[bytes]]:
        return {
            path: _DEFINITION.findall(self.files[path]) for path in self.files.keys() - self.headers
        }

    def whole(self, needs: Container[str]) -> list[str]:
        """Every part that a program with those needs may link."""
        return [
            path
            for path in sorted(self._definitions)
            if ("/without/" if os.path.basename(path)[:-2] in needs else "/with/") not in path
        ]

    def parts_for(self, program: Sources) -> Files:
        return self.parts_named(names_in(program.files), program.needs)

    def parts_named(self, wanted: Iterable[str], needs: Container[str]) -> Files:
        """What defines those names, and all that this names in turn."""
        homes = {name: path for path in self.whole(needs) for name in self._definitions[path]}
        chosen = {f"{HOME}/{name}.c" for name in _CORE.split()}
        pending = [" ".join(wanted).encode(), *(self.files[path] for path in chosen)]
        while pending:
            names = {_THROUGH_HEADERS.get(name, name) for name in _NAME.findall(pending.pop())}
            fresh = {homes[name] for name in names & homes.keys()} - chosen
            chosen |= fresh
            pending += (self.files[path] for path in fresh)
        return self.with_third_party(sorted(chosen))

    def with_third_party(self, parts: Iterable[str]) -> Files:
        """Those parts, the headers, and the libraries that the parts use."""
        files = self.headers | {path: self.files[path] for path in parts}
        for part in library_pins.PINS:
            if f"{HOME}/with/{part}.c" in files:
                files |= third_party(part)
        return files
