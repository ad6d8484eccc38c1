"""Builds an extension: as sources for the repository's Python code, and as a wheel."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from pants.backend.python.target_types import PythonSourceField
from pants.core.goals.package import (
    BuiltPackage,
    BuiltPackageArtifact,
    OutputPathField,
    PackageFieldSet,
)
from pants.engine.fs import AddPrefix, Digest, DigestSubset, MergeDigests, PathGlobs, RemovePrefix
from pants.engine.target import DescriptionField, GeneratedSources, GenerateSourcesRequest, Target
from pants.engine.unions import UnionRule
from pants.source.source_root import SourceRootRequest

from mochi import engine
from mochi.digests import renamed
from mochi.errors import MochiError
from mochi.inference.program import target_at
from mochi.rust.crate import CrateRequest, generate_crate
from mochi.rust.executable import ExecutableRequest, build_executable
from mochi.rust.extension_target import ExtensionSourceField, ModuleField, WheelVersionField
from mochi.steps import Step, run_step
from mochi.supply_chain.sbom import SbomRequest, with_sbom
from mochi.toolchains.tool import Tool

# Where the crate has the Python files.
_PYTHON = "python"
_FILES = "files"
_WHEEL = "wheel"


class ExtensionSourcesRequest(GenerateSourcesRequest):
    input = ExtensionSourceField
    output = PythonSourceField
    # The crate is exported instead, and has them.
    exportable = False


@dataclass(frozen=True)
class WheelFieldSet(PackageFieldSet):
    required_fields = (ModuleField,)

    output_path: OutputPathField
    environment: engine.EnvironmentField


async def _installed(target: Target, directory: str) -> Digest:
    """Its files, as if `directory` were `site-packages`."""
    crate = await generate_crate(CrateRequest(target.address))
    native = await build_executable(ExecutableRequest(target.address))
    python = await engine.subset(DigestSubset(crate.digest, PathGlobs([f"{_PYTHON}/**"])))
    package = str(target[ModuleField].value).replace(".", "/")
    parts = (
        await engine.remove_prefix(RemovePrefix(python, _PYTHON)),
        await renamed(native.digest, f"{package}/_native.abi3.so"),
    )
    return await engine.add_prefix(AddPrefix(await engine.merge(MergeDigests(parts)), directory))


@engine.rule(desc="Build a Python extension")
async def generate_sources(request: ExtensionSourcesRequest) -> GeneratedSources:
    target = request.protocol_target
    found = await engine.source_root(SourceRootRequest(PurePath(target.address.spec_path)))
    if not found.source_root:
        raise MochiError(
            f"Python code imports {target.address}, which is under no source root. Move it, "
            "or add its directory to `[source].root_patterns`."
        )
    root = "" if found.source_root.path == "." else found.source_root.path
    return GeneratedSources(await engine.snapshot(await _installed(target, root)))


@engine.rule(desc="Package a Python extension")
async def package_wheel(fields: WheelFieldSet) -> BuiltPackage:
    target = await target_at(fields.address)
    step = Step(
        "python_wheel",
        {
            "module": target[ModuleField].value,
            "version": target[WheelVersionField].value,
            "description": target[DescriptionField].value,
            "files": _FILES,
            "output": _WHEEL,
        },
        f"Pack the wheel of {target.address}",
        inputs=[await _installed(target, _FILES)],
        output_directories=[_WHEEL],
    )
    output = await run_step(step)
    directory = fields.output_path.value_or_default(file_ending=None)
    path = f"{directory}/{output.stdout.decode().strip()}"
    built = BuiltPackage(await renamed(output.digest, path), (BuiltPackageArtifact(path),))
    return await with_sbom(SbomRequest(built, target.address, (Tool.RUST,)))


def rules() -> list[Any]:
    return [
        *engine.collect(globals()),
        UnionRule(GenerateSourcesRequest, ExtensionSourcesRequest),
        UnionRule(PackageFieldSet, WheelFieldSet),
    ]
