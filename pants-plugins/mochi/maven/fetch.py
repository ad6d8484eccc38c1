"""Provides pinned jars.

The process that gives a jar names only its SHA-256, so every machine shares the result whatever
its mirrors and logins. It copies from this machine's store, which is filled when that fails.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pants.core.goals.generate_lockfiles import GenerateLockfilesSubsystem
from pants.engine.fs import Digest, GlobMatchErrorBehavior, MergeDigests, PathGlobs
from pants.util.logging import LogLevel
from pants.util.strutil import pluralize

from mochi import engine
from mochi.maven.coursier import STORE, STORE_CACHE, OnlineStep, run_online
from mochi.maven.lockfile import Pin, lock_command
from mochi.steps import Step, run_step, try_step


@dataclass(frozen=True)
class FetchRequest:
    pins: tuple[Pin, ...]


@dataclass(frozen=True)
class FetchedJars:
    # Holds each pin's `file_name`.
    digest: Digest


@dataclass(frozen=True)
class LocalJarRequest:
    pin: Pin


@dataclass(frozen=True)
class LocalJar:
    digest: Digest


def _copy(pin: Pin, origin: dict[str, str], **options: Any) -> Step:
    request = {"sha256": pin.sha256, "output": pin.file_name, **origin}
    return Step(
        "maven_jar", request, f"Fetch {pin}", output_files=[pin.file_name], fetches=True, **options
    )


def _copy_from_store(pin: Pin, level: LogLevel) -> Step:
    return _copy(pin, {"store": STORE}, caches=STORE_CACHE, level=level, on_client=True)


async def capture_jars(paths: list[str]) -> Digest:
    origin = "the `jar` of a `jvm_artifact`"
    return await engine.capture(
        PathGlobs(paths, GlobMatchErrorBehavior.error, description_of_origin=origin)
    )


@engine.rule(desc="Check a local jar against its lockfile")
async def check_local_jar(
    request: LocalJarRequest, options: GenerateLockfilesSubsystem
) -> LocalJar:
    pin = request.pin
    origin = {"path": pin.path, "command": lock_command(options)}
    file = await capture_jars([pin.path])
    return LocalJar((await run_step(_copy(pin, origin, inputs=[file]))).digest)


@engine.rule(desc="Fetch locked jars")
async def fetch_jars(request: FetchRequest) -> FetchedJars:
    local = await engine.concurrently(
        check_local_jar(LocalJarRequest(pin)) for pin in request.pins if pin.path
    )
    remote = [pin for pin in request.pins if not pin.path]
    tries = await engine.concurrently(
        try_step(_copy_from_store(pin, LogLevel.DEBUG)) for pin in remote
    )
    digests = [*(each.digest for each in local), *(each.output_digest for each in tries)]
    if missing := [pin for pin, tried in zip(remote, tries) if tried.exit_code != 0]:
        jars = {"jars": [pin.to_json() for pin in missing]}
        description = f"Download {pluralize(len(missing), 'locked jar')}"
        await run_online(OnlineStep(Step("maven_download", jars, description)))
        # The level is no part of the cache key, but tells this try from the failed one.
        copies = await engine.concurrently(
            run_step(_copy_from_store(pin, LogLevel.TRACE)) for pin in missing
        )
        digests += (each.digest for each in copies)
    return FetchedJars(await engine.merge(MergeDigests(digests)))


def rules() -> list[Any]:
    return engine.collect(globals())
