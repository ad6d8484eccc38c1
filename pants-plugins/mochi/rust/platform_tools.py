"""What cargo and rustc need, beyond the toolchains that every step can have."""

from __future__ import annotations

import json
import os
import tempfile
from dataclasses import dataclass
from typing import Any

from pants.util.frozendict import FrozenDict

from mochi import engine
from mochi.errors import MochiError
from mochi.rust.target_types import HOST
from mochi.toolchains.client import Client, proxies
from mochi.toolchains.rules import CACHE_NAME, CACHE_PATH, bring_toolchain
from mochi.toolchains.subsystems import RustSubsystem
from mochi.toolchains.tool import Need, Tool
from mochi.toolchains.workplace import Workplace

_ACCESS_FILE = "cargo-access.json"
_ACCESS_VARIABLES = ("HOME", "PATH", "SSL_CERT_DIR", "SSL_CERT_FILE")


@dataclass(frozen=True)
class PlatformToolsRequest:
    triple: str


@dataclass(frozen=True)
class PlatformTools:
    rust: Need
    # The platform's C cross-compiler, if the repository has one, and the variable that names it.
    cross_compiler: tuple[Need, ...] = ()
    environment: FrozenDict[str, str] = FrozenDict()


@dataclass(frozen=True)
class RegistryAccessRequest:
    pass


@dataclass(frozen=True)
class RegistryAccess:
    """A file with the user's mirrors, proxies and tokens, which must stay out of cache keys."""

    path: str


@engine.rule(desc="Find the tools for a platform of Rust")
async def find_platform_tools(
    request: PlatformToolsRequest, options: RustSubsystem, workplace: Workplace
) -> PlatformTools:
    processor = "aarch64" if workplace.platform.endswith("arm64") else "x86_64"
    other_platforms = rf"(.*/)?lib/rustlib/(?!{processor}-)[^/]+-[^/]+"
    rust = Need(Tool.RUST, other_platforms if request.triple == HOST else "")
    program = options.cross_compilers.get(request.triple)
    if program is None:
        return PlatformTools(rust)
    need = Need(Tool.CC, program=program)
    try:
        found = await bring_toolchain(need)
    except MochiError:
        raise MochiError(
            f"`[mochi-rust].cross_compilers` names {program} for {request.triple}, but no such "
            "compiler runs where the steps do. Install it, or correct the option."
        ) from None
    variable = f"CC_{request.triple.replace('-', '_')}"
    return PlatformTools(rust, (need,), FrozenDict({variable: f"{found.home}/bin/cc"}))


@engine.rule(desc="Pass on the user's Cargo settings")
async def registry_access(request: RegistryAccessRequest, client: Client) -> RegistryAccess:
    variables = proxies(client.environment) | {
        name: value
        for name, value in client.environment.items()
        if name in _ACCESS_VARIABLES or name.startswith("CARGO_")
    }
    directory = client.named_caches / CACHE_NAME
    directory.mkdir(parents=True, exist_ok=True)
    # A temporary file is readable by its owner alone.
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=directory, delete=False) as file:
        json.dump(variables, file)
    os.replace(file.name, directory / _ACCESS_FILE)
    return RegistryAccess(f"{CACHE_PATH}/{_ACCESS_FILE}")


def rules() -> list[Any]:
    return engine.collect(globals())
