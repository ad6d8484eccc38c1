"""Runs the steps that talk to Maven repositories, with Pants' own Coursier."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass, replace
from typing import Any

from pants.engine.fs import Digest, DownloadFile, RemovePrefix
from pants.engine.platform import Platform
from pants.engine.process import ProcessCacheScope
from pants.jvm.resolve import coursier_setup
from pants.jvm.resolve.coursier_setup import Coursier, CoursierSubsystem
from pants.util.logging import LogLevel

from mochi import engine
from mochi.errors import MochiError
from mochi.steps import Step, failure_text, run_step, step_process
from mochi.toolchains.client import Client, access_file, proxies
from mochi.toolchains.workplace import CLIENT, run_process

# Jars by SHA-256. `mochic` looks for it by this name too.
STORE = ".mochi_maven"
STORE_CACHE = {"mochi_maven": STORE}

_PASSED_ON = ("HOME", "NETRC", "XDG_CONFIG_HOME")


@dataclass(frozen=True)
class OnlineStep:
    """Its request gains `coursier`, `store`, and `access`: a file of repositories and logins."""

    step: Step


@dataclass(frozen=True)
class OnlineOutput:
    digest: Digest


async def _unpacked(download: DownloadFile) -> Digest:
    """Pants' own rule would give the workers' Coursier, and have a worker unpack it."""
    archive = await engine.download(download)
    [name] = (await engine.snapshot(archive)).files
    step = Step(
        "maven_client",
        {"archive": name, "output": "unpacked"},
        "Unpack Coursier",
        inputs=[archive],
        output_directories=["unpacked"],
        on_client=True,
    )
    # Past the journal, since only a build that lacks a jar comes here.
    unpacked = await run_process(await step_process(step), CLIENT)
    if unpacked.exit_code != 0:
        raise MochiError(f"{step.description} failed.\n\n{failure_text(step, unpacked)}")
    return await engine.remove_prefix(RemovePrefix(unpacked.output_digest, "unpacked"))


@engine.rule(desc="Run Coursier")
async def run_online(
    request: OnlineStep, options: CoursierSubsystem, client: Client
) -> OnlineOutput:
    step = request.step
    tool = options.get_request(Platform.create_for_localhost())
    coursier = await _unpacked(tool.download_file_request)
    passed_on = proxies(client.environment) | {
        name: value
        for name, value in client.environment.items()
        if name in _PASSED_ON or name.startswith("COURSIER_")
    }
    repositories = list(dict.fromkeys(options.repos))
    with access_file({"repositories": repositories, "environment": passed_on}) as access:
        output = await run_step(
            replace(
                step,
                request={
                    **step.request,
                    "coursier": posixpath.normpath(f"{Coursier.bin_dir}/{tool.exe}"),
                    "access": access,
                    "store": STORE,
                },
                mounts={Coursier.bin_dir: coursier},
                caches={Coursier.cache_name: Coursier.cache_dir, **STORE_CACHE},
                cache_scope=ProcessCacheScope.PER_SESSION,
                level=LogLevel.INFO,
                fetches=True,
                on_client=True,
            )
        )
    return OnlineOutput(output.digest)


def rules() -> list[Any]:
    return [*engine.collect(globals()), *coursier_setup.rules()]  # type: ignore[no-untyped-call]
