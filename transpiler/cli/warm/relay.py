"""Stands in for the client's process, as what Pants takes for a nailgun server.

pantsd is large, so forking it takes longer than a step does. It forks for no process that it can
send to nailgun. It keeps a pool of these, each in a sandbox of its own, where it lays out one step
at a time. It gives them the step's variables, and kills one whose step is interrupted.
"""

from __future__ import annotations

import hmac
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from io import BufferedIOBase
from tempfile import TemporaryFile

from transpiler.cli.warm.client import VARIABLE, hand_over

# Anyone on this machine can connect. The rules write here the one command that may run next, which
# ends in a digest of the step's inputs.
_TICKET = "__ticket"
_MAX_CHUNK_BYTES = 1 << 16
_WAIT_SECONDS = 2
_PATIENCE_SECONDS = 60


def relay() -> None:
    os.chmod(".", 0o700)
    pants, links = os.getppid(), os.listdir()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        print(f"Mochi takes steps on port {listener.getsockname()[1]}.", flush=True)
        listener.settimeout(_WAIT_SECONDS)
        # A cleaner of /tmp may take the sandbox from a pantsd that runs for days.
        while os.getppid() == pants and all(map(os.path.lexists, links)):
            with suppress(OSError, EOFError), listener.accept()[0] as connection:
                connection.settimeout(_PATIENCE_SECONDS)
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                _answer(connection)
    # A Pants that is killed leaves its servers' sandboxes.
    with suppress(OSError):
        for link in filter(os.path.islink, links):
            os.unlink(link)
        os.rmdir(os.getcwd())
    # Pants warns of a server that has ended in any other way.
    os.kill(os.getpid(), signal.SIGKILL)


def _answer(connection: socket.socket) -> None:
    with connection.makefile("rb") as chunks:
        command = _read_command(chunks)
    with open(_TICKET, "rb") as ticket:
        if not hmac.compare_digest(ticket.read(), b" ".join(command)):
            return
    os.unlink(_TICKET)
    arguments = [word.decode() for word in command[:-1]]
    with TemporaryFile(dir=".") as stdout, TemporaryFile(dir=".") as stderr:
        try:
            status = hand_over(arguments, os.environ[VARIABLE], stdout.fileno(), stderr.fileno())
        except OSError:
            client = [sys.executable, "-IS", sys.argv[0], *arguments]
            status = subprocess.call(client, stdout=stdout, stderr=stderr)
        for kind, file in ((b"1", stdout), (b"2", stderr)):
            file.seek(0)
            while data := file.read(_MAX_CHUNK_BYTES):
                connection.sendall(_chunk(kind, data))
    connection.sendall(_chunk(b"X", b"%d" % status))


def _read_command(chunks: BufferedIOBase) -> list[bytes]:
    """Nailgun sends the arguments, the variables and the directory, and last the command."""
    arguments: list[bytes] = []
    room = _MAX_CHUNK_BYTES
    while len(head := chunks.read(5)) == 5 and (room := room - 5 - int.from_bytes(head[:4])) > 0:
        data = chunks.read(int.from_bytes(head[:4]))
        if head[4:] == b"C":
            return [data, *arguments]
        if head[4:] == b"A":
            arguments.append(data)
    raise EOFError


def _chunk(kind: bytes, data: bytes) -> bytes:
    return len(data).to_bytes(4) + kind + data
