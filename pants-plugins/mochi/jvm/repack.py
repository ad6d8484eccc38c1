"""Rewrites the jars that Pants zips, so that they give the same cache keys on every machine.

Their entries carry the umask, the file system's order and the local zlib's output. A process could
not do this job: its own key would hold all three.
"""

from __future__ import annotations

import io
import zipfile
from dataclasses import dataclass
from typing import Any

from pants.engine.fs import CreateDigest, Digest, DigestSubset, FileContent, MergeDigests, PathGlobs
from pants.jvm.compile import ClasspathEntry

from mochi import engine

_ZIPPED_BY_PANTS = (".javac.jar", ".kotlin.jar", ".resources.jar", ".scalac.jar")
# A class file's major version is this much above its release of Java.
_JAVA_0 = 44


def is_zipped_by_pants(entry: ClasspathEntry) -> bool:
    return any(name.endswith(_ZIPPED_BY_PANTS) for name in entry.filenames)


@dataclass(frozen=True)
class RepackRequest:
    jars: Digest


@dataclass(frozen=True)
class RepackedJars:
    digest: Digest
    # The oldest release of Java that can read all of their classes.
    java_release: int


def _java_release(jar: bytes) -> int:
    with zipfile.ZipFile(io.BytesIO(jar)) as archive:
        headers = (archive.read(name)[:8] for name in archive.namelist() if name.endswith(".class"))
        return max((int.from_bytes(each[6:], "big") - _JAVA_0 for each in headers), default=0)


def _repacked(jar: bytes) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(jar)) as old, zipfile.ZipFile(output, "w") as new:
        for name in sorted(old.namelist()):
            new.writestr(zipfile.ZipInfo(name), old.read(name))
    return output.getvalue()


@engine.rule(desc="Repack the Java that Mochi calls")
async def repack(request: RepackRequest) -> RepackedJars:
    """An entry also holds, unchanged, the jars of the types that its Java extends or returns."""
    zipped = [f"*{ending}" for ending in _ZIPPED_BY_PANTS]
    own, exported = await engine.concurrently(
        engine.subset(DigestSubset(request.jars, PathGlobs(globs)))
        for globs in (zipped, ["*", *(f"!{each}" for each in zipped)])
    )
    jars = await engine.contents(own)
    files = (FileContent(jar.path, _repacked(jar.content)) for jar in jars)
    compiled = (jar.content for jar in jars if not jar.path.endswith(".resources.jar"))
    release = max(map(_java_release, compiled), default=0)
    repacked = await engine.create(CreateDigest(files))
    return RepackedJars(await engine.merge(MergeDigests([repacked, exported])), release)


def rules() -> list[Any]:
    return engine.collect(globals())
