"""The step that turns a whole program into a crate. The plugin reads what it prints."""

from __future__ import annotations

import json
from typing import Any

from transpiler.driver.errors import BuildError
from transpiler.driver.files import write_tree
from transpiler.driver.project.frontend import compile_project
from transpiler.driver.project.loading import Project
from transpiler.driver.step_inputs import library_source
from transpiler.inputs import LibrarySource, Options
from transpiler.rust.cargo.crate import Metadata, crate_files, crate_name_for
from transpiler.rust.cargo.sources import rust_sources
from transpiler.rust.python.extension import extension_sources
from transpiler.rust.target import RUST, RUST_IN_PYTHON, RUST_ON_WASI


def run(request: dict[str, Any]) -> None:
    project = Project(".", list(map(library_source, request["libraries"])), [], {})
    _require_distinct_names(project.libraries)
    form, module = request["form"], request.get("python_module")
    target = RUST_IN_PYTHON if module is not None else RUST_ON_WASI if request["wasi"] else RUST
    options = Options(target, request["strict_int"], form == "test")
    strict = {library["name"] for library in request["libraries"] if library["strict_int"]}
    libraries = compile_project(project, options, strict)
    if module is not None:
        sources = extension_sources(libraries, project.base, request["exported"], module)
    else:
        sources = rust_sources(libraries, form, project.base, request["exported"])
    name = request["name"] or crate_name_for(request["default_name"])
    metadata = Metadata(name, request["version"], request["description"], request["license"])
    write_tree(request["output"], crate_files(sources, metadata, request["wasi"]))
    facts = {"features": sources.features, "externs": sources.externs, "imported": sources.imported}
    print(json.dumps(facts, sort_keys=True))


def _require_distinct_names(libraries: list[LibrarySource]) -> None:
    """Libraries that no program imports together can still meet in a library crate."""
    by_name: dict[str, LibrarySource] = {}
    for library in libraries:
        other = by_name.setdefault(library.name, library)
        if other is not library:
            raise BuildError(
                f"{other.files[0].path} and {library.files[0].path} are both in a library called "
                f"`{library.name}`. Move one of them, or give each a crate of its own."
            )
