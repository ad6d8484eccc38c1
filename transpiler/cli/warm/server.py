"""Forks for each step that is handed to it, until it has been idle for a while."""

from __future__ import annotations

import _thread
import fcntl
import marshal
import os
import signal
import socket
from contextlib import suppress
from importlib import import_module

from transpiler.cli.main import prepare, run
from transpiler.cli.warm.client import ACCEPTED

IDLE_SECONDS = 180
_MAX_REQUEST_BYTES = 1 << 16


def serve(path: str, modules: list[str]) -> None:
    with open(f"{path}.lock", "a", encoding="ascii") as lock:
        # This ends all but the first of the servers that start together.
        fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        lock.truncate(0)
        print(os.getpid(), file=lock, flush=True)
        with suppress(FileNotFoundError):
            os.unlink(path)
        with socket.create_server(path, family=socket.AF_UNIX, backlog=256) as listener:
            prepare()
            for module in modules:
                import_module(module)
            listener.settimeout(IDLE_SECONDS)
            with suppress(TimeoutError):
                while True:
                    _fork_for_next(listener)
        os.unlink(path)
        os.unlink(lock.name)


def _fork_for_next(listener: socket.socket) -> None:
    with listener.accept()[0] as connection:
        if os.fork() == 0:
            try:
                listener.close()
                _run_step(connection)
            finally:
                os._exit(0)
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _run_step(connection: socket.socket) -> None:
    request, (directory, stdout, stderr), _, _ = socket.recv_fds(connection, _MAX_REQUEST_BYTES, 3)
    arguments, environment = marshal.loads(request)
    os.setpgid(0, 0)
    os.fchdir(directory)
    os.dup2(stdout, 1)
    os.dup2(stderr, 2)
    os.environ.clear()
    os.environ.update(environment)
    connection.send(ACCEPTED)
    _thread.start_new_thread(_end_with_client, (connection,))
    connection.send(bytes([run(arguments)]))


def _end_with_client(connection: socket.socket) -> None:
    """Pants kills the client when a build is interrupted, or a step runs out of time."""
    with suppress(OSError):
        connection.recv(1)
    # With the compilers that it has started.
    os.killpg(0, signal.SIGKILL)
