"""A package that is one directory: generated sources, with what was built of them inside."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from pants.core.goals.package import BuiltPackage, BuiltPackageArtifact, OutputPathField
from pants.engine.fs import AddPrefix, Digest, MergeDigests

from mochi import engine
from mochi.target_types import ExecutableOnlyField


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
    output_path: OutputPathField,
    sources: Digest,
    products: Mapping[str, Digest],
    executable_only: ExecutableOnlyField,
) -> BuiltPackage:
    kept = [] if products and executable_only.value else [sources]
    return await directory_package(output_path, [*kept, *products.values()], products)
