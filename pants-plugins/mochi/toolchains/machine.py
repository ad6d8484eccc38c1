"""Looks at this machine's files and programs, and remembers what is slow to find out."""

from __future__ import annotations

import hashlib
import os
import re
import shlex
import shutil
import string
import subprocess
import uuid
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

_TIMEOUT_SECONDS = 120
_PADDING = re.compile(b"\0" * 32 + b"+")
_GLIBC = re.compile(r"(lib(c|m|dl|rt|util|pthread)\.so|.*ld-linux)")
_TEXT = string.printable.encode()


def files_under(directory: Path | str, *, follow_links: bool = False) -> list[str]:
    """Sorted, and without the bytecode that a Python leaves beside its modules."""
    found: list[str] = []
    seen = set()
    for parent, children, names in os.walk(directory, followlinks=follow_links):
        children[:] = sorted(name for name in children if name != "__pycache__")
        if follow_links:
            # Links may lead in a circle.
            if (real := os.path.realpath(parent)) in seen:
                children.clear()
                continue
            seen.add(real)
        found += (f"{parent}/{name}" for name in names)
    return sorted(found)


def stamp(paths: Iterable[Path | str], stat: Callable[[str], os.stat_result] = os.stat) -> str:
    """Changes whenever one of the files does, even if its modification time is put back."""
    states = [(path, stat(str(path))) for path in paths]
    return repr([(str(p), s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino) for p, s in states])


def is_script(program: Path) -> bool:
    with program.open("rb") as file:
        return file.read(2) == b"#!"


def _hash(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()


def _without_padded_paths(original: bytes) -> bytearray:
    """Installers such as conda write their prefix into programs, and pad the string with zeros.

    It may not be where the program is now, since most of these still work when they are moved.
    """
    data = bytearray(original)
    for padding in _PADDING.finditer(original):
        end = padding.start()
        last = original[original.rfind(b"\0", 0, end) + 1 : end]
        text = last[len(last.rstrip(_TEXT)) :]
        if b"/" in text:
            data[end - len(text) : end] = bytes(len(text))
    return data


def _replace(path: Path, make: Callable[[Path], object]) -> None:
    """Other builds share the directory, and must never see half of an entry."""
    path.parent.mkdir(parents=True, exist_ok=True)
    fresh = path.with_name(f".{uuid.uuid4().hex}")
    make(fresh)
    fresh.replace(path)


class Machine:
    def __init__(
        self, cache: Path, environment: Mapping[str, str], python: Path | None = None
    ) -> None:
        """`python` is the one that Pants runs on, if it runs here."""
        self.python = python
        self.cache = cache
        self.environment = dict(environment)

    def which(self, *names: str) -> Path | None:
        """The first of the names that is on `PATH`."""
        search_path = self.environment.get("PATH", "")
        found = (shutil.which(name, path=search_path) for name in names)
        return next((Path(path).absolute() for path in found if path), None)

    def ask(self, program: Path, *arguments: str) -> str:
        """What the program prints, or nothing if it fails."""
        try:
            done = subprocess.run(
                [program, *arguments],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                env={**self.environment, "LC_ALL": "C.UTF-8"},
                timeout=_TIMEOUT_SECONDS,
                check=True,
            )
        except (OSError, subprocess.SubprocessError):
            return ""
        return (done.stdout.strip() or done.stderr).strip()

    def ask_once(self, program: Path, *arguments: str) -> str:
        """A script is asked every time: it may be a shim that chooses among several programs."""
        if is_script(program):
            return self.ask(program, *arguments)
        key = f"{stamp([program])} {arguments}"
        return self._remember(key, lambda: self.ask(program, *arguments))

    def loaded_by(self, programs: Iterable[Path]) -> list[Path]:
        """The shared libraries that they load, but for the system's glibc."""
        ldd = self.which("ldd", "/usr/bin/ldd")
        binaries = [each for each in programs if each.is_file() and not is_script(each)]
        listed = "\n".join(self.ask(ldd, str(each)) for each in binaries) if ldd else ""
        found = re.findall(r"(?m)^\s*(\S+) => (/.*) \(0x", listed)
        return [Path(path).resolve() for name, path in found if not _GLIBC.match(name)]

    def fingerprint(self, files: Iterable[Path | str], prefix: Path) -> str:
        """A hash of the files' names and contents that does not depend on where they are."""
        inside = f"{prefix}/"
        named = {
            (path[len(inside) :] if path.startswith(inside) else os.path.basename(path), path)
            for path in map(str, files)
            if os.path.isfile(path) and os.access(path, os.R_OK)
        }
        present = sorted(named)

        def compute() -> str:
            digest = hashlib.sha256()
            for name, path in present:
                data = _without_padded_paths(Path(path).read_bytes())
                if len(prefix.parts) > 2:
                    data = data.replace(os.fsencode(prefix), b"")
                digest.update(os.fsencode(name) + hashlib.sha256(data).digest())
            return digest.hexdigest()

        return self._remember(f"{prefix} {stamp(path for _, path in present)}", compute)

    def link(self, name: str, target: Path) -> None:
        path = self.cache / name
        if not path.is_symlink() or path.readlink() != target:
            _replace(path, lambda fresh: fresh.symlink_to(target))

    def with_own_path(self, script: Path) -> Path:
        """A script calls other programs by name. A sandbox lacks them, or leads back to it."""
        search_path = self.environment.get("PATH", "").split(os.pathsep)
        absolute = os.pathsep.join(filter(os.path.isabs, search_path))
        text = (
            f'#!/bin/sh\nexport PATH={shlex.quote(absolute)}:"$PATH" CCACHE_DISABLE=1\n'
            f'exec {shlex.quote(str(script))} "$@"\n'
        )
        path = self.cache / "wrappers" / _hash(text)

        def write(fresh: Path) -> None:
            fresh.write_bytes(os.fsencode(text))
            fresh.chmod(0o755)

        if not os.access(path, os.X_OK) or path.read_bytes() != os.fsencode(text):
            _replace(path, write)
        return path

    def _remember(self, key: str, compute: Callable[[], str]) -> str:
        path = self.cache / "answers" / _hash(key)
        if path.exists():
            seal, _, value = path.read_text(encoding="utf-8", errors="replace").partition("\n")
            if seal == _hash(value):
                return value
        value = compute()
        if value:
            sealed = f"{_hash(value)}\n{value}"
            _replace(path, lambda fresh: fresh.write_text(sealed, encoding="utf-8"))
        return value
