"""Compiles what a library target is made of."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass
from typing import Any, NamedTuple

from pants.engine.addresses import Address
from pants.engine.fs import Digest, MergeDigests
from pants.jvm.subsystems import JvmSubsystem

from mochi import engine
from mochi.compile.request import LibraryRequest, library_requests
from mochi.errors import MochiError
from mochi.inference.program import (
    find_programs,
    target_at,
)
from mochi.jvm.classpath import ClasspathItem, ClasspathRequest, find_classpath
from mochi.jvm.javac import compile_libraries
from mochi.jvm.runtime import Runtime, runtime_with
from mochi.jvm.third_party import ParsersRequest, find_parsers
from mochi.jvm.transpile import Transpiled, transpile
from mochi.subsystem import MochiSubsystem


@dataclass(frozen=True)
class ContentsRequest:
    address: Address


class Member(NamedTuple):
    request: LibraryRequest
    transpiled: Transpiled
    jar: str
    # Whether the target names it. The others are only imported.
    is_named: bool


@dataclass(frozen=True)
class Contents:
    # Of all the jars and directories below, and of the runtime.
    digest: Digest
    members: tuple[Member, ...]
    shared_types: tuple[str, ...]
    # Resources, the repository's own Java, and third parties' jars.
    others: tuple[ClasspathItem, ...]
    runtime: Runtime
    parsers: tuple[str, ...]


@engine.rule(desc="Compile the contents of a JVM library")
async def compile_contents(
    request: ContentsRequest, mochi: MochiSubsystem, jvm: JvmSubsystem
) -> Contents:
    target = await target_at(request.address)
    programs = await find_programs(target)
    # The files of one library each give it.
    groups = {p.entry.name: library_requests(p, mochi, jvm, target=target) for p in programs}
    requests = list({r.library.name: r for each in groups.values() for r in each}.values())
    compiled, shared = await compile_libraries(requests, list(groups.values()))
    if failures := [each.failure for each in (*compiled, *shared) if each.failure]:
        raise MochiError.in_sources(target.address, failures)
    transpiled = await engine.concurrently(transpile(each) for each in requests)
    parsers = (await find_parsers(ParsersRequest(target.address))).names
    runtime = await runtime_with(parsers)
    resolve = requests[0].options.resolve
    classpath = await find_classpath(ClasspathRequest((target.address,), resolve))
    digests = [*(each.digest for each in (*compiled, *shared)), classpath.digest, runtime.digest]
    return Contents(
        await engine.merge(MergeDigests(digests)),
        tuple(
            Member(each, java, result.jar, each.library.name in groups)
            for each, java, result in zip(requests, transpiled, compiled)
        ),
        tuple(each.jar for each in shared),
        # Java that calls Mochi in turn brings the runtime with it.
        tuple(e for e in classpath.entries if posixpath.basename(e.path) not in runtime.jars),
        runtime,
        parsers,
    )


def rules() -> list[Any]:
    return engine.collect(globals())
