"""The step that unpacks Coursier: a program, gzipped or not, or an archive that holds one."""

from __future__ import annotations

import gzip
import shutil
import tarfile
from pathlib import Path
from typing import Any


def run(request: dict[str, Any]) -> None:
    archive, output = Path(request["archive"]), Path(request["output"])
    output.mkdir()
    if tarfile.is_tarfile(archive):
        with tarfile.open(archive) as members:
            # Its pinned SHA-256 vouches for them.
            members.extraction_filter = lambda member, _: member
            members.extractall(output)
    elif archive.suffix == ".zip":
        shutil.unpack_archive(archive, output)
    elif archive.suffix == ".gz":
        (output / archive.stem).write_bytes(gzip.decompress(archive.read_bytes()))
    else:
        shutil.copyfile(archive, output / archive.name)
    for path in output.iterdir():
        path.chmod(0o755)
