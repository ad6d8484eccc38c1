"""Runs programs on the `php` of PATH. A warning, a notice or a deprecation is bad code."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from tempfile import TemporaryDirectory

from tests.batch.model import Outcome, Program, Stage
from tests.batch.worker import Worker
from transpiler.driver.files import write_tree
from transpiler.driver.request import BuildRequest
from transpiler.php.packaging.program import MAIN, directory_of
from transpiler.php.packaging.sources import Files, program_sources
from transpiler.php.toolchain import JIT_SETTINGS, find_php, run_command

_COMPLAINT = re.compile(r"(?m)^(PHP )?(Warning|Notice|Deprecated|(Parse|Fatal) error): .* in /")


class PhpWorker(Worker[Files]):
    batch_size = 60
    php_settings: tuple[str, ...] = JIT_SETTINGS

    def generate(self, request: BuildRequest, tests: bool) -> Files | None:
        sources = program_sources(request, "test" if tests else "main")
        return sources and directory_of(sources, tests)

    def identity(self, code: Files) -> object:
        return run_command(MAIN, self.php_settings), code

    def build_and_run(self, batch: dict[Program, Files]) -> Iterator[tuple[Program, Outcome]]:
        for program, code in batch.items():
            with TemporaryDirectory() as directory:
                write_tree(directory, code)
                command = run_command(f"{directory}/{MAIN}", self.php_settings)
                if self.settings.build_only:
                    outcome = _lint(directory, code)
                else:
                    outcome = self.run(program, command)
            is_bad = _COMPLAINT.search(outcome.stderr)
            yield (
                program,
                replace(outcome, stage=Stage.BAD_CODE, status=None) if is_bad else outcome,
            )


def _lint(directory: str, code: Files) -> Outcome:
    own = [path for path in code if path.startswith("src/Mochi/Program/") and path.endswith(".php")]
    command = [find_php(), "-derror_reporting=-1", "-ddisplay_errors=stderr", "-l", *own]
    done = subprocess.run(command, cwd=directory, capture_output=True, text=True, check=False)
    return Outcome(Stage.BAD_CODE if done.returncode or done.stderr else Stage.BUILT, done.stderr)


class InterpretedWorker(PhpWorker):
    """Without OPcache and its JIT."""

    php_settings = ("opcache.enable_cli=0",)
