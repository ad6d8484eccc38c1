"""The `mochi-doc` goal."""

from __future__ import annotations

from typing import Any

from pants.core.util_rules.distdir import DistDir
from pants.engine.console import Console
from pants.engine.fs import Workspace
from pants.engine.goal import Goal, GoalSubsystem
from pants.engine.target import Targets
from pants.util.strutil import pluralize

from mochi import engine
from mochi.bundle.build_pex import VENDOR
from mochi.errors import MochiError
from mochi.inference.scan import Headers
from mochi.inference.surroundings import SurroundingsRequest, find_surroundings
from mochi.steps import STANDARD_RUNTIME, Step, run_step
from mochi.target_types import TEST_SUFFIX, MochiFileField

_NAME = "mochi-doc"


class DocSubsystem(GoalSubsystem):
    name = _NAME
    help = "Write HTML pages of what the targets' Mochi libraries export, in `dist/mochi-doc/`."


class Doc(Goal):
    subsystem_cls = DocSubsystem
    environment_behavior = Goal.EnvironmentBehavior.LOCAL_ONLY


@engine.goal_rule(desc="Document Mochi libraries")
async def document(
    targets: Targets, headers: Headers, console: Console, workspace: Workspace, dist: DistDir
) -> Doc:
    paths = {each[MochiFileField].path for each in targets if each.has_field(MochiFileField)}
    files = tuple(sorted(p for p in paths & headers.by_path.keys() if not p.endswith(TEST_SUFFIX)))
    if not files:
        raise MochiError("None of these targets is a Mochi library, so there are no pages.")
    around = await find_surroundings(SurroundingsRequest(files))
    pages = await run_step(
        Step(
            "doc",
            {"files": files, "output": _NAME, **around.settings},
            f"Document {pluralize(len(files), 'Mochi file')}",
            inputs=[around.digest],
            output_directories=[_NAME],
            runtimes=[STANDARD_RUNTIME, VENDOR],
        )
    )
    workspace.write_digest(pages.digest, path_prefix=str(dist.relpath), clear_paths=[_NAME])
    console.print_stdout(f"{dist.relpath}/{_NAME}/index.html")
    return Doc(exit_code=0)


def rules() -> list[Any]:
    return engine.collect(globals())
