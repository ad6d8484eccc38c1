"""Compiles each library's Java against stubs, so that no javac waits for another."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from pants.engine.addresses import Address
from pants.engine.fs import EMPTY_DIGEST, Digest, MergeDigests, RemovePrefix
from pants.jvm.subsystems import JvmSubsystem
from pants.util.frozendict import FrozenDict

from mochi import engine
from mochi.compile.request import LibraryRequest, library_requests
from mochi.compile.standard_library import standard_library_mount
from mochi.errors import MochiError
from mochi.inference.program import ProgramRequest, find_program
from mochi.jvm.classpath import java_of
from mochi.jvm.transpile import Bundle, transpile
from mochi.steps import Step, failure_text, run_step, try_step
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


@dataclass(frozen=True)
class CompiledLibrary:
    """Without a jar, either it has a `failure` or one of the libraries below it has."""

    digest: Digest = EMPTY_DIGEST
    jar: str = ""
    failure: str = ""


@dataclass(frozen=True)
class SharedTypesRequest:
    # The last one's class path serves them all.
    libraries: tuple[LibraryRequest, ...]


@dataclass(frozen=True)
class JvmProgramRequest:
    address: Address
    tests: bool = False


@dataclass(frozen=True)
class JvmProgram:
    digest: Digest
    # The name and the jar of each library, the entry's first, and then of their shared types.
    jars: tuple[tuple[str, str], ...]
    main_class: str
    test_class: str | None
    resolve: str
    parsers: tuple[str, ...]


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


async def _javac(
    request: LibraryRequest,
    java: Sequence[Bundle],
    stubs: Sequence[Bundle],
    jar: str,
    description: str,
    mochi: MochiSubsystem,
    parsers: Sequence[str] = (),
) -> CompiledLibrary:
    runtime = await runtime_with(parsers)
    called = await java_of(request)
    mounted = [f"{_RUNTIME_MOUNT}/{each}" for each in runtime.jars]
    step = Step(
        "javac",
        {
            "java": [each.path for each in java],
            "stubs": [each.path for each in stubs],
            "classpath": [*mounted, *called.settings["classpath"]],
            "output": jar,
            **_javac_settings(mochi),
        },
        description,
        inputs=[*called.inputs, *(each.digest for each in (*java, *stubs))],
        mounts={_RUNTIME_MOUNT: runtime.digest, **runtime.tool.mounts},
        output_files=[jar],
        tools=[JAVAC],
        is_frequent=True,
    )
    result = await try_step(step)
    if result.exit_code != 0:
        return CompiledLibrary(failure=failure_text(step, result))
    return CompiledLibrary(result.output_digest, jar)


@engine.rule(desc="Compile a Mochi library")
async def compile_library(request: LibraryRequest, mochi: MochiSubsystem) -> CompiledLibrary:
    # The runtime is asked for now, so that it builds while the library is transpiled.
    transpiled, _ = await engine.concurrently(transpile(request), build_runtime(RuntimeRequest()))
    if not transpiled.java:
        return CompiledLibrary(failure=transpiled.failure)
    stubs = [*transpiled.imported_stubs, *filter(None, [transpiled.shared])]
    java, description = [transpiled.java], f"Compile {request.library.name}"
    jar = request.file("jar")
    return await _javac(request, java, stubs, jar, description, mochi, transpiled.parsers)


@engine.rule(desc="Compile the types that Mochi libraries share")
async def compile_shared_types(
    request: SharedTypesRequest, mochi: MochiSubsystem
) -> CompiledLibrary:
    """Always against stubs, so that a class has the same bytes whoever asks for it.

    There is no jar if the libraries share no type.
    """
    transpiled = await engine.concurrently(transpile(each) for each in request.libraries)
    java: list[Bundle] = []
    stubs: dict[Bundle, None] = {}
    for each in transpiled:
        if each.shared and each.surface:
            java.append(each.shared)
            stubs.update(dict.fromkeys((*each.imported_stubs, *each.surface.stubs.values())))
    if not java:
        return CompiledLibrary()
    last = request.libraries[-1]
    # Java can come to have the types of a library alone beside those of its whole program.
    jar = last.file("types.jar" if len(request.libraries) == 1 else "all-types.jar")
    description = f"Define the shared types of {last.library.name}"
    return await _javac(last, java, list(stubs), jar, description, mochi)


async def compile_libraries(
    libraries: Sequence[LibraryRequest], sharing: Sequence[Sequence[LibraryRequest]]
) -> tuple[tuple[CompiledLibrary, ...], list[CompiledLibrary]]:
    """Each library's own jar, and a jar of types for each group in `sharing` that has any."""
    compiled = await engine.concurrently(
        [
            *(compile_library(each) for each in libraries),
            *(compile_shared_types(SharedTypesRequest(tuple(each))) for each in sharing),
        ]
    )
    shared = [each for each in compiled[len(libraries) :] if each.jar or each.failure]
    return compiled[: len(libraries)], shared


@engine.rule(desc="Compile a Mochi program")
async def compile_program(
    request: JvmProgramRequest, mochi: MochiSubsystem, jvm: JvmSubsystem
) -> JvmProgram:
    program = await find_program(ProgramRequest(request.address, request.tests))
    requests = library_requests(program, mochi, jvm)
    compiled, shared = await compile_libraries(requests, [requests])
    if failures := [each.failure for each in (*compiled, *shared) if each.failure]:
        raise MochiError.in_sources(request.address, failures)
    transpiled = await engine.concurrently(transpile(each) for each in requests)
    entry = transpiled[-1]
    jars = [(each.library.name, result.jar) for each, result in zip(requests, compiled)]
    return JvmProgram(
        await engine.merge(MergeDigests(each.digest for each in (*compiled, *shared))),
        (*reversed(jars), *(("(shared types)", each.jar) for each in shared)),
        str(entry.classes["main"]),
        entry.classes["test"],
        requests[-1].options.resolve,
        tuple(sorted({name for each in transpiled for name in each.parsers})),
    )


def rules() -> list[Any]:
    return engine.collect(globals())
