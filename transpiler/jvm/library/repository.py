"""Lays an artifact out as a Maven repository has it."""

from __future__ import annotations

import hashlib
import subprocess
from collections.abc import Mapping, Sequence
from os import pathsep
from tempfile import TemporaryDirectory

from transpiler import VERSION
from transpiler.driver.errors import BuildError
from transpiler.driver.files import list_tree, read_bytes, write_tree
from transpiler.jvm.library.archives import zipped
from transpiler.jvm.library.pom import render_versions
from transpiler.jvm.toolchain.javac.session import ENVIRONMENT, JVM_OPTIONS
from transpiler.jvm.toolchain.jdk import find_jdk
from transpiler.maven.requirement import Coordinate

METADATA = "maven-metadata.xml"
RUNTIME_GROUP = "dev.mochi"
CHECKSUMS = ("md5", "sha1", "sha256", "sha512")


def runtime_coordinate(parser: str = "") -> Coordinate:
    return Coordinate(RUNTIME_GROUP, f"mochi-runtime-{parser}".rstrip("-"), VERSION)


def jar_attributes(own: Coordinate) -> dict[str, str]:
    return {"Implementation-Title": own.module, "Implementation-Version": own.version}


def artifact_files(
    own: Coordinate,
    pom: bytes,
    classes: Mapping[str, bytes],
    sources: Mapping[str, bytes],
    pages: Mapping[str, bytes],
) -> dict[str, bytes]:
    return with_checksums(
        {
            own.path("pom"): pom,
            own.path("jar"): zipped(classes),
            own._replace(classifier="sources").path("jar"): zipped(sources),
            own._replace(classifier="javadoc").path("jar"): zipped(pages),
            f"{own.module_path}/{METADATA}": render_versions(own, [own.version]),
        }
    )


def with_checksums(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Each file comes after its own, so that no reader of an upload finds one without them."""
    whole = {}
    for path, data in files.items():
        for kind in CHECKSUMS:
            checksum = hashlib.new(kind, data, usedforsecurity=False).hexdigest()
            whole[f"{path}.{kind}"] = checksum.encode()
        whole[path] = data
    return whole


def javadoc(title: str, sources: Mapping[str, str], class_path: Sequence[str]) -> dict[str, bytes]:
    if not sources:
        return {"README": b"This artifact has no classes for Java code to call.\n"}
    with TemporaryDirectory() as scratch:
        write_tree(f"{scratch}/in", sources)
        write_tree(scratch, {"files": "".join(f'"{scratch}/in/{p}"\n' for p in sorted(sources))})
        command = [
            *(find_jdk().tool("javadoc"), "-locale", "en", *(f"-J{o}" for o in JVM_OPTIONS)),
            *("-quiet", "-notimestamp", "-nohelp", "-public", "-Xdoclint:none"),
            *("--legal-notices", "none", "-windowtitle", title, "-encoding", "UTF-8"),
            *("-cp", pathsep.join(class_path), "-d", f"{scratch}/out", f"@{scratch}/files"),
        ]
        done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, check=False)
        if done.returncode:
            raise BuildError(f"javadoc failed:\n{done.stderr.decode(errors='replace')}")
        return {name: read_bytes(f"{scratch}/out/{name}") for name in list_tree(f"{scratch}/out")}
