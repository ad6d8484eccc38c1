"""Runs one command, and turns whatever stops it into a message and an exit status."""

from __future__ import annotations

import gc
import os
import sys

from transpiler.diagnostics import CompileError
from transpiler.driver.errors import BuildError, internal_error

_REFUSED = 1
_INTERNAL_ERROR = 70
_INTERRUPTED = 130


def main() -> None:
    prepare()
    os._exit(run(sys.argv[1:]))


def prepare() -> None:
    # The compiler's trees live until it exits, so looking for garbage only wastes time, and so
    # does taking them apart at the end.
    gc.disable()
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]


def run(arguments: list[str]) -> int:
    try:
        status = _dispatch(arguments)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        return _REFUSED
    except CompileError as error:
        return _fail(str(error))
    except BuildError as error:
        return _fail(f"error: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        return _fail(f"error: {place}{error.strerror or error}")
    except MemoryError:
        return _fail("error: the compiler ran out of memory")
    except Exception as error:  # noqa: BLE001
        return _fail("\n".join(internal_error(error)), _INTERNAL_ERROR)


def _dispatch(arguments: list[str]) -> int:
    # A build runs hundreds of steps, which need not pay for argparse.
    if len(arguments) == 3 and arguments[0] == "step":
        from transpiler.cli.step import run_step

        return run_step(arguments[1], arguments[2])
    from transpiler.cli.arguments import run_command

    return run_command(arguments)


def _fail(message: str, status: int = _REFUSED) -> int:
    print(message, file=sys.stderr, flush=True)
    return status
