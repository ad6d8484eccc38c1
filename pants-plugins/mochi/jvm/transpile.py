"""Turns each library into Java, against its imports' interfaces, and a small one into a jar."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from pants.engine.fs import Digest, DigestSubset, PathGlobs
from pants.util.frozendict import FrozenDict

from mochi import engine
from mochi.compile.request import LibraryRequest, imports_of
from mochi.inference.graph import library_sources, runtimes_holding
from mochi.jvm.classpath import java_of
from mochi.jvm.runtime import RuntimeRequest, build_runtime
from mochi.steps import Step, failure_text, try_step
from mochi.subsystem import MochiSubsystem
from mochi.toolchains.tool import JAVAC


@dataclass(frozen=True)
class Bundle:
    """Java sources, in one file."""

    path: str
    digest: Digest


@dataclass(frozen=True)
class Surface:
    """What dependents see of a library. Most edits leave it equal, and so stop here."""

    interface: Digest
    # By library: its own, and those of the libraries that its interface mentions.
    stubs: FrozenDict[str, Bundle]


@dataclass(frozen=True)
class FallibleSurface:
    surface: Surface | None


@dataclass(frozen=True)
class Transpiled:
    """Without a surface, either it has a `failure` or one of the libraries below it has."""

    surface: Surface | None = None
    failure: str = ""
    java: Bundle | None = None
    # Present if the step has run javac too.
    jar: Digest | None = None
    # The types that it uses and no library owns, such as `Result<Item, string>`, if there are any.
    shared: Bundle | None = None
    # What its Java is compiled against.
    imported_stubs: tuple[Bundle, ...] = ()
    # The names of its `main` and `test` classes, or None for one that it lacks.
    classes: FrozenDict[str, str | None] = FrozenDict()
    # The formats that its code may read, whose parsers are no part of the runtime's jar.
    parsers: tuple[str, ...] = ()
    # The files of its Java that Java callers are meant to read.
    api: tuple[str, ...] = ()


@engine.rule(desc="Find what dependents see of a Mochi library")
async def find_surface(request: LibraryRequest) -> FallibleSurface:
    return FallibleSurface((await transpile(request)).surface)


@engine.rule(desc="Transpile a Mochi library")
async def transpile(request: LibraryRequest, mochi: MochiSubsystem) -> Transpiled:
    imports = await imports_of(request)
    found = await engine.concurrently(find_surface(each) for each in imports)
    surfaces = [each.surface for each in found if each.surface]
    if len(surfaces) < len(imports):
        return Transpiled()
    library = request.library
    sources = await library_sources([library])
    host = await java_of(request)
    runtime = await build_runtime(RuntimeRequest())
    imported = {name: stubs for each in surfaces for name, stubs in each.stubs.items()}
    imported_stubs = tuple(imported[name] for name in sorted(imported))
    kinds = ("interface", "stubs", "java", "shared", "jar")
    outputs = {kind: request.file(kind) for kind in kinds}
    step = Step(
        "transpile",
        {
            **request.to_json(imports, host),
            **outputs,
            "base_package": request.options.base_package,
            "imported_stubs": [each.path for each in imported_stubs],
            "javac": runtime.javac_settings(host.settings["classpath"], mochi),
        },
        f"Compile {library.name}",
        inputs=[
            *(sources, *host.inputs),
            *(each.interface for each in surfaces),
            *(each.digest for each in imported_stubs),
        ],
        mounts=runtime.mounts,
        output_files=list(outputs.values()),
        tools=[JAVAC],
        is_frequent=True,
        runtimes=runtimes_holding([library]),
    )
    result = await try_step(step)
    if result.exit_code != 0:
        return Transpiled(failure=failure_text(step, result))
    interface, own_stubs, java, shared, jar = await engine.concurrently(
        engine.subset(DigestSubset(result.output_digest, PathGlobs([path])))
        for path in outputs.values()
    )
    said = json.loads(result.stdout)
    passed_on = {name: imported[name] for name in said["mentions"]}
    return Transpiled(
        Surface(
            interface, FrozenDict({**passed_on, library.name: Bundle(outputs["stubs"], own_stubs)})
        ),
        java=Bundle(outputs["java"], java),
        jar=jar if said["compiled"] else None,
        shared=Bundle(outputs["shared"], shared) if said["shares"] else None,
        imported_stubs=imported_stubs,
        classes=FrozenDict(said["classes"]),
        parsers=tuple(said["parsers"]),
        api=tuple(said["api"]),
    )


def rules() -> list[Any]:
    return engine.collect(globals())
