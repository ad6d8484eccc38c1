"""A package that is one directory: generated sources, with what was built of them inside."""

from __future__ import annotations

from collections.abc import Iterable

from pants.core.goals.package import BuiltPackage, BuiltPackageArtifact, OutputPathField
from pants.engine.fs import AddPrefix, Digest, MergeDigests

from mochi import engine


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
