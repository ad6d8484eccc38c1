"""What the back ends' workers share."""

from __future__ import annotations

import pickle
import resource
import shutil
import signal
import subprocess
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Generic, TypeVar

from tests.batch.model import Outcome, Program, Settings, Stage
from transpiler.diagnostics import CompileError
from transpiler.driver.cache import Cache, digest
from transpiler.driver.errors import BuildError
from transpiler.driver.files import read_tree
from transpiler.driver.project.loading import load_project
from transpiler.driver.request import BuildRequest

Code = TypeVar("Code")

_OUTPUT_BLOCKS = 128 << 10
# The limit is on processor time, which load does not change. This one catches a deadlock.
_WALL_CLOCK_FACTOR = 6


class Worker(Generic[Code]):
    """`Code` is what the back end generates for one program."""

    batch_size: int

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.cache = Cache()

    def generate(self, request: BuildRequest, tests: bool) -> Code | None:
        """None if there are no tests to run."""
        raise NotImplementedError

    def identity(self, code: Code) -> object:
        """All that decides what the code does."""
        raise NotImplementedError

    def build_and_run(self, batch: dict[Program, Code]) -> Iterator[tuple[Program, Outcome]]:
        raise NotImplementedError

    def close(self) -> None:
        pass

    def outcomes(self, programs: Sequence[Program]) -> dict[Program, Outcome]:
        outcomes: dict[Program, Outcome] = {}
        batch: dict[Program, Code] = {}
        for program in programs:
            code = self._code_or_outcome(program)
            if isinstance(code, Outcome):
                outcomes[program] = code
            elif self.settings.remember and (record := self._record(program, code)).exists():
                outcomes[program] = pickle.loads(record.read_bytes())
            else:
                batch[program] = code
        for program, outcome in self.build_and_run(batch) if batch else ():
            outcomes[program] = outcome
            if self.settings.remember and outcome.stage is Stage.RAN:
                record = self._record(program, batch[program])
                with TemporaryDirectory(dir=record.parent) as scratch:
                    Path(scratch, "new").write_bytes(pickle.dumps(outcome))
                    Path(scratch, "new").replace(record)
        return outcomes

    def _code_or_outcome(self, program: Program) -> Code | Outcome:
        try:
            project = load_project(str(program.path))
            project.shown = {}
            request = BuildRequest(
                project, strict_int=program.strict_int, optimise=program.optimise
            )
            code = self.generate(request, program.tests)
        except (CompileError, BuildError) as error:
            return Outcome(Stage.REFUSED, str(error).replace(f"{program.path.parent}/", ""))
        except Exception:  # noqa: BLE001
            return Outcome(Stage.CRASHED, traceback.format_exc(limit=-8))
        if code is None:
            return Outcome(Stage.RAN, status=0)
        return Outcome(Stage.GENERATED) if self.settings.generate_only else code

    def _record(self, program: Program, code: Code) -> Path:
        data = program.data and read_tree(str(program.data))
        key = digest(self.identity(code), program, data, self.settings.release)
        return Path(self.cache.directory("test-outcomes"), key)

    def run(
        self,
        program: Program,
        command: Sequence[str],
        variables: dict[str, str] | None = None,
        limits: str = "",
        cpu_limit: int | None = None,
    ) -> Outcome:
        if self.settings.build_only:
            return Outcome(Stage.BUILT)
        seconds = cpu_limit or self.settings.cpu_limit
        script = (
            f'ulimit -c 0; ulimit -St {seconds}; ulimit -f {_OUTPUT_BLOCKS}; {limits} exec "$@"'
        )
        with TemporaryDirectory() as scratch:
            cwd, out, err = (Path(scratch, name) for name in ("cwd", "out", "err"))
            shutil.copytree(program.data, cwd) if program.data else cwd.mkdir()
            before = _children_seconds()
            with out.open("wb") as stdout, err.open("wb") as stderr:
                try:
                    status = subprocess.run(
                        ["/bin/sh", "-c", script, "sh", *command, *program.arguments],
                        cwd=cwd,
                        env={"LC_ALL": "C.UTF-8", **(variables or {}), **dict(program.environment)},
                        input=program.stdin,
                        stdout=stdout,
                        stderr=stderr,
                        timeout=seconds * _WALL_CLOCK_FACTOR,
                        check=False,
                    ).returncode
                except subprocess.TimeoutExpired:
                    status = -signal.SIGXCPU
            texts = (path.read_bytes().decode(errors="surrogateescape") for path in (err, out))
            stage = Stage.TIMED_OUT if status == -signal.SIGXCPU else Stage.RAN
            return Outcome(stage, next(texts), next(texts), status, _children_seconds() - before)


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
