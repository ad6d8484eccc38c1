"""Makes a Mochi program a resource of the Python code that depends on it.

So a `pex_binary` ships it, and `importlib.resources` finds it in the package of its BUILD file.
"""

from __future__ import annotations

import posixpath
from typing import Any

from pants.core.goals.package import (
    BuiltPackage,
    EnvironmentAwarePackageRequest,
    OutputPathField,
    PackageFieldSet,
)
from pants.core.target_types import ResourceSourceField
from pants.engine.fs import AddPrefix, RemovePrefix
from pants.engine.target import (
    FieldSetsPerTargetRequest,
    GeneratedSources,
    GenerateSourcesRequest,
    Target,
)
from pants.engine.unions import UnionRule

from mochi import engine
from mochi.target_types import MochiMainField


class ProgramResourceRequest(GenerateSourcesRequest):
    input = MochiMainField
    output = ResourceSourceField
    exportable = False


async def package_of(target: Target) -> BuiltPackage:
    found = await engine.field_sets(FieldSetsPerTargetRequest(PackageFieldSet, [target]))
    return await engine.package(EnvironmentAwarePackageRequest(found.field_sets[0]))


@engine.rule(desc="Package a Mochi program as a resource")
async def package_as_resource(request: ProgramResourceRequest) -> GeneratedSources:
    target = request.protocol_target
    built = await package_of(target)
    directory = posixpath.dirname(target[OutputPathField].value_or_default(file_ending=None))
    files = await engine.remove_prefix(RemovePrefix(built.digest, directory))
    placed = await engine.add_prefix(AddPrefix(files, target.address.spec_path))
    return GeneratedSources(await engine.snapshot(placed))


def rules() -> list[Any]:
    return [*engine.collect(globals()), UnionRule(GenerateSourcesRequest, ProgramResourceRequest)]
