"""Puts Mochi libraries on the class path of Java code, `junit_tests` and `deploy_jar`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pants.backend.java.target_types import JavaFieldSet, JavaGeneratorFieldSet
from pants.engine.fs import MergeDigests
from pants.engine.target import FieldSet
from pants.engine.unions import UnionRule
from pants.jvm.compile import (
    ClasspathDependenciesRequest,
    ClasspathEntry,
    ClasspathEntryRequest,
    CompileResult,
    FallibleClasspathEntry,
)
from pants.jvm.subsystems import JvmSubsystem

from mochi import engine
from mochi.compile.request import library_requests
from mochi.errors import MochiError
from mochi.inference.program import ProgramRequest, find_program
from mochi.inference.scan import Headers
from mochi.jvm.foreign import refuse_mixed_cycle
from mochi.jvm.javac import compile_libraries, compile_library
from mochi.jvm.runtime import runtime_with
from mochi.jvm.transpile import transpile
from mochi.maven import calls
from mochi.maven.fetch import FetchRequest, fetch_jars
from mochi.maven.lockfile import PinsRequest, find_pins
from mochi.maven.requirements import requirements_of
from mochi.subsystem import MochiSubsystem
from mochi.target_types import MochiLibrarySourcesField, MochiSourceField


@dataclass(frozen=True)
class SourceFieldSet(FieldSet):
    required_fields = (MochiSourceField,)


@dataclass(frozen=True)
class LibraryFieldSet(FieldSet):
    required_fields = (MochiLibrarySourcesField,)


class MochiEntryRequest(ClasspathEntryRequest):
    field_sets = (SourceFieldSet, LibraryFieldSet)
    # Only so that a cycle with Java comes here, to be explained.
    field_sets_consume_only = (JavaFieldSet, JavaGeneratorFieldSet)


@engine.rule(desc="Compile Mochi for Java")
async def provide_entry(
    request: MochiEntryRequest, headers: Headers, mochi: MochiSubsystem, jvm: JvmSubsystem
) -> FallibleClasspathEntry:
    component, name = request.component, str(request.component)
    refuse_mixed_cycle(component)
    needs = await calls.classpath_entries(
        await calls.classpath_dependencies(ClasspathDependenciesRequest(request))
    )
    dependencies = needs.if_all_succeeded()
    if dependencies is None:
        return FallibleClasspathEntry(name, CompileResult.DEPENDENCY_FAILED, None, 1)
    sources = [each for each in component.members if each.has_field(MochiSourceField)]
    if not sources:
        # A `mochi_library` stands for its files.
        digest = await engine.merge(MergeDigests(each.digest for each in dependencies))
        entry = ClasspathEntry.merge(digest, dependencies)
        return FallibleClasspathEntry(name, CompileResult.SUCCEEDED, entry, 0)

    programs = await engine.concurrently(find_program(ProgramRequest(t.address)) for t in sources)
    requests = [library_requests(program, mochi, jvm) for program in programs]
    own = list(dict.fromkeys(each[-1] for each in requests))
    compiled = await engine.concurrently(compile_library(each) for each in own)
    if failures := [each.failure for each in compiled if not each.jar]:
        return FallibleClasspathEntry(
            name, CompileResult.FAILED, None, 1, None, "\n".join(failures)
        )

    # javac sees no indirect dependency, yet needs each class that a signature mentions.
    transpiled = await engine.concurrently(transpile(each) for each in own)
    mentioned = {library for each in transpiled if each.surface for library in each.surface.stubs}
    visible = dict.fromkeys(r for each in requests for r in each if r.library.name in mentioned)
    libraries, shared = await compile_libraries(list(visible), [[each] for each in visible])
    jars = [*libraries, *shared]
    if failures := [each.failure for each in jars if each.failure]:
        raise MochiError.in_sources(sources[0].address, failures)
    runtime = await runtime_with(name for each in transpiled for name in each.parsers)
    pins = await find_pins(PinsRequest(request.resolve.name, requirements_of(sources, headers)))
    locked = await fetch_jars(FetchRequest(pins.jars))
    entry = ClasspathEntry(
        await engine.merge(MergeDigests([runtime.digest, *(each.digest for each in jars)])),
        [*(each.jar for each in jars), *runtime.jars],
        [*dependencies, ClasspathEntry(locked.digest, (pin.file_name for pin in pins.jars))],
    )
    return FallibleClasspathEntry(name, CompileResult.SUCCEEDED, entry, 0)


def rules() -> list[Any]:
    return [*engine.collect(globals()), UnionRule(ClasspathEntryRequest, MochiEntryRequest)]
