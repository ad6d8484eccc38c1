"""Drives a back end that generates each library by itself, in one process or a step for each."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

from transpiler.compiler import compile_library
from transpiler.driver import step_inputs
from transpiler.driver.files import read_bytes, write_tree
from transpiler.driver.project.frontend import compile_project
from transpiler.driver.request import BuildRequest
from transpiler.driver.stack import on_deep_stack
from transpiler.inputs import Options
from transpiler.ir.program import Library
from transpiler.target import Target

# What a library's dependents must know beside its interface, by topic. It covers its imports too.
Notes = dict[str, dict[str, Any]]
_Part = TypeVar("_Part")
# It takes the form, which is main, test, library or, for an import, empty. It adds to the notes.
Generator = Callable[[Library, str, Notes], _Part]


def generate_all(
    request: BuildRequest, target: Target, form: str, generate: Generator[_Part]
) -> list[_Part]:
    """Empty if the form is test, and there are none."""
    options = Options(target, request.strict_int, form == "test", request.optimise)
    *imported, entry = compile_project(request.project, options)
    if form == "test" and not entry.tests:
        return []
    notes: Notes = defaultdict(dict)
    forms = [*((each, "") for each in imported), (entry, form)]
    return on_deep_stack(lambda: [generate(each, own, notes) for each, own in forms])


def generate_in_step(
    request: dict[str, Any], options: Options, generate: Generator[_Part]
) -> _Part:
    """It also writes the library's interface and its notes."""
    source = step_inputs.library_source(request["library"])
    compiled = compile_library(source, step_inputs.interfaces(request), options)
    notes: Notes = defaultdict(dict)
    for path in request["imported_notes"]:
        for topic, entries in json.loads(read_bytes(path)).items():
            notes[topic] |= entries
    part = generate(compiled.library, request["form"], notes)
    # A topic that was only looked at must not make dependents be built again.
    noted = json.dumps({topic: it for topic, it in notes.items() if it}, sort_keys=True)
    write_tree(".", {request["interface"]: compiled.interface.to_text(), request["notes"]: noted})
    return part
