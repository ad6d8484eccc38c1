"""A javac that outlives the step that starts it, so that a build's other steps find it warm."""

from __future__ import annotations

import fcntl
import os
import socket

from transpiler.driver.cache import Cache
from transpiler.jvm.toolchain.javac.job import Job, read_classes
from transpiler.jvm.toolchain.javac.session import ENVIRONMENT, Javac, tool_command, tool_key
from transpiler.jvm.toolchain.jdk import Jdk

IDLE_SECONDS = 180
_SOCKET = "socket"


class WarmJavac(Javac):
    """Falls back on a javac of its own if the shared one cannot be reached, or dies."""

    def __init__(self, jdk: Jdk, cache: Cache) -> None:
        super().__init__(jdk, cache)
        self._home = cache.directory(f"javac-servers/{os.getuid()}-{tool_key(jdk)}")

    def compile(self, job: Job) -> dict[str, bytes]:
        try:
            with self._connect_or_start() as connection, connection.makefile("rb") as replies:
                connection.sendall(job.encode(self.jdk.feature))
                return read_classes(replies)
        except (OSError, EOFError):
            return super().compile(job)

    def _connect_or_start(self) -> socket.socket:
        with open(os.path.join(self._home, "lock"), "wb") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            try:
                return self._connect()
            except OSError:
                self._start()
                return self._connect()

    def _connect(self) -> socket.socket:
        connection = socket.socket(socket.AF_UNIX)
        # A socket's path may have only about 100 bytes.
        here = os.getcwd()
        os.chdir(self._home)
        try:
            connection.connect(_SOCKET)
        except OSError:
            connection.close()
            raise
        finally:
            os.chdir(here)
        return connection

    def _start(self) -> None:
        import subprocess

        os.chmod(self._home, 0o700)
        # The shell leaves the server an orphan in a session of its own, which Pants does not end.
        command = [*tool_command(self.jdk, self.cache), _SOCKET, str(IDLE_SECONDS)]
        subprocess.run(
            ["/bin/sh", "-c", '"$@" &', "sh", *command],
            cwd=self._home,
            env=ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            check=False,
        )
