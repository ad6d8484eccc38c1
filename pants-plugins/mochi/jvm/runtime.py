"""Builds the runtime's jars, and what a worker needs to run javac."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from pants.engine.fs import Digest, MergeDigests, RemovePrefix
from pants.util.frozendict import FrozenDict

from mochi import engine
from mochi.compile.standard_library import standard_library_mount
from mochi.steps import Step, run_step
from mochi.subsystem import MochiSubsystem
from mochi.toolchains.rules import CACHE_PATH, bring_toolchain
from mochi.toolchains.tool import JAVAC
from mochi.toolchains.toolchain import TOOLS_PATH

_RUNTIME_JAR = "mochi-runtime.jar"
_RUNTIME_MOUNT = "__runtime"
_PREBUILT = f"{TOOLS_PATH}/javac"


@dataclass(frozen=True)
class JavacToolRequest:
    pass


@dataclass(frozen=True)
class JavacTool:
    mounts: FrozenDict[str, Digest]


@dataclass(frozen=True)
class RuntimeRequest:
    pass


@dataclass(frozen=True)
class ParserRequest:
    name: str


@dataclass(frozen=True)
class Runtime:
    digest: Digest
    jars: tuple[str, ...]
    tool: JavacTool

    @property
    def mounts(self) -> dict[str, Digest]:
        """For a step that compiles against it."""
        return {_RUNTIME_MOUNT: self.digest, **self.tool.mounts}

    def javac_settings(self, classpath: Iterable[str], mochi: MochiSubsystem) -> dict[str, Any]:
        mounted = [f"{_RUNTIME_MOUNT}/{each}" for each in self.jars]
        return {"classpath": [*mounted, *classpath], **_javac_settings(mochi)}


def _javac_settings(mochi: MochiSubsystem) -> dict[str, Any]:
    return {"warm": mochi.warm_javac, "cache": CACHE_PATH, "prebuilt": _PREBUILT}


@engine.rule(desc="Prepare javac for the workers")
async def find_javac_tool(_: JavacToolRequest) -> JavacTool:
    """This machine keeps the tool in a cache, and a server of it. A worker keeps neither."""
    if not (await bring_toolchain(JAVAC)).files:
        return JavacTool(FrozenDict())
    step = Step(
        "javac_tool",
        {"output": "tool"},
        "Prepare javac for the workers",
        output_directories=["tool"],
        tools=[JAVAC],
    )
    files = await engine.remove_prefix(RemovePrefix((await run_step(step)).digest, "tool"))
    return JavacTool(FrozenDict({_PREBUILT: files}))


@engine.rule(desc="Build the Mochi runtime")
async def build_runtime(_: RuntimeRequest, mochi: MochiSubsystem) -> Runtime:
    tool = await find_javac_tool(JavacToolRequest())
    built = await run_step(
        Step(
            "jvm_runtime",
            {"output": _RUNTIME_JAR, **_javac_settings(mochi)},
            "Build the Mochi runtime",
            output_files=[_RUNTIME_JAR],
            runtimes=["jvm"],
            mounts={**tool.mounts, **await standard_library_mount("jvm")},
            tools=[JAVAC],
        )
    )
    return Runtime(built.digest, (_RUNTIME_JAR,), tool)


@engine.rule(desc="Build a parser of the Mochi runtime")
async def build_parser(request: ParserRequest, mochi: MochiSubsystem) -> Runtime:
    runtime, jar = await build_runtime(RuntimeRequest()), f"mochi-{request.name}.jar"
    settings = {"parser": request.name, "runtime": _RUNTIME_JAR, "output": jar}
    built = await run_step(
        Step(
            "jvm_parser",
            {**settings, **_javac_settings(mochi)},
            f"Build the {request.name.upper()} parser",
            inputs=[runtime.digest],
            mounts=runtime.tool.mounts,
            output_files=[jar],
            runtimes=["jvm"],
            tools=[JAVAC],
        )
    )
    return Runtime(built.digest, (jar,), runtime.tool)


async def runtime_with(parsers: Iterable[str]) -> Runtime:
    runtime = await build_runtime(RuntimeRequest())
    built = await engine.concurrently(build_parser(ParserRequest(n)) for n in sorted(set(parsers)))
    digest = await engine.merge(MergeDigests([runtime.digest, *(each.digest for each in built)]))
    jars = tuple(jar for each in (runtime, *built) for jar in each.jars)
    return Runtime(digest, jars, runtime.tool)


def rules() -> list[Any]:
    return engine.collect(globals())
