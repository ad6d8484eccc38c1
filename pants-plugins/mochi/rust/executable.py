"""Compiles a crate, against a runtime that all crates with the same features share."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pants.engine.addresses import Address
from pants.engine.fs import EMPTY_DIGEST, AddPrefix, Digest, DigestSubset, PathGlobs, RemovePrefix
from pants.util.logging import LogLevel

from mochi import engine
from mochi.compile.stamp import StampRequest, find_stamp
from mochi.compile.standard_library import standard_library_mount
from mochi.rust.crate import CrateRequest, Imported, generate_crate
from mochi.rust.platform_tools import (
    PlatformToolsRequest,
    RegistryAccessRequest,
    find_platform_tools,
    registry_access,
)
from mochi.rust.sysroot import SysrootRequest, build_sysroot
from mochi.rust.target_types import HOST
from mochi.steps import Step, run_step
from mochi.toolchains.rules import CACHE_PATH, find_toolchain
from mochi.toolchains.tool import LINKER, Tool

_TOOLS = (Tool.RUST, Tool.CC)
_CRATES = "third-party"
_RUNTIME = "runtime"
_CRATE = "crate"
_PROGRAM = "program"


@dataclass(frozen=True)
class RustRuntimeRequest:
    triple: str
    features: tuple[str, ...]
    imported: Imported

    @property
    def extras(self) -> list[str]:
        """Each needs third-party crates."""
        return [*self.features, *self.imported[0]]


@dataclass(frozen=True)
class RustRuntime:
    digest: Digest


@dataclass(frozen=True)
class ExecutableRequest:
    """For a `mochi_rust_crate` with a `main`, a Python extension, or the tests of any file."""

    address: Address
    triple: str = HOST
    tests: bool = False


@dataclass(frozen=True)
class Executable:
    digest: Digest
    path: str = _PROGRAM


async def _third_party(request: RustRuntimeRequest) -> Digest:
    """The one step that may use the network. The next one checks each file's SHA-256."""
    if not request.extras:
        return EMPTY_DIGEST
    access = await registry_access(RegistryAccessRequest())
    step = Step(
        "rust_fetch",
        {
            "features": request.features,
            "imported": request.imported,
            "access": access.path,
            "output": _CRATES,
        },
        f"Fetch the crates for {', '.join(request.extras)}",
        output_directories=[_CRATES],
        tools=[Tool.RUST],
        runtimes=["rust"],
        fetches=True,
        on_client=True,
    )
    return (await run_step(step)).digest


@engine.rule(desc="Build the Rust runtime")
async def build_rust_runtime(request: RustRuntimeRequest) -> RustRuntime:
    tools = await find_platform_tools(PlatformToolsRequest(request.triple))
    sysroot = await build_sysroot(SysrootRequest(request.triple))
    step = Step(
        "rust_runtime",
        {
            "platform": request.triple,
            "features": request.features,
            "imported": request.imported,
            "crates": _CRATES,
            "output": _RUNTIME,
        },
        f"Build the Rust runtime for {', '.join([request.triple, *request.extras])}",
        inputs=[await _third_party(request)],
        output_directories=[_RUNTIME],
        # Only third-party crates have build scripts to link, and C.
        tools=[tools.rust, *([Tool.CC] if request.extras else []), *tools.cross_compiler],
        runtimes=["rust"],
        mounts={**await standard_library_mount("rust"), **sysroot.mounts},
        env={**tools.environment, **sysroot.environment},
        level=LogLevel.INFO,
    )
    output = await run_step(step)
    return RustRuntime(await engine.remove_prefix(RemovePrefix(output.digest, _RUNTIME)))


@engine.rule(desc="Build a Rust executable")
async def build_executable(request: ExecutableRequest) -> Executable:
    # So that a missing one is named before anything is compiled.
    await engine.concurrently(find_toolchain(tool) for tool in _TOOLS)
    crate = await generate_crate(CrateRequest(request.address, request.tests))
    runtime, tools, code = await engine.concurrently(
        build_rust_runtime(RustRuntimeRequest(request.triple, crate.features, crate.imported)),
        find_platform_tools(PlatformToolsRequest(request.triple)),
        engine.subset(DigestSubset(crate.digest, PathGlobs(["src/**", "cffi/**"]))),
    )
    stamp = await find_stamp(StampRequest(request.address, request.tests))
    has_c = "cffi" in (await engine.snapshot(code)).dirs
    sysroot = await build_sysroot(SysrootRequest(request.triple))
    step = Step(
        "rust_link",
        {
            "platform": request.triple,
            "features": crate.features,
            "externs": dict(crate.externs),
            "build_version": stamp.version,
            "tests": request.tests,
            "crate": _CRATE,
            "runtime": _RUNTIME,
            "cache": CACHE_PATH,
            "output": _PROGRAM,
        },
        f"Build the executable of {request.address} for {request.triple}",
        inputs=[await engine.add_prefix(AddPrefix(code, _CRATE))],
        mounts={_RUNTIME: runtime.digest, **sysroot.mounts},
        output_files=[_PROGRAM],
        tools=[tools.rust, Tool.CC if has_c else LINKER, *tools.cross_compiler],
        runtimes=["rust"],
        env={**tools.environment, **sysroot.environment},
        is_frequent=True,
    )
    return Executable((await run_step(step)).digest)


def rules() -> list[Any]:
    return engine.collect(globals())
