"""Looks inside archives, and says how two versions of a file differ."""

from __future__ import annotations

import hashlib
import io
import subprocess
import tarfile
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

_ATTRIBUTES = {
    "CRC": "contents",
    "date_time": "time",
    "external_attr": "permissions",
    "compress_type": "compression",
    "extra": "extra field",
}
# What Pants' own packages end in. One may hold another.
_ARCHIVES = (".jar", ".pex", ".tar", ".tar.bz2", ".tar.gz", ".tar.xz", ".war", ".zip")
_MOST_NESTED = 4
_DIFFOSCOPE_SECONDS = 120
_DIFFOSCOPE_BYTES = 8000


def _zip_entries(data: bytes) -> dict[str, zipfile.ZipInfo]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return {entry.filename: entry for entry in archive.infolist()}
    except zipfile.BadZipFile:
        return {}


def _unpacked(data: bytes) -> Iterator[tuple[str, bytes]]:
    # First, since a plain tar whose last member is a jar also looks like a zip.
    if tarfile.is_tarfile(io.BytesIO(data)):
        with tarfile.open(fileobj=io.BytesIO(data)) as tar:
            for member in tar:
                if member.isfile() and (file := tar.extractfile(member)):
                    yield member.name, file.read()
                elif member.linkname:
                    yield member.name, f"link to {member.linkname}".encode()
    elif entries := _zip_entries(data):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # A PEX starts with the line that runs it.
            if start := data[: min(each.header_offset for each in entries.values())]:
                yield "", start
            yield from ((name, archive.read(name)) for name in entries if not name.endswith("/"))


def members(path: str, data: bytes, depth: int = _MOST_NESTED) -> dict[str, str]:
    """The SHA-256 of each file in a zip or a tar, by `path!member`. Empty for any other file."""
    found: dict[str, str] = {}
    for name, content in _unpacked(data) if depth else ():
        inner = f"{path}!{name}"
        nested = members(inner, content, depth - 1) if name.endswith(_ARCHIVES) else {}
        found.update(nested or {inner: hashlib.sha256(content).hexdigest()})
    return found


def only_in(name: str, first: Mapping[str, object]) -> str:
    return f"{name}: only in the {'first' if name in first else 'second'} build"


def differences(first: bytes, second: bytes) -> list[str]:
    """A line for each entry of an archive that differs, or else one about the bytes."""
    ours, theirs = _zip_entries(first), _zip_entries(second)
    lines = []
    for name in sorted({*ours, *theirs}):
        if name not in ours or name not in theirs:
            lines.append(only_in(name, ours))
        elif aspects := [
            aspect
            for attribute, aspect in _ATTRIBUTES.items()
            if getattr(ours[name], attribute) != getattr(theirs[name], attribute)
        ]:
            lines.append(f"{name}: {', '.join(aspects)}")
    if lines:
        return lines
    if list(ours) != list(theirs):
        return ["the same entries, in another order"]
    if first == second:
        return ["the same bytes, but only one is executable"]
    unequal = (index for index, (one, other) in enumerate(zip(first, second)) if one != other)
    start = next(unequal, min(len(first), len(second)))
    return [f"{len(first)} and {len(second)} bytes, which differ from byte {start} on"]


def diffoscope_report(
    program: Path, environment: Mapping[str, str], name: str, first: bytes, second: bytes
) -> str:
    with TemporaryDirectory() as scratch:
        paths = [Path(build, Path(name).name) for build in ("first", "second")]
        for path, data in zip(paths, (first, second)):
            Path(scratch, path.parent).mkdir()
            Path(scratch, path).write_bytes(data)
        limits = [f"--max-text-report-size={_DIFFOSCOPE_BYTES}", "--exclude-directory-metadata=yes"]
        # A changed entry moves every later one, whose offsets would fill the report.
        limits.append("--exclude-command=^zipdetails")
        try:
            done = subprocess.run(
                [program, "--no-progress", "--text-color=never", *limits, *paths],
                cwd=scratch,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_DIFFOSCOPE_SECONDS,
                check=False,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            return f"It did not finish: {error}"
    return (done.stdout or done.stderr).rstrip()
