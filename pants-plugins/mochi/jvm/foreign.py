"""Has Pants' own JVM backends compile the code that Mochi calls."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from pants.engine.fs import EMPTY_DIGEST, Digest, MergeDigests
from pants.engine.target import CoarsenedTarget
from pants.jvm import compile as pants_compile
from pants.jvm.compile import (
    ClasspathEntry,
    ClasspathEntryRequestFactory,
    ClasspathEntryRequests,
)

from mochi import engine
from mochi.errors import MochiError
from mochi.jvm.repack import RepackRequest, is_zipped_by_pants, repack
from mochi.maven import calls
from mochi.maven.lockfile import LockfileRequest, find_lockfile
from mochi.maven.reach import is_foreign_source
from mochi.target_types import MochiFileField
from mochi.toolchains.rules import Tool, find_toolchain


@dataclass(frozen=True)
class ForeignRequest:
    components: tuple[CoarsenedTarget, ...]
    resolve: str


@dataclass(frozen=True)
class ForeignJars:
    """Those of the components, and of everything that they depend on."""

    digest: Digest
    jars: tuple[str, ...]


def refuse_mixed_cycle(component: CoarsenedTarget) -> None:
    members = component.members
    if any(map(is_foreign_source, members)) and any(t.has_field(MochiFileField) for t in members):
        raise MochiError(
            f"These targets depend on each other across languages:\n{component.bullet_list()}\n"
            "Each compiler needs the other's output first. Move what both sides use into a "
            "target of its own, or pass a function in one direction."
        )


async def _refuse_newer_classes(request: ForeignRequest, release: int) -> None:
    ours = (await find_toolchain(Tool.JDK)).version
    major = re.match(r"\d+", ours)
    if major and release > int(major[0]):
        names = ", ".join(map(str, request.components))
        raise MochiError(
            f"Pants compiled {names} for Java {release}, whose classes Mochi's JDK, {ours}, cannot "
            f"read. Set `[mochi-jdk].path` to a JDK {release}, or add these lines to pants.toml:"
            f'\n\n[javac]\nargs.add = ["--release={major[0]}"]\n'
        )


@engine.rule(desc="Compile the Java that Mochi calls")
async def compile_foreign(
    request: ForeignRequest, factory: ClasspathEntryRequestFactory
) -> ForeignJars:
    if not request.components:
        return ForeignJars(EMPTY_DIGEST, ())
    for component in request.components:
        refuse_mixed_cycle(component)
    lockfile = await find_lockfile(LockfileRequest(request.resolve))
    requests = (factory.for_targets(each, lockfile.key) for each in request.components)
    compiled = await calls.classpath_entries(ClasspathEntryRequests(requests))
    entries = compiled.if_all_succeeded()
    if entries is None:
        # Pants has already shown the compiler's own words.
        failed = ", ".join(each.description for each in compiled if not each.output)
        raise MochiError(f"Mochi code depends on {failed}, which does not compile.")
    closure = list(ClasspathEntry.closure(entries))
    repacked = await engine.concurrently(
        repack(RepackRequest(each.digest)) for each in closure if is_zipped_by_pants(each)
    )
    await _refuse_newer_classes(request, max((each.java_release for each in repacked), default=0))
    others = [each.digest for each in closure if not is_zipped_by_pants(each)]
    digest = await engine.merge(MergeDigests([*(each.digest for each in repacked), *others]))
    return ForeignJars(digest, tuple(dict.fromkeys(ClasspathEntry.args(closure))))


def rules() -> list[Any]:
    return [*engine.collect(globals()), *pants_compile.rules()]  # type: ignore[no-untyped-call]
