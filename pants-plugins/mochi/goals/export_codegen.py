"""The `export-codegen` goal: a library's Java, a program's Java, or a crate."""

from __future__ import annotations

import json
import posixpath
from typing import Any

from pants.engine.fs import AddPrefix, CreateDigest, Digest, FileContent, MergeDigests
from pants.engine.target import GeneratedSources, GenerateSourcesRequest, SourcesField, Target
from pants.engine.unions import UnionRule
from pants.jvm.subsystems import JvmSubsystem

from mochi import engine
from mochi.compile.request import library_requests
from mochi.compile.transpile import transpile
from mochi.errors import MochiError
from mochi.inference.program import ProgramRequest, enforce_dependency_rules, find_program
from mochi.rust.crate import CrateRequest, generate_crate
from mochi.rust.target_types import RustMainField
from mochi.subsystem import MochiSubsystem
from mochi.target_types import MochiFileField, MochiMainField


class GeneratedCodeField(SourcesField):
    """Not `JavaSourceField`, which would have Pants' Java backend compile the result again."""


class GenerateCodeRequest(GenerateSourcesRequest):
    input = MochiFileField
    output = GeneratedCodeField


async def _java(target: Target, mochi: MochiSubsystem, jvm: JvmSubsystem) -> Digest:
    program = await find_program(ProgramRequest(target.address))
    await enforce_dependency_rules([target.address])
    libraries = await engine.concurrently(
        transpile(each) for each in library_requests(program, mochi, jvm)
    )
    if failures := [each.failure for each in libraries if each.failure]:
        raise MochiError.in_sources(target.address, failures)
    wanted = libraries if target.has_field(MochiMainField) else libraries[-1:]
    digests = [bundle.digest for each in wanted for bundle in (each.java, each.shared) if bundle]
    bundles = await engine.contents(await engine.merge(MergeDigests(digests)))
    sources = {
        path: text for each in bundles for path, text in json.loads(each.content)["sources"].items()
    }
    return await engine.create(CreateDigest(FileContent(p, t.encode()) for p, t in sources.items()))


@engine.rule(desc="Export the code that Mochi becomes")
async def export_code(
    request: GenerateCodeRequest, mochi: MochiSubsystem, jvm: JvmSubsystem
) -> GeneratedSources:
    target, address = request.protocol_target, request.protocol_target.address
    if target.has_field(RustMainField):
        code = (await generate_crate(CrateRequest(address))).digest
    else:
        code = await _java(target, mochi, jvm)
    # Targets differ in their options, so each has a directory of its own.
    directory = posixpath.join(address.spec_path, address.target_name + address.parameters_repr)
    placed = await engine.add_prefix(AddPrefix(code, directory))
    return GeneratedSources(await engine.snapshot(placed))


def rules() -> list[Any]:
    return [*engine.collect(globals()), UnionRule(GenerateSourcesRequest, GenerateCodeRequest)]
