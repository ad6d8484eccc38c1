"""The conda-forge packages of each toolchain, by SHA-256. The launcher reads these too."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import NamedTuple

DIRECTORY = Path(__file__).with_name("pins")
# From Pants' name for a platform to conda's.
PLATFORMS = {
    "linux_x86_64": "linux-64",
    "linux_arm64": "linux-aarch64",
    "macos_x86_64": "osx-64",
    "macos_arm64": "osx-arm64",
}


class Package(NamedTuple):
    sha256: str
    # In the channel: `PLATFORM/NAME-VERSION-BUILD.conda`.
    path: str

    @property
    def parts(self) -> list[str]:
        """Its name, version and build."""
        stem = self.path.partition("/")[2].removesuffix(".conda").removesuffix(".tar.bz2")
        return stem.rsplit("-", 2)


@cache
def read(file: Path) -> tuple[Package, ...]:
    """Nothing if the file is absent, or has only its `# wants:` line."""
    lines = file.read_text(encoding="utf-8").splitlines() if file.exists() else []
    return tuple(Package(*line.split()) for line in lines if not line.startswith("#"))
