"""The Java of a library or of a program, for `export-codegen`."""

from __future__ import annotations

import json
from typing import Any

from pants.engine.fs import CreateDigest, FileContent, MergeDigests
from pants.jvm.subsystems import JvmSubsystem

from mochi import engine
from mochi.back_end import ExportRequest, Files
from mochi.compile.request import library_requests
from mochi.errors import MochiError
from mochi.inference.program import (
    find_programs,
    target_at,
)
from mochi.jvm.transpile import transpile
from mochi.subsystem import MochiSubsystem
from mochi.target_types import MochiMainField


class JavaExportRequest(ExportRequest):
    pass


@engine.rule(desc="Export the Java that Mochi becomes")
async def export_java(
    request: JavaExportRequest, mochi: MochiSubsystem, jvm: JvmSubsystem
) -> Files:
    target = await target_at(request.address)
    programs = await find_programs(target)
    requests = (r for each in programs for r in library_requests(each, mochi, jvm, target=target))
    libraries = await engine.concurrently(transpile(each) for each in dict.fromkeys(requests))
    if failures := [each.failure for each in libraries if each.failure]:
        raise MochiError.in_sources(target.address, failures)
    wanted = libraries if target.has_field(MochiMainField) else libraries[-1:]
    digests = [bundle.digest for each in wanted for bundle in (each.java, each.shared) if bundle]
    bundles = await engine.contents(await engine.merge(MergeDigests(digests)))
    sources = {
        path: text for each in bundles for path, text in json.loads(each.content)["sources"].items()
    }
    files = (FileContent(path, text.encode()) for path, text in sources.items())
    return Files(await engine.create(CreateDigest(files)))


def rules() -> list[Any]:
    return engine.collect(globals())
