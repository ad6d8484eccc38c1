"""Turns each library into PHP, and puts a program's together."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pants.engine.addresses import Address
from pants.engine.fs import MergeDigests
from pants.jvm.subsystems import JvmSubsystem

from mochi import engine
from mochi.back_end import Files
from mochi.compile.forms import libraries_with_forms
from mochi.compile.stamp import StampRequest, find_stamp
from mochi.compile.standard_library import standard_library_mount
from mochi.compile.transpile import Translation, TranspileRequest, transpile_library
from mochi.inference.program import target_at
from mochi.php.target_types import PHP, NamespaceField, PackageField, VersionField
from mochi.steps import Step, run_step
from mochi.subsystem import MochiSubsystem

_SOURCES = "__php"
PRODUCT = "__product"
_TRANSLATION = Translation("php_transpile", "PHP", _SOURCES, compiles_c=True)


@dataclass(frozen=True)
class PhpProductRequest:
    """For a target of PHP's, or for the tests of any file."""

    address: Address
    # phar, source, composer, frankenphp or roadrunner.
    format: str
    tests: bool = False


@engine.rule(desc="Put a program's PHP together")
async def build_php(request: PhpProductRequest, mochi: MochiSubsystem, jvm: JvmSubsystem) -> Files:
    """The file or the directory `PRODUCT`."""
    target = await target_at(request.address)
    # A program and its tests start from code that is the same as an imported library's.
    libraries = await engine.concurrently(
        transpile_library(TranspileRequest(library, _TRANSLATION, form * (form == "library")))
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
            "entry": libraries[-1].report["entry"],
            "extensions": sorted({name for it in libraries for name in it.report["extensions"]}),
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
