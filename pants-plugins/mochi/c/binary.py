"""Compiles each library, and each part of the runtime, by itself, and links them."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass
from glob import escape
from typing import Any

from pants.engine.fs import AddPrefix, Digest, DigestSubset, MergeDigests, PathGlobs
from pants.util.frozendict import FrozenDict

from mochi import engine
from mochi.c.sources import SOURCES, CProgramRequest, lay_out_c, transpile_c_program
from mochi.c.target_types import HOST, CFlagsField, CSubsystem, LinkFlagsField
from mochi.compile.stamp import StampRequest, find_stamp
from mochi.errors import MochiError
from mochi.inference.program import target_at
from mochi.steps import Step, run_step
from mochi.toolchains.rules import CACHE_PATH, bring_toolchain
from mochi.toolchains.tool import Need, Tool

_OBJECTS = "__objects"
_PRODUCT = "program"
_RUNTIME = "libmochi"
_THIRD_PARTY = f"{_RUNTIME}/third_party"


@dataclass(frozen=True)
class CToolsRequest:
    platform: str


@dataclass(frozen=True)
class CTools:
    compiler: Need
    environment: FrozenDict[str, str] = FrozenDict()


@dataclass(frozen=True)
class CObjectsRequest:
    title: str
    sources: Digest
    platform: str
    flags: tuple[str, ...] | None
    has_threads: bool


@dataclass(frozen=True)
class CRuntimeRequest:
    directory: Digest


@dataclass(frozen=True)
class CRuntime:
    # By title.
    parts: tuple[tuple[str, Digest], ...]


@dataclass(frozen=True)
class CObjects:
    digest: Digest


@dataclass(frozen=True)
class CBinary:
    digest: Digest
    path: str = _PRODUCT


@engine.rule(desc="Find the C compiler for a platform")
async def find_c_tools(request: CToolsRequest, options: CSubsystem) -> CTools:
    platform, program = request.platform, options.cross_compilers.get(request.platform)
    if platform == HOST:
        await bring_toolchain(Need(Tool.CC))
        return CTools(Need(Tool.CC))
    cache = {"ZIG_GLOBAL_CACHE_DIR": f"{CACHE_PATH}/zig"}
    if program is None:
        await bring_toolchain(Need(Tool.ZIG))
        return CTools(Need(Tool.ZIG), FrozenDict(cache))
    need = Need(Tool.CC, program=program)
    try:
        found = await bring_toolchain(need)
    except MochiError:
        raise MochiError(
            f"`[mochi-c].cross_compilers` names {program} for {platform}, but no such compiler "
            "runs where the steps do. Install it, or correct the option."
        ) from None
    return CTools(need, FrozenDict({"CROSS_CC": f"{found.home}/bin/cc", **cache}))


@engine.rule(desc="Compile C")
async def compile_c(request: CObjectsRequest) -> CObjects:
    tools = await find_c_tools(CToolsRequest(request.platform))
    step = Step(
        "c_compile",
        {
            "platform": request.platform,
            "flags": request.flags,
            "has_threads": request.has_threads,
            "sources": SOURCES,
            "output": _OBJECTS,
        },
        f"Compile the C of {request.title} for {request.platform}",
        inputs=[request.sources],
        output_directories=[_OBJECTS],
        tools=[tools.compiler],
        runtimes=["c"],
        env=tools.environment,
        is_frequent=True,
    )
    return CObjects((await run_step(step)).digest)


@engine.rule(desc="Take libmochi apart")
async def find_runtime_parts(request: CRuntimeRequest) -> CRuntime:
    """Each is the same in every program that has it, and so is compiled once."""
    directory = request.directory
    files = [it for it in (await engine.snapshot(directory)).files if it.startswith(f"{_RUNTIME}/")]
    globs = {}
    for path in (each for each in files if each.endswith(".c")):
        folder = posixpath.dirname(path)
        if folder.startswith(_THIRD_PARTY):
            globs[folder] = [f"{folder}/*"]
        else:
            globs[path] = [escape(path), *[f"{_THIRD_PARTY}/*/*.h"] * folder.endswith("/with")]
    placed = await engine.add_prefix(AddPrefix(directory, SOURCES))
    digests = await engine.concurrently(
        engine.subset(DigestSubset(placed, PathGlobs(f"{SOURCES}/{glob}" for glob in each)))
        for each in globs.values()
    )
    return CRuntime(tuple(zip(globs, digests)))


@engine.rule(desc="Build a C binary")
async def build_c_binary(request: CProgramRequest) -> CBinary:
    # So that a missing one is named before anything is compiled.
    tools = await find_c_tools(CToolsRequest(request.platform))
    target = await target_at(request.address)
    program, directory = await engine.concurrently(transpile_c_program(request), lay_out_c(request))
    flags = target.get(CFlagsField).value
    units = [(each.name, each.sources) for each in program.libraries]
    units += (await find_runtime_parts(CRuntimeRequest(directory.added))).parts
    has_threads = "threads" in program.all_of("needs")
    objects = await engine.concurrently(
        compile_c(
            CObjectsRequest(
                title,
                sources,
                request.platform,
                flags,
                has_threads and not title.startswith(_THIRD_PARTY),
            )
        )
        for title, sources in units
    )
    stamp = await find_stamp(StampRequest(request.address, request.tests))
    step = Step(
        "c_link",
        {
            "platform": request.platform,
            "flags": flags,
            "link_flags": target.get(LinkFlagsField).value or (),
            "is_library": program.is_library,
            "externs": {
                name: at for each in program.libraries for name, at in each.externs.items()
            },
            "build_version": stamp.version,
            "objects": _OBJECTS,
            "output": _PRODUCT,
        },
        f"Link {request.address} for {request.platform}",
        inputs=[await engine.merge(MergeDigests(each.digest for each in objects))],
        output_files=[_PRODUCT],
        runtimes=["c"] if stamp.version else [],
        tools=[tools.compiler],
        env=tools.environment,
        is_frequent=True,
    )
    return CBinary((await run_step(step)).digest)


def rules() -> list[Any]:
    return engine.collect(globals())
