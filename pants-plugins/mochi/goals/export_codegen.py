"""The `export-codegen` goal: the code that a library or a program becomes."""

from __future__ import annotations

import posixpath
from typing import Any

from pants.engine.fs import AddPrefix
from pants.engine.target import GeneratedSources, GenerateSourcesRequest, SourcesField
from pants.engine.unions import UnionRule

from mochi import engine
from mochi.back_end import BackEnds, export_code
from mochi.target_types import MochiFileField


class GeneratedCodeField(SourcesField):
    """Not `JavaSourceField`, which would have Pants' Java backend compile the result again."""


class GenerateCodeRequest(GenerateSourcesRequest):
    input = MochiFileField
    output = GeneratedCodeField


@engine.rule(desc="Export the code that Mochi becomes")
async def export_codegen(request: GenerateCodeRequest, back_ends: BackEnds) -> GeneratedSources:
    target, address = request.protocol_target, request.protocol_target.address
    code = (await export_code(back_ends.of(target).export(address))).digest
    # Targets differ in their options, so each has a directory of its own.
    directory = posixpath.join(address.spec_path, address.target_name + address.parameters_repr)
    placed = await engine.add_prefix(AddPrefix(code, directory))
    return GeneratedSources(await engine.snapshot(placed))


def rules() -> list[Any]:
    return [*engine.collect(globals()), UnionRule(GenerateSourcesRequest, GenerateCodeRequest)]
