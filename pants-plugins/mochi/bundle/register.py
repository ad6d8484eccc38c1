"""A backend for this repository alone, through which it packages its own compiler."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pants.core.goals.package import (
    BuiltPackage,
    BuiltPackageArtifact,
    OutputPathField,
    PackageFieldSet,
)
from pants.engine.target import COMMON_TARGET_FIELDS, Dependencies, Target
from pants.engine.unions import UnionRule

from mochi import engine
from mochi.bundle.compiler import CompilerRequest, find_compiler
from mochi.digests import renamed


class CompilerDependenciesField(Dependencies):
    pass


class CompilerTarget(Target):
    alias = "mochic_pex"
    core_fields = (*COMMON_TARGET_FIELDS, CompilerDependenciesField, OutputPathField)
    help = "The Mochi compiler as one file: the same one that the rules run."


@dataclass(frozen=True)
class CompilerFieldSet(PackageFieldSet):
    required_fields = (CompilerDependenciesField,)

    output_path: OutputPathField


@engine.rule(desc="Package the Mochi compiler")
async def package_compiler(target: CompilerFieldSet) -> BuiltPackage:
    compiler = await find_compiler(CompilerRequest())
    path = target.output_path.value_or_default(file_ending="pex")
    return BuiltPackage(await renamed(compiler.digest, path), (BuiltPackageArtifact(path),))


def target_types() -> list[Any]:
    return [CompilerTarget]


def rules() -> list[Any]:
    return [*engine.collect(globals()), UnionRule(PackageFieldSet, CompilerFieldSet)]
