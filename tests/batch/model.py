"""What is run, and what came of it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path


@dataclass(frozen=True)
class Program:
    path: Path
    stdin: bytes = b""
    # Run its `test` blocks.
    tests: bool = False
    arguments: tuple[str, ...] = ()
    environment: tuple[tuple[str, str], ...] = ()
    # It runs in a copy of this directory, or else in an empty one.
    data: Path | None = None
    strict_int: bool = False
    optimise: bool = True


class Stage(StrEnum):
    REFUSED = "refused"
    CRASHED = "compiler crash"
    GENERATED = "generated"
    BAD_CODE = "bad generated code"
    BUILT = "built"
    TIMED_OUT = "timed out"
    RAN = "ran"


@dataclass(frozen=True)
class Outcome:
    """How far a program got. Before it ran, `stderr` is what the compiler or the tool said."""

    stage: Stage
    stderr: str = ""
    stdout: str = ""
    status: int | None = None
    cpu_seconds: float = 0

    def __str__(self) -> str:
        status = "" if self.status is None else f" with status {self.status}"
        return f"{self.stage}{status}\n{self.stderr}".rstrip()


@dataclass(frozen=True)
class Settings:
    jobs: int = 1
    cpu_limit: int = 20
    # Take an earlier outcome where the generated code, the runtime and the input are the same.
    remember: bool = False
    # Stop once the code is generated.
    generate_only: bool = False
    # Stop once javac or rustc has accepted it.
    build_only: bool = False
    # Optimise all Rust, and not only the programs that are too slow without.
    release: bool = False
    # On the JVM, verify every class and compile none, as a plainer JVM would.
    interpreted: bool = False
