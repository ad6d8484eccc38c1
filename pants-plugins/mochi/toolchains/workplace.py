"""Where Mochi's steps run: on this machine, on remote workers or in a container."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pants.engine.fs import EMPTY_DIGEST
from pants.engine.internals.native_engine import ProcessExecutionEnvironment
from pants.engine.process import FallibleProcessResult, Process

from mochi import engine
from mochi.errors import MochiError
from mochi.subsystem import MochiSubsystem


@dataclass(frozen=True)
class Workplace:
    environment: ProcessExecutionEnvironment

    @property
    def is_client(self) -> bool:
        return not (self.environment.remote_execution or self.environment.docker_image)

    @property
    def platform(self) -> str:
        return self.environment.platform


CLIENT = Workplace(engine.THIS_MACHINE)


@engine.rule(desc="Find where Mochi's steps run")
async def find_workplace(own: ProcessExecutionEnvironment, mochi: MochiSubsystem) -> Workplace:
    if not (mochi.environment and Workplace(own).is_client):
        return Workplace(own)
    request = engine.EnvironmentNameRequest(mochi.environment, "the option `[mochi].environment`")
    return Workplace(await engine.execution_environment(await engine.environment_name(request)))


async def run_process(process: Process, workplace: Workplace) -> FallibleProcessResult:
    result = await engine.try_run_in(process, workplace.environment)
    writes = process.output_files or process.output_directories
    has_lost_them = writes and result.exit_code == 0 and result.output_digest == EMPTY_DIGEST
    if has_lost_them and not workplace.is_client:
        raise MochiError(
            f"{process.description} succeeded, and none of its files came back. A remote worker "
            "that reads only `output_paths` does this with a Pants that does not fill them. Use a "
            "newer Pants or another worker. Then leave the empty results behind, with a new "
            "`[GLOBAL].process_execution_cache_namespace`."
        )
    return result


def rules() -> list[Any]:
    return engine.collect(globals())
