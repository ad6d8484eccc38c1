"""Reads sources, and writes outputs whole or not at all."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator, Mapping

from transpiler.driver.errors import BuildError
from transpiler.inputs import MAX_RESOURCE_BYTES
from transpiler.source import SourceFile
from transpiler.syntax.limits import MAX_FILE_CHARACTERS

# The PEX and the checkout both hold `runtime` beside `transpiler`. Pants mounts it apart.
_HOME = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
_RUNTIMES = os.environ.get("MOCHI_RUNTIMES") or os.path.join(_HOME, "runtime")
STANDARD_SOURCES = os.path.join(_RUNTIMES, "std")
# Where the rules put what the step `standard_library` made of those.
COMPILED_STANDARD = os.path.join(_RUNTIMES, "compiled-std")
JVM_RUNTIME = os.path.join(_RUNTIMES, "jvm", "src")
C_RUNTIME = os.path.join(_RUNTIMES, "c")
PHP_RUNTIME = os.path.join(_RUNTIMES, "php")
RUST_RUNTIME = os.path.join(_RUNTIMES, "rust")
# The Python packages that the PEX carries.
VENDOR = os.path.join(_RUNTIMES, "vendor")
# Enough of a file that is too large for the lexer to refuse it, at four bytes to a character.
_MOST_BYTES_READ = 4 * (MAX_FILE_CHARACTERS + 2)
# Lists what the last build put in an output directory, which may hold the user's files too.
_LISTING = ".mochic-files"
_NAMES_SHOWN = 5


def read_source(path: str) -> SourceFile:
    with open(path, "rb") as file:
        return SourceFile.from_bytes(path, file.read(_MOST_BYTES_READ))


def read_bytes(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.readall()


def read_resource(base: str, path: str) -> bytes | None:
    """Enough of it to tell that it is too large."""
    if not os.path.isfile(place := os.path.join(base, path)):
        return None
    with open(place, "rb") as file:
        return file.read(MAX_RESOURCE_BYTES + 1)


def write_tree(directory: str, files: Mapping[str, str | bytes]) -> None:
    for parent in sorted({"", *map(os.path.dirname, files)}):
        os.makedirs(os.path.join(directory, parent), exist_ok=True)
    for name, content in files.items():
        with open(os.path.join(directory, name), "wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)


def list_tree(directory: str) -> list[str]:
    """The files and links under a directory, relative to it and sorted."""

    def walk(prefix: str) -> Iterator[str]:
        for entry in os.scandir(os.path.join(directory, prefix)):
            if entry.is_dir(follow_symlinks=False):
                yield from walk(f"{prefix}{entry.name}/")
            else:
                yield prefix + entry.name

    return sorted(walk(""))


def read_tree(directory: str) -> dict[str, bytes]:
    return {name: read_bytes(os.path.join(directory, name)) for name in list_tree(directory)}


def remove_tree(directory: str) -> None:
    # Importing shutil costs more than a small build's whole clean-up.
    for entry in os.scandir(directory):
        if entry.is_dir(follow_symlinks=False):
            remove_tree(entry.path)
        else:
            os.unlink(entry.path)
    os.rmdir(directory)


class Staged:
    """`with Staged(output) as path`: what is made at `path` becomes `output` if all goes well."""

    def __init__(self, output: str) -> None:
        self._name = output
        self._output = os.path.realpath(output)
        # Renaming works only within a file system, and the output may be a mount point.
        is_directory = os.path.isdir(self._output)
        parent = self._output if is_directory else os.path.dirname(self._output)
        self._scratch = os.path.join(parent, f".mochic-{os.urandom(6).hex()}")
        self._fresh = os.path.join(self._scratch, os.path.basename(self._output) or "root")
        self._added: dict[str, bytes] = {}

    def add(self, files: Mapping[str, str | bytes]) -> None:
        """More files of a directory. One that the last build left the same is not written again."""
        for name, content in files.items():
            self._added[name] = content.encode() if isinstance(content, str) else content

    def __enter__(self) -> str:
        try:
            os.makedirs(self._scratch)
        except OSError as error:
            raise BuildError(
                f"cannot write {self._name}: {error.strerror}. Choose another place with `-o`."
            ) from None
        return self._fresh

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if failure is None:
                is_directory = self._added or os.path.isdir(self._fresh)
                (self._place_directory if is_directory else self._place_file)()
        finally:
            remove_tree(self._scratch)

    def _place_file(self) -> None:
        if os.path.exists(self._output) and not stat.S_ISREG(os.stat(self._output).st_mode):
            raise BuildError(f"this build writes one file, and {self._name} is not a plain file.")
        os.replace(self._fresh, self._output)

    def _place_directory(self) -> None:
        os.makedirs(self._fresh, exist_ok=True)
        names = sorted({*list_tree(self._fresh), *self._added})
        listing = b"".join(os.fsencode(name) + b"\n" for name in names)
        if not os.path.exists(self._output):
            write_tree(self._fresh, {**self._added, _LISTING: listing})
            os.rename(self._fresh, self._output)
            return
        if not os.path.isdir(self._output):
            raise BuildError(f"this build writes a directory, and {self._name} is a file.")
        earlier = self._earlier_build()
        self._refuse_to_overwrite([name for name in names if name not in earlier], earlier)
        same = {name for name in earlier if self._is_unchanged(name)}
        changed = {name: data for name, data in self._added.items() if name not in same}
        write_tree(self._fresh, {**changed, _LISTING: listing})
        for name in earlier - same:
            self._remove(name)
        for name in (_LISTING, *(name for name in names if name not in same)):
            path = os.path.join(self._output, name)
            os.makedirs(os.path.dirname(path), exist_ok=True)
            os.replace(os.path.join(self._fresh, name), path)

    def _is_unchanged(self, name: str) -> bool:
        path, content = f"{self._output}/{name}", self._added.get(name)
        if content is None:
            return False
        state = os.lstat(path)
        is_alike = stat.S_ISREG(state.st_mode) and state.st_size == len(content)
        return is_alike and read_bytes(path) == content

    def _earlier_build(self) -> set[str]:
        listing = os.path.join(self._output, _LISTING)
        if not os.path.exists(listing):
            return set()
        return set(os.fsdecode(read_bytes(listing)).split("\n")) & set(list_tree(self._output))

    def _refuse_to_overwrite(self, names: list[str], earlier: set[str]) -> None:
        in_the_way = sorted({other for name in names for other in self._in_the_way(name)} - earlier)
        if in_the_way:
            more = len(in_the_way) - _NAMES_SHOWN
            raise BuildError(
                f"this build would replace what mochic did not write in {self._name}: "
                f"{', '.join(in_the_way[:_NAMES_SHOWN])}{f' and {more} more' if more > 0 else ''}. "
                "Move that away, or choose another directory with `-o`."
            )

    def _in_the_way(self, name: str) -> list[str]:
        """What is at the file's place, or at that of a directory that it needs."""
        place = ""
        for part in name.split("/"):
            place = os.path.join(place, part)
            path = os.path.join(self._output, place)
            if os.path.islink(path) or not os.path.isdir(path):
                return [place] if os.path.lexists(path) else []
        return [f"{name}/{inner}" for inner in list_tree(path)] or [f"{name}/"]

    def _remove(self, name: str) -> None:
        """And the directories that held nothing else."""
        os.unlink(os.path.join(self._output, name))
        while (name := os.path.dirname(name)) and not os.listdir(f"{self._output}/{name}"):
            os.rmdir(f"{self._output}/{name}")
