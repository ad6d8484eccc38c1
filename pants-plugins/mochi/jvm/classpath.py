"""What Mochi code needs on the JVM apart from other Mochi code."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

from pants.core.target_types import ResourceSourceField
from pants.core.util_rules import stripped_source_files
from pants.core.util_rules.source_files import SourceFilesRequest
from pants.engine.addresses import Address
from pants.engine.fs import EMPTY_DIGEST, AddPrefix, Digest, MergeDigests

from mochi import engine
from mochi.back_end import HostRequest, StepPart
from mochi.compile.request import LibraryRequest
from mochi.jvm.foreign import ForeignRequest, compile_foreign
from mochi.maven.fetch import FetchRequest, fetch_jars
from mochi.maven.lockfile import PinsRequest, find_pins
from mochi.maven.reach import ReachRequest, find_reach
from mochi.toolchains.tool import JAVAC

_FOREIGN = "__foreign"
_LOCKED = "__locked"
_RESOURCES = "__resources"


class ClasspathItem(NamedTuple):
    """A jar or a directory, with the fields that the `jar` step takes."""

    path: str
    origin: str
    pinned: bool = False


@dataclass(frozen=True)
class ClasspathRequest:
    addresses: tuple[Address, ...]
    resolve: str
    # Compiling does without them, so that an edit to one recompiles nothing.
    resources: bool = True


@dataclass(frozen=True)
class Classpath:
    digest: Digest
    entries: tuple[ClasspathItem, ...]

    @property
    def paths(self) -> list[str]:
        return [entry.path for entry in self.entries]


NO_CLASSPATH = Classpath(EMPTY_DIGEST, ())


@engine.rule(desc="Find the class path of Mochi code")
async def find_classpath(request: ClasspathRequest) -> Classpath:
    """The repository's own files come first, so that they win over a third party's."""
    reach = await find_reach(ReachRequest(request.addresses))
    pins = await find_pins(PinsRequest(request.resolve, reach.requirements))
    locked, foreign = await engine.concurrently(
        fetch_jars(FetchRequest(pins.jars)),
        compile_foreign(ForeignRequest(reach.foreign, request.resolve)),
    )
    parts = {_LOCKED: locked.digest, _FOREIGN: foreign.digest}
    entries = []
    if request.resources and reach.resources:
        resources = await engine.stripped_sources(
            SourceFilesRequest(
                reach.resources, for_sources_types=[ResourceSourceField], enable_codegen=True
            )
        )
        parts[_RESOURCES] = resources.snapshot.digest
        entries.append(ClasspathItem(_RESOURCES, "the program's resources"))
    pinned = {pin.file_name for pin in pins.jars}
    entries += (ClasspathItem(f"{_FOREIGN}/{n}", n) for n in foreign.jars if n not in pinned)
    entries += (ClasspathItem(f"{_LOCKED}/{p.file_name}", str(p), pinned=True) for p in pins.jars)
    if not entries:
        return NO_CLASSPATH
    placed = await engine.concurrently(
        engine.add_prefix(AddPrefix(digest, directory)) for directory, digest in parts.items()
    )
    return Classpath(await engine.merge(MergeDigests(placed)), tuple(entries))


class JavaHostRequest(HostRequest):
    pass


@engine.rule(desc="Find the Java that a Mochi library calls")
async def find_java(request: JavaHostRequest) -> StepPart:
    found = await find_classpath(ClasspathRequest(request.owners, request.resolve, resources=False))
    # The checker reads the JDK's classes too.
    return StepPart({"classpath": found.paths}, (found.digest,), (JAVAC,))


async def java_of(request: LibraryRequest) -> StepPart:
    if not request.library.uses_java:
        return StepPart({"classpath": ()})
    return await find_java(JavaHostRequest(request.library.owners, request.options.resolve))


def rules() -> list[Any]:
    return [*engine.collect(globals()), *stripped_source_files.rules()]  # type: ignore[no-untyped-call]
