"""Runs one step of the compiler, `mochic step NAME`, as a hermetic process.

Every process of a Mochi build is made here. Its key holds no absolute path and nothing of the
user's environment, so that any machine can reuse its result. On a remote worker it has the same
command and variables, gets its tools as inputs, and keeps nothing for the next step.
"""

from __future__ import annotations

import hashlib
import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pants.engine.fs import CreateDigest, Digest, FileContent, MergeDigests
from pants.engine.process import FallibleProcessResult, Process, ProcessCacheScope
from pants.option.global_options import GlobalOptions
from pants.util.frozendict import FrozenDict
from pants.util.logging import LogLevel

from mochi import engine
from mochi.bundle.build_pex import STEPS_BYTECODE, STEPS_SCRIPT, WARM_VARIABLE
from mochi.bundle.compiler import BytecodeRequest, CompilerRequest, compile_bytecode, find_compiler
from mochi.errors import MochiError
from mochi.journal.notes import Journal, run_noted
from mochi.pool import POOL
from mochi.subsystem import MochiSubsystem
from mochi.toolchains.rules import CACHE_NAME, CACHE_PATH, bring_toolchain
from mochi.toolchains.tool import Need, Tool
from mochi.toolchains.toolchain import Toolchain
from mochi.toolchains.workplace import CLIENT, Workplace

logger = logging.getLogger(__name__)

_COMPILER = "__mochic"
RUNTIMES = "__runtimes"
STANDARD_RUNTIME = "std"
_REQUEST = "__request.json"
_TICKET = "__ticket"
_HOME_VARIABLES = {Tool.JDK: "JAVA_HOME", Tool.GRAALVM: "GRAALVM_HOME"}


def frozen(value: Any) -> Any:
    """Of what JSON can hold."""
    if isinstance(value, (dict, FrozenDict)):
        return FrozenDict({key: frozen(each) for key, each in value.items()})
    return tuple(map(frozen, value)) if isinstance(value, (list, tuple)) else value


@dataclass(frozen=True)
class Step:
    """Lists and dicts are accepted, and frozen. Paths are relative to the sandbox."""

    name: str
    # Anything that JSON can hold.
    request: Mapping[str, Any] = field(compare=False)
    description: str
    inputs: Sequence[Digest] = ()
    output_files: Sequence[str] = ()
    output_directories: Sequence[str] = ()
    # Found by the step through `JAVA_HOME`, `GRAALVM_HOME` and `PATH`, which are relative paths.
    # A `Need` says how little of the toolchain a worker must be sent.
    tools: Sequence[Tool | Need] = ()
    # The directories of `runtime/` whose sources it reads.
    runtimes: Sequence[str] = ()
    # Large read-only inputs, which Pants links instead of copying.
    mounts: Mapping[str, Digest] = FrozenDict()
    env: Mapping[str, str] = FrozenDict()
    # Named caches, which only a step on this machine has.
    caches: Mapping[str, str] = FrozenDict()
    # True if it needs the user's network, logins or files, and so never runs on a worker.
    on_client: bool = False
    # True if it is short and runs often, so that a compiler is worth keeping ready for the next.
    is_frequent: bool = False
    timeout_seconds: int | None = None
    concurrency_available: int = 0
    cache_scope: ProcessCacheScope = ProcessCacheScope.SUCCESSFUL
    level: LogLevel = LogLevel.DEBUG
    # False where two runs are known to write different bytes.
    reproducible: bool = True
    # True if its outputs are third-party files, which a build record lists as dependencies.
    fetches: bool = False
    request_json: str = field(init=False)

    def __post_init__(self) -> None:
        for name in ("inputs", "output_files", "output_directories", "tools", "runtimes"):
            object.__setattr__(self, name, tuple(getattr(self, name)))
        for name in ("mounts", "env", "caches"):
            object.__setattr__(self, name, FrozenDict(getattr(self, name)))
        object.__setattr__(self, "request", frozen(self.request))
        text = json.dumps(self.request, sort_keys=True, default=dict)
        object.__setattr__(self, "request_json", text)


@dataclass(frozen=True)
class StepOutput:
    digest: Digest
    stdout: bytes


@dataclass(frozen=True)
class Warmth:
    """How frequent steps find a compiler that is already running."""

    is_kept: bool = False
    # Through Pants' pool of servers, which spares pantsd a fork for each. It changes no key.
    by_nailgun: bool = False


_COLD = Warmth()


@engine.rule(desc="Choose how to start Mochi's steps")
async def choose_warmth(
    mochi: MochiSubsystem, options: GlobalOptions, workplace: Workplace
) -> Warmth:
    # Pants counts each server as a JVM against this, which may leave fewer than there are cores.
    is_limited = options.process_total_child_memory_usage is not None
    keeps_sandboxes = options.keep_sandboxes.value != "never"
    suits = workplace.is_client and not (is_limited or keeps_sandboxes)
    return Warmth(True, suits) if mochi.warm_compiler else _COLD


def _environment(toolchains: Sequence[Toolchain]) -> dict[str, str]:
    return {
        "LC_ALL": "C.UTF-8",
        "PATH": ":".join(f"{toolchain.home}/bin" for toolchain in toolchains),
        "MOCHI_RUNTIMES": RUNTIMES,
        "PEX_ROOT": f"{CACHE_PATH}/pex",
        **{_HOME_VARIABLES[t.tool]: t.home for t in toolchains if t.tool in _HOME_VARIABLES},
    }


async def _toolchains(step: Step) -> tuple[Toolchain, ...]:
    needs: dict[Need, Need] = {}
    for each in (*step.tools, Tool.PYTHON):
        need = replace(each if isinstance(each, Need) else Need(each), on_client=step.on_client)
        whole = replace(need, without="")
        # Two parts of one toolchain would meet in the sandbox.
        needs[whole] = need if needs.get(whole, need) == need else whole
    return await engine.concurrently(bring_toolchain(need) for need in needs.values())


def _command(step: Step, warmth: Warmth) -> tuple[list[str], list[FileContent]]:
    """The compiler's arguments, and the files that they name."""
    arguments = ["step", step.name, _REQUEST]
    request = FileContent(_REQUEST, step.request_json.encode())
    if not warmth.is_kept:
        return arguments, [request]
    inputs = "".join(each.fingerprint for each in step.inputs)
    arguments.append(hashlib.sha256(request.content + inputs.encode()).hexdigest())
    # Pants takes what ends in a class path for the server's command, and sends it the rest.
    ticket = FileContent(_TICKET, " ".join(arguments).encode())
    return ["-cp", _COMPILER, *arguments], [request, ticket]


async def step_process(step: Step, speculation_delay: int = 0, warmth: Warmth = _COLD) -> Process:
    arguments, files = _command(step, warmth)
    compiler, request = await engine.concurrently(
        find_compiler(CompilerRequest()), engine.create(CreateDigest(files))
    )
    toolchains = await _toolchains(step)
    mounts = {_COMPILER: compiler.steps}
    for runtime in step.runtimes:
        mounts[f"{RUNTIMES}/{runtime}"] = compiler.runtimes[runtime]
    for toolchain in toolchains:
        mounts.update(toolchain.mounts)
    [python] = (each for each in toolchains if each.tool is Tool.PYTHON)
    if python.files:
        bytecode = await compile_bytecode(BytecodeRequest(compiler.steps, python))
        mounts[STEPS_BYTECODE] = bytecode.digest
    caches = {} if python.files else {CACHE_NAME: CACHE_PATH, **python.caches, **step.caches}
    mochic = (f"{python.home}/bin/python3", "-IS", f"{_COMPILER}/{STEPS_SCRIPT}")
    servers = {WARM_VARIABLE: f"{CACHE_PATH}/warm-steps"} if warmth.is_kept else {}
    return Process(
        [*mochic, *arguments],
        description=step.description,
        level=step.level,
        input_digest=await engine.merge(MergeDigests([request, *step.inputs])),
        immutable_input_digests={**mounts, **step.mounts},
        env={**_environment(toolchains), **step.env, **servers},
        use_nailgun=[_COMPILER] if warmth.by_nailgun and POOL.admits_a_step() else (),
        append_only_caches=caches,
        output_files=step.output_files,
        output_directories=step.output_directories,
        timeout_seconds=step.timeout_seconds,
        concurrency_available=step.concurrency_available,
        cache_scope=step.cache_scope,
        remote_cache_speculation_delay_millis=speculation_delay,
    )


@engine.rule(desc="Run a step of the Mochi compiler")
async def try_step(
    step: Step, mochi: MochiSubsystem, journal: Journal, workplace: Workplace, warmth: Warmth
) -> FallibleProcessResult:
    delay = mochi.remote_cache_speculation_delay
    process = await step_process(step, delay, warmth if step.is_frequent else _COLD)
    toolchains = await _toolchains(step) if journal.is_kept else ()
    where = CLIENT if step.on_client else workplace
    return await run_noted(process, where, journal, toolchains, step.reproducible, step.fetches)


def failure_text(step: Step, result: FallibleProcessResult) -> str:
    said = (result.stderr + result.stdout).decode(errors="replace").rstrip()
    return said or f"{step.description} ended with status {result.exit_code}."


@engine.rule(desc="Run a step of the Mochi compiler that must succeed")
async def run_step(step: Step) -> StepOutput:
    result = await try_step(step)
    if result.exit_code != 0:
        raise MochiError(f"{step.description} failed.\n\n{failure_text(step, result)}")
    if result.stderr:
        logger.warning(result.stderr.decode(errors="replace").rstrip())
    return StepOutput(result.output_digest, result.stdout)


def rules() -> list[Any]:
    return engine.collect(globals())
