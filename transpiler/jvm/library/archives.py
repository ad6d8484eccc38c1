"""Jars and other zips, as maps from names to bytes."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from io import BytesIO
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from transpiler.jvm.jar.entries import BytesEntry
from transpiler.jvm.jar.inputs import JarInput
from transpiler.jvm.jar.manifest import MANIFEST
from transpiler.jvm.jar.merge import write_jar
from transpiler.jvm.jar.zip_writer import write_zip


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Readers of a jar's stream look for the manifest among its first entries."""
    names = sorted(files, key=lambda name: (not MANIFEST.startswith(name), name))
    output = BytesIO()
    write_zip(output, ((name, BytesEntry("", files[name])) for name in names))
    return output.getvalue()


def unzipped(path: str) -> dict[str, bytes]:
    with ZipFile(path) as jar:
        return {name: jar.read(name) for name in jar.namelist()}


def merged(inputs: Sequence[JarInput], manifest: Mapping[str, str]) -> dict[str, bytes]:
    """By the rules for a program's jar."""
    with TemporaryDirectory() as scratch:
        write_jar(path := os.path.join(scratch, "merged.jar"), inputs, manifest=manifest)
        return unzipped(path)
