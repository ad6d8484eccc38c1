"""Transpiles one library, for a back end whose libraries need only their imports' notes."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from pants.engine.fs import Digest, DigestSubset, PathGlobs
from pants.util.frozendict import FrozenDict

from mochi import engine
from mochi.back_end import StepPart
from mochi.compile.request import LibraryRequest, imports_of
from mochi.inference.graph import c_sources, library_sources, runtimes_holding
from mochi.steps import Step, frozen, run_step
from mochi.toolchains.tool import Tool


@dataclass(frozen=True)
class Translation:
    """What is the same for all the libraries of a program."""

    step: str
    language: str
    # The sources are written under this.
    directory: str
    settings: FrozenDict[str, str] = FrozenDict()
    # Whether the step itself compiles the `.c` files beside the Mochi ones.
    compiles_c: bool = False


@dataclass(frozen=True)
class TranspileRequest:
    library: LibraryRequest
    translation: Translation
    # main, test, library for one that the other language calls, or empty.
    form: str = ""


@dataclass(frozen=True)
class Surface:
    """What dependents see of a library. Most edits leave it equal, and so stop here."""

    digest: Digest


@dataclass(frozen=True)
class Transpiled:
    surface: Surface
    sources: Digest
    # What the step printed, as JSON.
    report: FrozenDict[str, Any]


@engine.rule(desc="Find what dependents see of a Mochi library")
async def find_library_surface(request: TranspileRequest) -> Surface:
    return (await transpile_library(request)).surface


@engine.rule(desc="Transpile a Mochi library")
async def transpile_library(request: TranspileRequest) -> Transpiled:
    own, library, translation = request.library, request.library.library, request.translation
    imports = await imports_of(own)
    surfaces = await engine.concurrently(
        find_library_surface(TranspileRequest(each, translation)) for each in imports
    )
    foreign = await c_sources([library])
    needs_compiler = translation.compiles_c and (await engine.snapshot(foreign)).files
    seen = [own.file("interface"), own.file("notes")]
    step = Step(
        translation.step,
        {
            **own.to_json(imports, StepPart()),
            **translation.settings,
            "form": request.form,
            "imported_notes": [each.file("notes") for each in imports],
            "notes": own.file("notes"),
            "output": translation.directory,
        },
        f"Transpile {library.name} to {translation.language}",
        inputs=[await library_sources([library]), foreign, *(each.digest for each in surfaces)],
        output_files=seen,
        output_directories=[translation.directory],
        tools=[Tool.CC] if needs_compiler else [],
        runtimes=runtimes_holding([library]),
        is_frequent=True,
    )
    output = await run_step(step)
    surface, sources = await engine.concurrently(
        engine.subset(DigestSubset(output.digest, PathGlobs(globs)))
        for globs in (seen, [f"{translation.directory}/**"])
    )
    return Transpiled(Surface(surface), sources, frozen(json.loads(output.stdout)))


def rules() -> list[Any]:
    return engine.collect(globals())
