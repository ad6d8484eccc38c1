"""The `mochi-lsp` goal. An editor starts what it writes, so the server never holds Pants' lock."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Any

from pants.base.build_root import BuildRoot
from pants.core.util_rules.distdir import DistDir
from pants.engine.console import Console
from pants.engine.fs import CreateDigest, FileContent, MergeDigests, Workspace
from pants.engine.goal import Goal, GoalSubsystem
from pants.util.strutil import softwrap

from mochi import engine
from mochi.bundle.compiler import PEX_NAME, CompilerRequest, find_compiler
from mochi.inference.scan import Headers
from mochi.toolchains.client import Client
from mochi.toolchains.rules import bring_toolchain
from mochi.toolchains.tool import Need, Tool
from mochi.toolchains.toolchain import TOOLS_CACHE, TOOLS_PATH, Toolchain

_SCRIPT = """\
#!/bin/sh
if [ ! -x {python} ]; then
  echo "error: the Python that mochic ran on is gone. Run 'pants mochi-lsp' again." >&2
  exit 1
fi
export {variables}
exec {python} -I {pex} "$@"
"""


class LspSubsystem(GoalSubsystem):
    name = "mochi-lsp"
    help = softwrap(
        """
        Write the compiler that builds this repository to `dist/mochi-lsp/mochic`, and print its
        path. An editor runs it as `mochic lsp`.
        """
    )


class Lsp(Goal):
    subsystem_cls = LspSubsystem
    environment_behavior = Goal.EnvironmentBehavior.LOCAL_ONLY


def _home(toolchain: Toolchain, client: Client) -> Path:
    return client.named_caches / TOOLS_CACHE / Path(toolchain.home).relative_to(TOOLS_PATH)


@engine.goal_rule(desc="Export the Mochi language server")
async def export_server(
    headers: Headers,
    client: Client,
    console: Console,
    workspace: Workspace,
    dist: DistDir,
    root: BuildRoot,
) -> Lsp:
    compiler = await find_compiler(CompilerRequest())
    python = await bring_toolchain(Need(Tool.PYTHON, on_client=True))
    # The jars of the lockfiles are there.
    variables = {"PANTS_NAMED_CACHES_DIR": client.named_caches}
    if any(header.java_classes for header in headers.by_path.values()):
        jdk = await bring_toolchain(Need(Tool.JDK, on_client=True))
        variables["JAVA_HOME"] = _home(jdk, client)
    directory = dist.relpath / LspSubsystem.name
    text = _SCRIPT.format(
        python=shlex.quote(f"{_home(python, client)}/{Tool.PYTHON.program}"),
        variables=shlex.join(f"{name}={value}" for name, value in variables.items()),
        pex=shlex.quote(f"{root.path}/{directory}/{PEX_NAME}"),
    )
    script = await engine.create(CreateDigest([FileContent("mochic", text.encode(), True)]))
    both = await engine.merge(MergeDigests([script, compiler.digest]))
    workspace.write_digest(both, path_prefix=str(directory), clear_paths=["mochic", PEX_NAME])
    console.print_stdout(f"{root.path}/{directory}/mochic")
    return Lsp(exit_code=0)


def rules() -> list[Any]:
    return engine.collect(globals())
