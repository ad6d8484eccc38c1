"""Checks each library against the interfaces of its imports. No back end or javac runs."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pants.engine.fs import Digest

from mochi import engine
from mochi.back_end import BackEnds
from mochi.compile.request import LibraryRequest, host_of, imports_of
from mochi.inference.graph import library_sources, runtimes_holding
from mochi.steps import Step, failure_text, try_step


@dataclass(frozen=True)
class Checked:
    """Without an interface, either it has a `failure` or one of the libraries below it has."""

    interface: Digest | None = None
    failure: str = ""


@engine.rule(desc="Check a Mochi library")
async def check_library(request: LibraryRequest, back_ends: BackEnds) -> Checked:
    imports = await imports_of(request)
    checked = await engine.concurrently(check_library(each) for each in imports)
    interfaces = [each.interface for each in checked if each.interface]
    if len(interfaces) < len(imports):
        return Checked()
    sources = await library_sources([request.library])
    host = await host_of(request, back_ends)
    step = Step(
        "check",
        request.to_json(imports, host),
        f"Check {request.library.name}",
        inputs=[sources, *host.inputs, *interfaces],
        output_files=[request.file("interface")],
        tools=host.tools,
        is_frequent=True,
        runtimes=runtimes_holding([request.library]),
    )
    result = await try_step(step)
    if result.exit_code != 0:
        return Checked(failure=failure_text(step, result))
    return Checked(result.output_digest)


def rules() -> list[Any]:
    return engine.collect(globals())
