"""Chooses each toolchain, and brings it to where the steps run."""

from __future__ import annotations

import json
import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pants.engine.fs import CreateDigest, FileContent, FileDigest, SymlinkEntry
from pants.engine.process import Process, ProcessCacheScope
from pants.util.logging import LogLevel

from mochi import engine
from mochi.errors import MochiError
from mochi.subsystem import MochiSubsystem
from mochi.toolchains import client, installed, provided
from mochi.toolchains.client import Client
from mochi.toolchains.machine import Machine
from mochi.toolchains.provided import (
    Archive,
    Packages,
    StoreRequest,
    provide_archive,
    provide_packages,
    store_toolchain,
)
from mochi.toolchains.recipes import matches, recipe_for
from mochi.toolchains.releases import official_archives
from mochi.toolchains.subsystems import (
    CcSubsystem,
    GraalVmSubsystem,
    JdkSubsystem,
    PhpSubsystem,
    PythonSubsystem,
    RustSubsystem,
    ToolchainSubsystem,
    ZigSubsystem,
)
from mochi.toolchains.tool import SYSTEM, Need
from mochi.toolchains.tool import Tool as Tool
from mochi.toolchains.toolchain import TOOLS_CACHE, directory_name
from mochi.toolchains.toolchain import Toolchain as Toolchain
from mochi.toolchains.workplace import CLIENT, Workplace, run_process
from mochi.toolchains.workplace import rules as workplace_rules

# What steps keep between builds on this machine. On a worker it is a directory of the sandbox.
CACHE_NAME = "mochi"
CACHE_PATH = ".mochi"
OLDEST_JDK = 21

_PLUGIN = Path(__file__).parents[1]
_PROBE_MODULES = ("errors", *(f"toolchains/{n}" for n in ("installed", "machine", "probe", "tool")))
_PROBE = """
import sys
sys.path.append(".")
from mochi.toolchains.probe import main
main(*sys.argv[1:])
"""


@dataclass(frozen=True)
class ProbeRequest:
    tool: Tool
    path: str | None


@dataclass(frozen=True)
class Found:
    toolchain: Toolchain
    # For messages.
    place: str
    is_for_client: bool = False


def _archive(tool: Tool, options: ToolchainSubsystem, pin: Any) -> Archive:
    fields = pin if isinstance(pin, dict) else {}
    url, sha256, size = (fields.get(name) for name in ("url", "sha256", "size"))
    if not (
        isinstance(url, str)
        and isinstance(size, int)
        and isinstance(sha256, str)
        and re.fullmatch("[0-9a-f]{64}", sha256)
    ):
        raise MochiError(
            f"Each entry of `[{options.options_scope}].archives` needs a `url`, a `sha256` of 64 "
            f"lower-case hex digits and a `size` in bytes, but one is {pin!r}."
        )
    return Archive(tool, url, FileDigest(sha256, size))


def _download(
    tool: Tool, options: ToolchainSubsystem, platform: str, has_graalvm: bool, github: str
) -> Archive | Packages | None:
    """None if the toolchain is to be an installed one."""
    if options.path:
        return None
    if platform in options.archives:
        return _archive(tool, options, options.archives[platform])
    if recipe := recipe_for(tool, platform, options.version):
        return Packages(recipe, platform)
    if tool is Tool.GRAALVM and has_graalvm:
        return None
    for version, pin in official_archives(tool.value, platform, github).items():
        if matches(version, options.version):
            return _archive(tool, options, pin)
    return None


def _check_age(tool: Tool, version: str, place: str) -> None:
    major = re.match(r"\d+", version)
    if tool is Tool.JDK and major and int(major.group()) < OLDEST_JDK:
        raise MochiError(
            f"Mochi needs JDK {OLDEST_JDK} or later, but {place} is JDK {version}. "
            "Install a newer one, and set `[mochi-jdk].path` to its directory."
        )


def _check_pin(version: str, place: str, options: ToolchainSubsystem) -> None:
    scope = options.options_scope
    if not matches(version, options.version):
        raise MochiError(
            f"This repository pins {options.title} to {options.version} (`[{scope}].version`), "
            f'but {place} is {version}. Set `[{scope}].path` to the pinned one, or to "{SYSTEM}" '
            "if that is the machine's own. Or build with this one, by passing "
            "`--no-mochi-enforce-toolchain-versions`."
        )


def _find_here(tool: Tool, path: str | None, here: Client) -> Found:
    machine = Machine(here.named_caches / TOOLS_CACHE, here.environment, Path(sys.executable))
    found = installed.find(tool, machine, path)
    for name, target in found.links.items():
        machine.link(f"{directory_name(tool, found.identity)}/{name}", target)
    return Found(Toolchain(tool, found.version, found.identity, found.home), str(found.place))


@engine.rule(desc="Find a toolchain where the steps run")
async def find_elsewhere(request: ProbeRequest, workplace: Workplace) -> Found:
    """The search runs on the rules' own Python, since it may be a search for Python."""
    tool, recipe = request.tool, recipe_for(Tool.PYTHON, workplace.platform, None)
    assert recipe is not None
    python = await provide_packages(Packages(recipe, workplace.platform))
    stored = await store_toolchain(StoreRequest(python, ""))
    modules = (
        FileContent(f"mochi/{name}.py", (_PLUGIN / f"{name}.py").read_bytes())
        for name in _PROBE_MODULES
    )
    process = Process(
        [f"{python.home}/bin/python3", "-ISc", _PROBE, tool.value, request.path or ""],
        description=f"Find the installed {tool.value}",
        level=LogLevel.DEBUG,
        input_digest=await engine.create(CreateDigest(modules)),
        immutable_input_digests={python.directory: stored.digest},
        # No key says what is installed there, and it may change.
        cache_scope=ProcessCacheScope.PER_SESSION,
    )
    result = await run_process(process, workplace)
    if result.exit_code:
        said = result.stderr.decode(errors="replace").strip()
        raise MochiError(f"On the worker or in the container that runs the steps: {said}")
    found = json.loads(result.stdout)
    links = [SymlinkEntry(name, target) for name, target in found["links"].items()]
    scripts = [FileContent(name, text.encode(), True) for name, text in found["scripts"].items()]
    files = await engine.create(CreateDigest([*links, *scripts]))
    toolchain = Toolchain(tool, found["version"], found["identity"], found["home"], files)
    return Found(toolchain, found["place"])


@engine.rule(desc="Choose a toolchain")
async def choose_toolchain(
    need: Need,
    jdk: JdkSubsystem,
    rust: RustSubsystem,
    graalvm: GraalVmSubsystem,
    cc: CcSubsystem,
    python: PythonSubsystem,
    zig: ZigSubsystem,
    php: PhpSubsystem,
    mochi: MochiSubsystem,
    here: Client,
    workplace: Workplace,
) -> Found:
    tool = need.tool
    options = {
        Tool.JDK: jdk,
        Tool.RUST: rust,
        Tool.RUST_SOURCE: rust,
        Tool.GRAALVM: graalvm,
        Tool.CC: cc,
        Tool.PYTHON: python,
        Tool.ZIG: zig,
        Tool.PHP: php,
    }[tool]
    is_for_client = need.on_client or workplace.is_client
    platform = (CLIENT if is_for_client else workplace).platform
    has_graalvm = is_for_client and bool(here.environment.get("GRAALVM_HOME"))
    github = mochi.github_mirror
    download = None if need.program else _download(tool, options, platform, has_graalvm, github)
    is_pinned = mochi.enforce_toolchain_versions and not need.program
    if isinstance(download, Packages):
        place = "the one that the rules provide"
        if is_pinned:
            _check_pin(str(download.recipe.version(platform)), place, options)
        return Found(await provide_packages(download), place, is_for_client)
    if download:
        found = Found(await provide_archive(download), download.url)
        # An archive is pinned by its hash, and only some say their version.
        is_pinned = is_pinned and found.toolchain.version != installed.UNKNOWN
    else:
        path = need.program or (None if options.path == SYSTEM else options.path)
        if is_for_client:
            found = _find_here(tool, path, here)
        else:
            found = await find_elsewhere(ProbeRequest(tool, path))
    _check_age(tool, found.toolchain.version, found.place)
    if is_pinned:
        _check_pin(found.toolchain.version, found.place, options)
    return replace(found, is_for_client=is_for_client)


@engine.rule(desc="Bring a toolchain to the steps")
async def bring_toolchain(need: Need) -> Toolchain:
    found = await choose_toolchain(replace(need, without=""))
    if found.is_for_client or found.toolchain.files:
        return found.toolchain
    stored = await store_toolchain(StoreRequest(found.toolchain, need.without))
    return replace(found.toolchain, files=stored.digest)


@engine.rule(desc="Find a toolchain")
async def find_toolchain(tool: Tool) -> Toolchain:
    """For its version. Nothing is sent to a worker."""
    return (await choose_toolchain(Need(tool))).toolchain


def rules() -> list[Any]:
    return [*engine.collect(globals()), *client.rules(), *provided.rules(), *workplace_rules()]
