"""Provides `mochic.pex`: the one in the wheel, or else one built from this checkout's sources."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pants.engine.fs import CreateDigest, Digest, FileContent, MergeDigests, RemovePrefix
from pants.engine.process import Process
from pants.util.frozendict import FrozenDict
from pants.util.logging import LogLevel

from mochi import engine
from mochi.bundle import build_pex
from mochi.errors import MochiError
from mochi.journal.notes import Journal, run_noted
from mochi.subsystem import MochiSubsystem
from mochi.toolchains.client import Client
from mochi.toolchains.machine import stamp
from mochi.toolchains.rules import Tool, Toolchain, bring_toolchain
from mochi.toolchains.tool import Need
from mochi.toolchains.workplace import Workplace, run_process

PEX_NAME = "mochic.pex"

_BUNDLE = Path(build_pex.__file__).parent
_CHECKOUT = _BUNDLE.parents[2]
# The launcher names their directory after its contents, so one listing serves every run.
_vendored_files = cache(build_pex.vendored_files)


@dataclass(frozen=True)
class CompilerRequest:
    pass


@dataclass(frozen=True)
class Compiler:
    # Holds `mochic.pex`.
    digest: Digest
    # The same in parts, so that a change to one runtime reruns only the steps that read it.
    steps: Digest
    runtimes: FrozenDict[str, Digest]
    python: Toolchain


@dataclass(frozen=True)
class CompilerFiles:
    """Files of this machine, by their names in a sandbox. The stamp changes when they do."""

    files: tuple[tuple[str, str], ...]
    stamp: str
    python: Toolchain


@dataclass(frozen=True)
class StoredFiles:
    digest: Digest


@dataclass(frozen=True)
class CompilerPex:
    digest: Digest
    python: Toolchain


@dataclass(frozen=True)
class Bytecode:
    digest: Digest


@dataclass(frozen=True)
class BytecodeRequest:
    steps: Digest
    python: Toolchain


def _checkout_files(environment: Mapping[str, str]) -> dict[str, str]:
    pex_wheel = environment.get("MOCHI_PEX_WHEEL")
    parsers = environment.get("MOCHI_PARSER_REPOSITORY")
    c_libraries = environment.get("MOCHI_C_LIBRARIES")
    vendor = environment.get("MOCHI_VENDOR")
    if not (pex_wheel and parsers and c_libraries and vendor):
        raise MochiError(
            f"The Mochi plugin in {_BUNDLE.parent} has no compiler of its own. Install the "
            f"pants-mochi wheel instead, or run Pants through {_CHECKOUT / 'pants'}."
        )
    carried = build_pex.parser_jars(parsers) | build_pex.c_libraries(c_libraries)
    return {
        "pex.whl": pex_wheel,
        **{name: str(_BUNDLE / name) for name in ("build_pex.py", "preamble.py")},
        **{f"checkout/{name}": path for name, path in build_pex.source_files(_CHECKOUT).items()},
        **{f"checkout/{name}": path for name, path in carried.items()},
        **{f"checkout/{name}": path for name, path in _vendored_files(vendor).items()},
    }


# This rule and the next are slow. They take no options: pantsd may rerun a rule that does.
@engine.rule(desc="Read the Mochi compiler")
async def read_compiler(request: CompilerFiles) -> StoredFiles:
    files = [
        FileContent(name, Path(path).read_bytes(), name == PEX_NAME) for name, path in request.files
    ]
    return StoredFiles(await engine.create(CreateDigest(files)))


@engine.rule(desc="Take the Mochi compiler apart")
async def take_apart(built: CompilerPex) -> Compiler:
    [pex] = await engine.contents(built.digest)
    steps, runtimes = build_pex.take_apart(pex.content)
    contents = [steps, *runtimes.values()]
    steps_digest, *runtime_digests = await engine.concurrently(
        engine.create(CreateDigest(FileContent(*file) for file in each.items()))
        for each in contents
    )
    by_name = FrozenDict(zip(runtimes, runtime_digests))
    return Compiler(built.digest, steps_digest, by_name, built.python)


@engine.rule(desc="Load the Mochi compiler")
async def load_compiler(
    request: CompilerFiles, mochi: MochiSubsystem, journal: Journal, workplace: Workplace
) -> Compiler:
    python = request.python
    digest = (await read_compiler(request)).digest
    if request.files[0][0] != PEX_NAME:
        process = Process(
            [f"{python.home}/bin/python3", "-I", "build_pex.py", "checkout", PEX_NAME, "pex.whl"],
            description="Build the Mochi compiler",
            level=LogLevel.DEBUG,
            input_digest=digest,
            immutable_input_digests=python.mounts,
            append_only_caches=python.caches,
            output_files=[PEX_NAME],
            remote_cache_speculation_delay_millis=mochi.remote_cache_speculation_delay,
        )
        built = await run_noted(process, workplace, journal, [python])
        if built.exit_code != 0:
            said = built.stderr.decode(errors="replace")
            raise MochiError(f"{process.description} failed.\n\n{said}")
        digest = built.output_digest
    return await take_apart(CompilerPex(digest, python))


@engine.rule(desc="Find the Mochi compiler")
async def find_compiler(_: CompilerRequest, client: Client) -> Compiler:
    python = await bring_toolchain(Need(Tool.PYTHON))
    bundled = _BUNDLE / PEX_NAME
    files = {PEX_NAME: str(bundled)} if bundled.is_file() else _checkout_files(client.environment)
    return await load_compiler(CompilerFiles(tuple(files.items()), stamp(files.values()), python))


@engine.rule(desc="Compile the Mochi compiler for the workers")
async def compile_bytecode(request: BytecodeRequest, workplace: Workplace) -> Bytecode:
    """A worker keeps nothing, and Python takes longer to read the compiler than a step to run."""
    python, script = request.python, _BUNDLE / "bytecode.py"
    added = await engine.create(CreateDigest([FileContent(script.name, script.read_bytes())]))
    process = Process(
        [f"{python.home}/bin/python3", "-IS", script.name, "sources.zip", "compiled"],
        description="Compile the Mochi compiler for the workers",
        level=LogLevel.DEBUG,
        input_digest=await engine.merge(MergeDigests([request.steps, added])),
        immutable_input_digests=python.mounts,
        output_directories=["compiled"],
    )
    built = await run_process(process, workplace)
    if built.exit_code != 0:
        said = built.stderr.decode(errors="replace")
        raise MochiError(
            f"{process.description} failed.\n\n{said}\nA worker must be of the platform that Pants "
            "takes it for, and on Linux have glibc 2.28 or later."
        )
    return Bytecode(await engine.remove_prefix(RemovePrefix(built.output_digest, "compiled")))


def rules() -> list[Any]:
    return engine.collect(globals())
