"""Rust's standard library for musl, which conda-forge lacks, from its sources and Zig."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pants.engine.fs import Digest, RemovePrefix
from pants.util.frozendict import FrozenDict
from pants.util.logging import LogLevel

from mochi import engine
from mochi.rust.platform_tools import RegistryAccessRequest, registry_access
from mochi.rust.target_types import triple_of
from mochi.steps import Step, run_step
from mochi.toolchains.rules import bring_toolchain
from mochi.toolchains.subsystems import RustSubsystem
from mochi.toolchains.tool import Need, Tool

_CRATES = "third-party"
_SYSROOT = "__sysroot"


@dataclass(frozen=True)
class SysrootRequest:
    triple: str


@dataclass(frozen=True)
class Sysroot:
    """What a step is given to find it. Nothing, where the toolchain's own serves."""

    mounts: FrozenDict[str, Digest] = FrozenDict()
    environment: FrozenDict[str, str] = FrozenDict()


@engine.rule(desc="Build Rust's standard library for musl")
async def build_sysroot(request: SysrootRequest, options: RustSubsystem) -> Sysroot:
    is_provided = not (options.path or options.archives)
    if not (is_provided and request.triple in map(triple_of, ("linux-x64", "linux-arm64"))):
        return Sysroot()
    access = await registry_access(RegistryAccessRequest())
    library = f"{(await bring_toolchain(Need(Tool.RUST_SOURCE))).home}/library"
    fetch = Step(
        "rust_sysroot_fetch",
        {"library": library, "access": access.path, "output": _CRATES},
        "Fetch the crates of Rust's standard library",
        output_directories=[_CRATES],
        tools=[Tool.RUST, Tool.RUST_SOURCE],
        runtimes=["rust"],
        fetches=True,
        on_client=True,
    )
    build = Step(
        "rust_sysroot",
        {"platform": request.triple, "library": library, "crates": _CRATES, "output": _SYSROOT},
        f"Build Rust's standard library for {request.triple} (this takes minutes)",
        inputs=[(await run_step(fetch)).digest],
        output_directories=[_SYSROOT],
        tools=[Tool.RUST, Tool.RUST_SOURCE, Tool.CC, Tool.ZIG],
        runtimes=["rust"],
        level=LogLevel.INFO,
    )
    digest = await engine.remove_prefix(RemovePrefix((await run_step(build)).digest, _SYSROOT))
    return Sysroot(FrozenDict({_SYSROOT: digest}), FrozenDict({"MOCHI_RUST_SYSROOT": _SYSROOT}))


def rules() -> list[Any]:
    return engine.collect(globals())
