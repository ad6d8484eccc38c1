"""A package that is one directory: generated sources, with what was built of them inside."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from pants.core.goals.package import (
    BuiltPackage,
    BuiltPackageArtifact,
    OutputPathField,
    PackageFieldSet,
)
from pants.engine.fs import AddPrefix, Digest, MergeDigests

from mochi import engine
from mochi.roots import DiffersAsRoot
from mochi.target_types import ExecutableOnlyField, MochiMainField


@dataclass(frozen=True)
class BuiltDirectoryFieldSet(PackageFieldSet, DiffersAsRoot):
    main: MochiMainField
    executable_only: ExecutableOnlyField
    output_path: OutputPathField
    environment: engine.EnvironmentField

    def as_root(self) -> Any:
        chosen = ExecutableOnlyField(bool(self.executable_only.value), self.address)
        return replace(self, executable_only=chosen)

    @property
    def leaves_sources_out(self) -> bool:
        """Whoever takes in a library needs its headers or its crate."""
        chosen = self.executable_only.value
        return bool(self.main.value) if chosen is None else chosen


async def directory_package(
    output_path: OutputPathField, contents: Iterable[Digest], products: Iterable[str]
) -> BuiltPackage:
    """`products` are the paths inside it that Pants also reports."""
    directory = output_path.value_or_default(file_ending=None)
    whole = await engine.merge(MergeDigests(contents))
    paths = (directory, *(f"{directory}/{each}" for each in products))
    return BuiltPackage(
        await engine.add_prefix(AddPrefix(whole, directory)),
        tuple(map(BuiltPackageArtifact, paths)),
    )


async def built_directory(
    target: BuiltDirectoryFieldSet, sources: Digest, products: Mapping[str, Digest]
) -> BuiltPackage:
    kept = [] if products and target.leaves_sources_out else [sources]
    return await directory_package(target.output_path, [*kept, *products.values()], products)
