"""`package` and `run` for `mochi_native_image`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pants.core.goals.package import (
    BuiltPackage,
    BuiltPackageArtifact,
    OutputPathField,
    PackageFieldSet,
)
from pants.core.goals.run import RunFieldSet, RunInSandboxBehavior, RunRequest
from pants.engine.addresses import Address, Addresses, UnparsedAddressInputs
from pants.engine.fs import Digest, GlobExpansionConjunction, GlobMatchErrorBehavior, PathGlobs
from pants.engine.process import ProcessCacheScope
from pants.engine.target import InferDependenciesRequest, InferredDependencies
from pants.engine.unions import UnionRule
from pants.util.logging import LogLevel

from mochi import engine
from mochi.digests import renamed
from mochi.errors import MochiError
from mochi.inference.program import target_at
from mochi.jvm.jar import JarRequest, build_jar
from mochi.jvm.native import target_types as fields
from mochi.steps import Step, run_step
from mochi.supply_chain.sbom import SbomRequest, with_sbom
from mochi.target_types import MochiJvmMainField
from mochi.toolchains.rules import CACHE_PATH, Tool

_EXECUTABLE = "program"


@dataclass(frozen=True)
class NativeImageFieldSet(PackageFieldSet, RunFieldSet):
    required_fields = (fields.BinaryField,)
    run_in_sandbox_behavior = RunInSandboxBehavior.RUN_REQUEST_HERMETIC

    binary: fields.BinaryField
    extra_metadata: fields.MetadataField
    resources: fields.ResourcesField
    args: fields.ArgsField
    optimization: fields.OptimizationField
    march: fields.MarchField
    linking: fields.LinkingField
    memory: fields.BuildMemoryField
    output_path: OutputPathField
    environment: engine.EnvironmentField


class InferBinary(InferDependenciesRequest):  # type: ignore[type-arg]
    infer_from = NativeImageFieldSet


@dataclass(frozen=True)
class NativeExecutable:
    digest: Digest
    binary: Address


async def binary_of(field: fields.BinaryField) -> Address:
    origin = f"the `binary` of {field.address}"
    addresses: Addresses = await engine.addresses(
        UnparsedAddressInputs(
            [field.value or ""], owning_address=field.address, description_of_origin=origin
        )
    )
    target = await target_at(addresses[0])
    if not target.has_field(MochiJvmMainField):
        raise MochiError(
            f"The `binary` of {field.address} is {target.address}, a `{target.alias}`. "
            "Set it to the address of a `mochi_jvm_binary`."
        )
    return target.address


async def _metadata(field: fields.MetadataField) -> Digest:
    """A mistyped name is an error, since the image would only fail when it ran."""
    return await engine.capture(
        PathGlobs(
            [field.prefix_glob_with_dirpath(field.address.spec_path, g) for g in field.value or ()],
            glob_match_error_behavior=GlobMatchErrorBehavior.error,
            conjunction=GlobExpansionConjunction.all_match,
            description_of_origin=f"the `metadata` of {field.address}",
        )
    )


@engine.rule(desc="Find the binary of a native image")
async def infer_binary(request: InferBinary) -> InferredDependencies:
    return InferredDependencies([await binary_of(request.field_set.binary)])


@engine.rule(desc="Build a native image")
async def build_native_image(image: NativeImageFieldSet) -> NativeExecutable:
    binary = await binary_of(image.binary)
    jar = await build_jar(JarRequest(binary))
    metadata = await engine.snapshot(await _metadata(image.extra_metadata))
    args = image.args.value or ()
    options = {
        "optimization": image.optimization.value,
        "march": image.march.value,
        "linking": image.linking.value,
        "metadata": metadata.files,
        "resources": image.resources.value or (),
        "args": args,
        "memory_gb": image.memory.value,
    }
    # Nothing in the key says which CPU this machine has.
    fits_only_this_cpu = image.march.value == "native" or "-march=native" in args
    built = await run_step(
        Step(
            "native_image",
            {"jar": jar.path, "options": options, "output": _EXECUTABLE, "cache": CACHE_PATH},
            f"Link the native image {image.address} (this takes minutes)",
            inputs=[jar.digest, metadata.digest],
            output_files=[_EXECUTABLE],
            tools=[Tool.GRAALVM, Tool.CC],
            cache_scope=(
                ProcessCacheScope.PER_RESTART_SUCCESSFUL
                if fits_only_this_cpu
                else ProcessCacheScope.SUCCESSFUL
            ),
            level=LogLevel.INFO,
            reproducible=False,
        )
    )
    return NativeExecutable(built.digest, binary)


@engine.rule(desc="Package a native image")
async def package_native_image(image: NativeImageFieldSet) -> BuiltPackage:
    executable = await build_native_image(image)
    path = image.output_path.value_or_default(file_ending=None)
    built = BuiltPackage(await renamed(executable.digest, path), (BuiltPackageArtifact(path),))
    return await with_sbom(SbomRequest(built, executable.binary, (Tool.GRAALVM,)))


@engine.rule(desc="Prepare to run a native image")
async def run_native_image(image: NativeImageFieldSet) -> RunRequest:
    executable = await build_native_image(image)
    return RunRequest(digest=executable.digest, args=[f"{{chroot}}/{_EXECUTABLE}"])


def rules() -> list[Any]:
    return [
        *engine.collect(globals()),
        *NativeImageFieldSet.rules(),
        UnionRule(PackageFieldSet, NativeImageFieldSet),
        UnionRule(InferDependenciesRequest, InferBinary),
    ]
