"""The backend's entry point: `backend_packages = ["mochi"]`."""

from __future__ import annotations

from typing import Any

from mochi import back_end, roots, steps
from mochi import target_types as core_targets
from mochi.bundle import compiler
from mochi.c import register as c
from mochi.compile import check, stamp, transpile
from mochi.consumers import docker, program_resources, wheel_tags
from mochi.goals import check as check_goal
from mochi.goals import (
    coverage,
    doc,
    export_codegen,
    fix,
    fmt,
    lint,
    lsp,
    tailor,
    test,
    test_selection,
)
from mochi.inference import (
    blocks,
    contents,
    dependencies,
    graph,
    problems,
    program,
    resources,
    scan,
    surroundings,
)
from mochi.jvm import register as jvm
from mochi.maven import register as maven
from mochi.php import register as php
from mochi.reproduce import goal as reproduce
from mochi.rust import register as rust
from mochi.supply_chain import audit, sbom
from mochi.toolchains import rules as toolchains

# Nothing else imports a back end.
_BACK_ENDS = (jvm, rust, c, php)


def target_types() -> list[Any]:
    return [kind for module in (core_targets, *_BACK_ENDS) for kind in module.target_types()]


def rules() -> list[Any]:
    roots.mark_roots()
    modules = (
        *(toolchains, compiler, steps, back_end),
        *(scan, blocks, graph, problems, program, dependencies, contents, check, maven),
        *(resources, stamp, transpile),
        *_BACK_ENDS,
        *(sbom, audit, check_goal, export_codegen, fmt, lint, tailor, reproduce),
        *(test_selection, test, coverage),
        *(surroundings, fix, doc, lsp),
        *(docker, program_resources, wheel_tags),
    )
    return [rule for module in modules for rule in module.rules()]
