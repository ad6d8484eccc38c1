"""The `mochi-audit` goal."""

from __future__ import annotations

import json
import os
import ssl
from typing import Any

from pants.base.build_root import BuildRoot
from pants.core.goals.package import OutputPathField
from pants.engine.console import Console
from pants.engine.goal import Goal, GoalSubsystem
from pants.engine.process import ProcessCacheScope
from pants.engine.target import Targets
from pants.jvm.target_types import JvmResolveField
from pants.option.option_types import StrListOption, StrOption
from pants.util.strutil import softwrap

from mochi import engine
from mochi.back_end import BackEnds, find_locks
from mochi.errors import MochiError
from mochi.steps import Step, run_step
from mochi.toolchains.client import Client, access_file, proxies
from mochi.toolchains.rules import bring_toolchain
from mochi.toolchains.tool import Need, Tool
from mochi.toolchains.toolchain import TOOLS_CACHE


class AuditSubsystem(GoalSubsystem):
    name = "mochi-audit"
    help = softwrap(
        """
        Check the targets' JVM lockfiles, crates and C libraries for known vulnerabilities, with
        OSV. Fails if there are any, and also if OSV cannot be asked.
        """
    )

    url = StrOption(
        default="https://api.osv.dev",
        help="Where OSV's API is. It is sent the name and version of each third-party package.",
    )
    database = StrListOption(
        help=softwrap(
            """
            Downloaded OSV archives (`all.zip`), to search instead of asking the API. Paths are
            absolute or relative to the repository's root.
            """
        ),
    )
    ignore = StrListOption(
        help="Advisories that do not fail the audit, by id or by alias, such as `CVE-2022-25647`.",
    )


class Audit(Goal):
    subsystem_cls = AuditSubsystem
    environment_behavior = Goal.EnvironmentBehavior.LOCAL_ONLY


async def _with_their_contents(targets: Targets) -> Targets:
    """A native image, a PEX or an archive has no resolve, but what it is made of has."""
    wrappers = (
        t.address
        for t in targets
        if t.has_field(OutputPathField) and not t.has_field(JvmResolveField)
    )
    inside = (await engine.transitive_targets(engine.with_packages(wrappers))).dependencies
    found = Targets(t for t in dict.fromkeys([*targets, *inside]) if t.has_field(JvmResolveField))
    if not found:
        raise MochiError("None of these targets has Mochi or JVM code, so nothing was audited.")
    return found


@engine.goal_rule(desc="Audit third-party packages")
async def audit(
    targets: Targets,
    options: AuditSubsystem,
    console: Console,
    back_ends: BackEnds,
    client: Client,
    root: BuildRoot,
) -> Audit:
    targets = await _with_their_contents(targets)
    locks = await engine.concurrently(
        find_locks(each.locks(tuple(t.address for t in targets if back_ends.of(t) is each)))
        for each in back_ends.by_name.values()
    )
    variables = proxies(client.environment)
    # The rules' Python knows no place of this machine's, and brings authorities of its own.
    python = await bring_toolchain(Need(Tool.PYTHON, on_client=True))
    own = client.named_caches / TOOLS_CACHE / python.home.partition("/")[2] / "ssl/cacert.pem"
    authorities = client.authorities or ssl.get_default_verify_paths().cafile
    if authorities or own.exists():
        variables["SSL_CERT_FILE"] = authorities or str(own)
    with access_file(variables) as access:
        request = {
            **{key: value for each in locks for key, value in each.settings.items()},
            "url": options.url,
            "databases": [os.path.join(root.path, path) for path in options.database],
            "ignore": options.ignore,
            "access": access,
        }
        step = Step(
            "audit",
            request,
            "Look packages up in OSV",
            inputs=[digest for each in locks for digest in each.inputs],
            cache_scope=ProcessCacheScope.PER_SESSION,
            fetches=True,
            on_client=True,
        )
        report = json.loads((await run_step(step)).stdout)
    console.print_stdout(report["text"])
    return Audit(exit_code=int(report["vulnerable"]))


def rules() -> list[Any]:
    return engine.collect(globals())
