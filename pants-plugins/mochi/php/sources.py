"""Turns each library into PHP, and puts a program's together."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from pants.engine.addresses import Address
from pants.engine.fs import Digest, DigestSubset, MergeDigests, PathGlobs
from pants.jvm.subsystems import JvmSubsystem

from mochi import engine
from mochi.back_end import Files, StepPart
from mochi.compile.forms import libraries_with_forms
from mochi.compile.request import LibraryRequest, imports_of
from mochi.compile.stamp import StampRequest, find_stamp
from mochi.compile.standard_library import standard_library_mount
from mochi.inference.graph import c_sources, library_sources, runtimes_holding
from mochi.inference.program import target_at
from mochi.php.target_types import PHP, NamespaceField, PackageField, VersionField
from mochi.steps import Step, run_step
from mochi.subsystem import MochiSubsystem
from mochi.toolchains.tool import Tool

_SOURCES = "__php"
PRODUCT = "__product"


@dataclass(frozen=True)
class PhpLibraryRequest:
    library: LibraryRequest
    # Whether PHP is to call it.
    has_api: bool = False


@dataclass(frozen=True)
class PhpSurface:
    """What dependents see of a library. Most edits leave it equal, and so stop here."""

    digest: Digest


@dataclass(frozen=True)
class PhpLibrary:
    surface: PhpSurface
    sources: Digest
    extensions: tuple[str, ...]
    # Its name, and its first file.
    entry: tuple[str, ...]


@dataclass(frozen=True)
class PhpProductRequest:
    """For a target of PHP's, or for the tests of any file."""

    address: Address
    # phar, source, composer, frankenphp or roadrunner.
    format: str
    tests: bool = False


@engine.rule(desc="Find what dependents see of a Mochi library on PHP")
async def find_php_surface(request: PhpLibraryRequest) -> PhpSurface:
    return (await transpile_to_php(request)).surface


@engine.rule(desc="Transpile a Mochi library to PHP")
async def transpile_to_php(request: PhpLibraryRequest) -> PhpLibrary:
    own, library = request.library, request.library.library
    imports = await imports_of(own)
    surfaces = await engine.concurrently(find_php_surface(PhpLibraryRequest(it)) for it in imports)
    foreign = await c_sources([library])
    seen = [own.file("interface"), own.file("notes")]
    step = Step(
        "php_transpile",
        {
            **own.to_json(imports, StepPart()),
            "has_api": request.has_api,
            "imported_notes": [each.file("notes") for each in imports],
            "notes": own.file("notes"),
            "output": _SOURCES,
        },
        f"Transpile {library.name} to PHP",
        inputs=[await library_sources([library]), foreign, *(each.digest for each in surfaces)],
        output_files=seen,
        output_directories=[_SOURCES],
        tools=[Tool.CC] if (await engine.snapshot(foreign)).files else [],
        runtimes=runtimes_holding([library]),
        is_frequent=True,
    )
    output = await run_step(step)
    surface, sources = await engine.concurrently(
        engine.subset(DigestSubset(output.digest, PathGlobs(globs)))
        for globs in (seen, [f"{_SOURCES}/**"])
    )
    said = json.loads(output.stdout)
    return PhpLibrary(PhpSurface(surface), sources, tuple(said["extensions"]), tuple(said["entry"]))


@engine.rule(desc="Put a program's PHP together")
async def build_php(request: PhpProductRequest, mochi: MochiSubsystem, jvm: JvmSubsystem) -> Files:
    """The file or the directory `PRODUCT`."""
    target = await target_at(request.address)
    libraries = await engine.concurrently(
        transpile_to_php(PhpLibraryRequest(library, form == "library"))
        for library, form in await libraries_with_forms(target, request.tests, PHP, mochi, jvm)
    )
    stamp = await find_stamp(StampRequest(request.address, request.tests))
    fields = {"name": PackageField, "version": VersionField, "namespace": NamespaceField}
    step = Step(
        "php_package",
        {
            "format": request.format,
            "tests": request.tests,
            "package": {name: target.get(field).value for name, field in fields.items()}
            if target.has_field(PackageField)
            else None,
            "build_version": stamp.version,
            "entry": libraries[-1].entry,
            "extensions": sorted({name for each in libraries for name in each.extensions}),
            "sources": _SOURCES,
            "output": PRODUCT,
        },
        f"Assemble the PHP of {request.address}",
        inputs=[await engine.merge(MergeDigests(each.sources for each in libraries))],
        output_files=[PRODUCT] * (request.format == "phar"),
        output_directories=[PRODUCT] * (request.format != "phar"),
        runtimes=[PHP],
        mounts=await standard_library_mount(PHP),
    )
    return Files((await run_step(step)).digest)


def rules() -> list[Any]:
    return engine.collect(globals())
