"""A directory of jars named by their SHA-256, which outlives any one build."""

from __future__ import annotations

import hashlib
import os
import shutil
from pathlib import Path

from transpiler.maven.requirement import MavenError


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def verify(path: Path, name: str, locked: str, advice: str) -> None:
    if (found := sha256_of(path)) != locked:
        raise MavenError(
            f"{name} is not the jar that the lockfile pins.\n"
            f"  locked: {locked}\n  found:  {found}\n{advice}"
        )


class Store:
    def __init__(self, root: str | os.PathLike[str]) -> None:
        self._jars = Path(root, "sha256").absolute()
        self.coursier_cache = Path(root, "coursier").absolute()

    def find(self, sha256: str) -> Path | None:
        """A damaged copy counts as missing, and the next `add` replaces it."""
        path = self._jars / f"{sha256}.jar"
        return path if path.is_file() and sha256_of(path) == sha256 else None

    def add(self, file: Path) -> tuple[str, int]:
        """Returns the file's SHA-256 and size."""
        sha256 = sha256_of(file)
        if not self.find(sha256):
            self._jars.mkdir(parents=True, exist_ok=True)
            partial = self._jars / f".{os.urandom(8).hex()}.partial"
            shutil.copyfile(file, partial)
            partial.replace(self._jars / f"{sha256}.jar")
        return sha256, file.stat().st_size
