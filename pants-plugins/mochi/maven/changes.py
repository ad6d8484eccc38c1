"""Makes a lockfile a dependency of what it pins jars for, so that `--changed-since` follows it."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass
from typing import Any

from pants.core.target_types import LockfileSourceField, LockfileTarget
from pants.engine.addresses import Address
from pants.engine.fs import EMPTY_DIGEST, PathGlobs
from pants.engine.internals.synthetic_targets import SyntheticAddressMaps, SyntheticTargetsRequest
from pants.engine.internals.target_adaptor import TargetAdaptor
from pants.engine.target import FieldSet, InferDependenciesRequest, InferredDependencies
from pants.engine.unions import UnionRule
from pants.jvm.compile import (
    ClasspathEntry,
    ClasspathEntryRequest,
    CompileResult,
    FallibleClasspathEntry,
)
from pants.jvm.subsystems import JvmSubsystem
from pants.jvm.target_types import JvmArtifactResolveField
from pants.util.frozendict import FrozenDict

from mochi import engine
from mochi.inference.dependencies import MochiInferenceFieldSet
from mochi.inference.scan import Header, Headers


@dataclass(frozen=True)
class LockfileTargets:
    """By resolve. One that has no lockfile yet has no target."""

    addresses: FrozenDict[str, Address]

    def dependency(self, resolve: str) -> InferredDependencies:
        return InferredDependencies([self.addresses[resolve]] if resolve in self.addresses else [])


@dataclass(frozen=True)
class LockfileTargetsRequest(SyntheticTargetsRequest):
    path: str = SyntheticTargetsRequest.SINGLE_REQUEST_FOR_ALL_TARGETS


@dataclass(frozen=True)
class ArtifactFieldSet(FieldSet):
    required_fields = (JvmArtifactResolveField,)

    resolve: JvmArtifactResolveField


@dataclass(frozen=True)
class LockfileFieldSet(FieldSet):
    required_fields = (LockfileSourceField,)


class InferLockfileOfSource(InferDependenciesRequest):  # type: ignore[type-arg]
    infer_from = MochiInferenceFieldSet


class InferLockfileOfArtifact(InferDependenciesRequest):  # type: ignore[type-arg]
    infer_from = ArtifactFieldSet


class LockfileEntryRequest(ClasspathEntryRequest):
    field_sets = (LockfileFieldSet,)


@engine.rule(desc="Find the lockfiles of JVM resolves")
async def find_lockfile_targets(jvm: JvmSubsystem) -> LockfileTargets:
    digests = await engine.concurrently(
        engine.capture(PathGlobs([path])) for path in jvm.resolves.values()
    )
    addresses = {
        name: Address(posixpath.dirname(posixpath.normpath(path)), target_name=f"_{name}_lockfile")
        for (name, path), digest in zip(jvm.resolves.items(), digests)
        if digest != EMPTY_DIGEST
    }
    return LockfileTargets(FrozenDict(addresses))


@engine.rule(desc="Declare the lockfiles of JVM resolves")
async def declare_lockfiles(
    request: LockfileTargetsRequest, lockfiles: LockfileTargets, jvm: JvmSubsystem
) -> SyntheticAddressMaps:
    by_build_file: dict[str, list[TargetAdaptor]] = {}
    for resolve, address in lockfiles.addresses.items():
        target = TargetAdaptor(
            LockfileTarget.alias,
            name=address.target_name,
            source=posixpath.basename(jvm.resolves[resolve]),
            __description_of_origin__=f"the resolve `{resolve}` of `[jvm].resolves`",
        )
        build_file = posixpath.join(address.spec_path, "BUILD.jvm-lockfiles")
        by_build_file.setdefault(build_file, []).append(target)
    return SyntheticAddressMaps.for_targets_request(request, by_build_file.items())


@engine.rule(desc="Infer a dependency on the lockfile from @maven lines")
async def infer_from_source(
    request: InferLockfileOfSource, headers: Headers, lockfiles: LockfileTargets, jvm: JvmSubsystem
) -> InferredDependencies:
    if not headers.by_path.get(request.field_set.file.path, Header()).requirements:
        return InferredDependencies([])
    return lockfiles.dependency(request.field_set.resolve.value or jvm.default_resolve)


@engine.rule(desc="Infer the dependency of a jvm_artifact on its lockfile")
async def infer_from_artifact(
    request: InferLockfileOfArtifact, lockfiles: LockfileTargets, jvm: JvmSubsystem
) -> InferredDependencies:
    return lockfiles.dependency(request.field_set.resolve.value or jvm.default_resolve)


@engine.rule(desc="Leave a lockfile off the class path")
async def skip_lockfile(request: LockfileEntryRequest) -> FallibleClasspathEntry:
    """Pants wants a class path entry from every dependency of JVM code."""
    entry = ClasspathEntry(EMPTY_DIGEST)
    return FallibleClasspathEntry(str(request.component), CompileResult.SUCCEEDED, entry, 0)


def rules() -> list[Any]:
    return [
        *engine.collect(globals()),
        UnionRule(SyntheticTargetsRequest, LockfileTargetsRequest),
        UnionRule(InferDependenciesRequest, InferLockfileOfSource),
        UnionRule(InferDependenciesRequest, InferLockfileOfArtifact),
        UnionRule(ClasspathEntryRequest, LockfileEntryRequest),
    ]
