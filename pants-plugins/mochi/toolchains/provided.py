"""Downloads a pinned toolchain to this machine's disk, and from there into Pants' store."""

from __future__ import annotations

import hashlib
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pants.engine.fs import (
    EMPTY_DIGEST,
    Digest,
    DownloadFile,
    FileDigest,
    RemovePrefix,
)
from pants.engine.process import Process, ProcessCacheScope
from pants.util.logging import LogLevel

from mochi import engine
from mochi.errors import MochiError
from mochi.subsystem import MochiSubsystem
from mochi.toolchains import trees
from mochi.toolchains.client import Client, access_file, proxies
from mochi.toolchains.installed import java_version
from mochi.toolchains.recipes import Recipe
from mochi.toolchains.tool import SYSTEM, Tool
from mochi.toolchains.toolchain import TOOLS_CACHE, Toolchain, directory_name
from mochi.toolchains.workplace import CLIENT, run_process

_DOWNLOADS_CACHE = "mochi_downloads"
# Through which rattler finds logins, authorities and its cache.
_PASSED_ON = ("HOME", "NETRC", "RATTLER_AUTH_FILE", "RATTLER_CACHE_DIR", "SSL_CERT_DIR")
_ASSEMBLE = """
import json, sys
with open(sys.argv[1], "rb") as file:
    order = json.load(file)
sys.path[:] = order["sys.path"]
from mochi.toolchains.assemble import main
main(order)
"""
_COPY = """
import os, re, shutil, sys
tree, without = sys.argv[1:]
def unused(parent, names):
    paths = (os.path.relpath(f"{parent}/{name}", tree) for name in names)
    return [n for n, p in zip(names, paths) if n == "__pycache__" or re.fullmatch(without, p)]
shutil.copytree(tree, "copy", symlinks=True, ignore=unused)
"""


@dataclass(frozen=True)
class Packages:
    recipe: Recipe
    platform: str


@dataclass(frozen=True)
class Archive:
    tool: Tool
    url: str
    digest: FileDigest


@dataclass(frozen=True)
class StoreRequest:
    toolchain: Toolchain
    without: str


@dataclass(frozen=True)
class StoredToolchain:
    digest: Digest


def _tree(client: Client, tool: Tool, identity: str) -> Path:
    return (client.named_caches / TOOLS_CACHE).resolve() / directory_name(tool, identity)


def _machine() -> str:
    return hashlib.sha256(os.fsencode(f"{os.uname().nodename} {Path.home()}")).hexdigest()


async def _assemble(
    client: Client, tree: Path, description: str, order: dict[str, str], inputs: Digest
) -> str:
    """Returns why it failed, or nothing."""
    environment = {
        "RATTLER_CACHE_DIR": str(client.named_caches / _DOWNLOADS_CACHE),
        **{name: value for name, value in client.environment.items() if name in _PASSED_ON},
        **proxies(client.environment),
        **({"SSL_CERT_FILE": client.authorities} if client.authorities else {}),
    }
    whole = {**order, "tree": str(tree), "environment": environment, "sys.path": sys.path}
    with access_file(whole) as access:
        process = Process(
            [sys.executable, "-Ic", _ASSEMBLE, access],
            description=description,
            input_digest=inputs,
            env={"LC_ALL": "C.UTF-8"},
            cache_scope=ProcessCacheScope.PER_SESSION,
        )
        result = await run_process(process, CLIENT)
    said = result.stderr.decode(errors="replace").rstrip()
    return (said or f"It ended with status {result.exit_code}.") if result.exit_code else ""


@engine.rule(desc="Provide a toolchain from its packages")
async def provide_packages(request: Packages, client: Client, mochi: MochiSubsystem) -> Toolchain:
    recipe, platform = request.recipe, request.platform
    tool, version, identity = recipe.tool, recipe.version(platform), recipe.identity(platform)
    tree = _tree(client, tool, identity)
    if not trees.files_if_whole(tree):
        title = f"{tool.value} {version} for {platform}"
        order = {"recipe": recipe.pin_file, "platform": platform, "channel": mochi.conda_channel}
        if failure := await _assemble(client, tree, f"Download {title}", order, EMPTY_DIGEST):
            raise MochiError(
                f"Cannot download {title}.\n\n{failure}\n\nSet `[mochi].conda_channel` to a mirror "
                "of conda-forge that this machine can reach, with any login in ~/.netrc. Or use "
                f'the installed toolchain, with `[mochi-{tool.value}].path = "{SYSTEM}"`.'
            )
    return Toolchain(tool, str(version), identity, recipe.home)


@engine.rule(desc="Provide a toolchain from an archive")
async def provide_archive(request: Archive, client: Client) -> Toolchain:
    tool, identity = request.tool, request.digest.fingerprint
    tree, advice = _tree(client, tool, identity), f"Correct `[mochi-{tool.value}].archives`."
    files = trees.files_if_whole(tree)
    if not files:
        download = await engine.download(DownloadFile(request.url, request.digest))
        [name] = (await engine.snapshot(download)).files
        if failure := await _assemble(client, tree, f"Unpack {name}", {"archive": name}, download):
            raise MochiError(f"Cannot unpack {name}. {failure} {advice}")
        files = trees.files_if_whole(tree)
    homes = [p[: -len(tool.program)] for p in files if f"/{p}".endswith(f"/{tool.program}")]
    if not homes:
        raise MochiError(f"The archive {request.url} holds no {tool.program}. {advice}")
    home = min(homes, key=len)
    return Toolchain(tool, java_version(tree / home), identity, home or ".")


@engine.rule(desc="Store a toolchain for the workers")
async def store_toolchain(request: StoreRequest) -> StoredToolchain:
    toolchain = request.toolchain
    process = Process(
        [sys.executable, "-Ic", _COPY, toolchain.directory, request.without],
        description=f"Store {toolchain.tool.value} for the workers",
        level=LogLevel.DEBUG,
        # A key of this machine's own, or it would download from the cache what it has on its disk.
        env={"MACHINE": _machine(), "LC_ALL": "C.UTF-8"},
        append_only_caches=toolchain.caches,
        output_directories=["copy"],
    )
    result = await run_process(process, CLIENT)
    if result.exit_code:
        said = result.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise MochiError(f"{process.description} failed: {said}")
    return StoredToolchain(await engine.remove_prefix(RemovePrefix(result.output_digest, "copy")))


def rules() -> list[Any]:
    return engine.collect(globals())
