"""Compiles the Java that transpiling has left, against stubs, so that nothing waits for it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pants.engine.addresses import Address
from pants.engine.fs import EMPTY_DIGEST, Digest, MergeDigests
from pants.jvm.subsystems import JvmSubsystem

from mochi import engine
from mochi.compile.request import LibraryRequest, library_requests
from mochi.errors import MochiError
from mochi.inference.program import ProgramRequest, find_program
from mochi.jvm.classpath import java_of
from mochi.jvm.runtime import runtime_with
from mochi.jvm.transpile import Bundle, transpile
from mochi.steps import Step, failure_text, try_step
from mochi.subsystem import MochiSubsystem
from mochi.toolchains.tool import JAVAC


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
    step = Step(
        "javac",
        {
            "java": [each.path for each in java],
            "stubs": [each.path for each in stubs],
            "output": jar,
            **runtime.javac_settings(called.settings["classpath"], mochi),
        },
        description,
        inputs=[*called.inputs, *(each.digest for each in (*java, *stubs))],
        mounts=runtime.mounts,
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
    transpiled = await transpile(request)
    jar = request.file("jar")
    if transpiled.jar:
        return CompiledLibrary(transpiled.jar, jar)
    if not transpiled.java:
        return CompiledLibrary(failure=transpiled.failure)
    stubs = [*transpiled.imported_stubs, *filter(None, [transpiled.shared])]
    java, description = [transpiled.java], f"Run javac on {request.library.name}"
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
