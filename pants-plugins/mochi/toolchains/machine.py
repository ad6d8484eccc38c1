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
_TEXT = string.printable.encode()


def stamp(paths: Iterable[Path | str]) -> str:
    """Changes whenever one of the files does, even if its modification time is put back."""
    states = [(path, os.stat(path)) for path in paths]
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
    def __init__(self, cache: Path, environment: Mapping[str, str]) -> None:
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
        return (done.stdout or done.stderr).strip()

    def ask_once(self, program: Path, *arguments: str) -> str:
        """A script is asked every time: it may be a shim that chooses among several programs."""
        if is_script(program):
            return self.ask(program, *arguments)
        key = f"{stamp([program])} {arguments}"
        return self._remember(key, lambda: self.ask(program, *arguments))

    def fingerprint(self, files: Iterable[Path], prefix: Path) -> str:
        """A hash of the files' names and contents that does not depend on where they are."""
        present = sorted({path for path in files if path.is_file()}, key=lambda p: (p.name, p))

        def compute() -> str:
            digest = hashlib.sha256()
            for path in present:
                data = _without_padded_paths(path.read_bytes())
                if len(prefix.parts) > 2:
                    data = data.replace(os.fsencode(prefix), b"")
                digest.update(os.fsencode(path.name) + hashlib.sha256(data).digest())
            return digest.hexdigest()

        return self._remember(f"{prefix} {stamp(present)}", compute)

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
