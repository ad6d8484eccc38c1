"""Hands a step to its server. Without one, it runs the step and then starts one."""

from __future__ import annotations

# `socket` would import `enum` and `selectors`, and double the time of this process.
import _socket
import marshal
import os
import sys

# Names the directory of the servers' sockets.
VARIABLE = "MOCHI_WARM_STEPS"
ACCEPTED = b"+"
_KILLED = 70
_START = """
import sys
sys.path.insert(0, sys.argv[1])
from transpiler.cli.warm.server import serve
serve(sys.argv[2], sys.argv[3:])
"""


def main() -> None:
    if sys.argv[1] != "step":
        from transpiler.cli.warm.relay import relay

        relay()
    servers = os.environ.pop(VARIABLE)
    try:
        status = hand_over(sys.argv[1:], servers, 1, 2)
    except OSError:
        from transpiler.cli.main import prepare, run

        prepare()
        status = run(sys.argv[1:])
        _start_server(*_place(servers, sys.argv[2]))
    os._exit(status)


def _place(servers: str, step: str) -> tuple[str, str]:
    """The directory and the name of a server's socket."""
    # Another compiler, or this one unpacked again, has another server.
    compiler, python = os.stat(__file__), os.stat(sys.executable)
    name = f"{step}-{compiler.st_ino:x}-{compiler.st_ctime_ns:x}-{python.st_ino:x}"
    return f"{servers}-{os.getuid()}", name


def hand_over(arguments: list[str], servers: str, stdout: int, stderr: int) -> int:
    """Raises `OSError` only if the step has not begun."""
    environment = {name: value for name, value in os.environ.items() if name != VARIABLE}
    connection, here = _socket.socket(_socket.AF_UNIX), os.open(".", os.O_RDONLY)
    try:
        connection.connect("/".join(_place(servers, arguments[1])))
        packed = b"".join(each.to_bytes(4, sys.byteorder) for each in (here, stdout, stderr))
        request = marshal.dumps((arguments, environment))
        connection.sendmsg([request], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, packed)])
        if connection.recv(1) != ACCEPTED:
            raise ConnectionResetError
        if status := connection.recv(1):
            return status[0]
    finally:
        connection.close()
        os.close(here)
    os.write(stderr, b"error: the compiler was killed before it finished. Is memory short?\n")
    return _KILLED


def _start_server(directory: str, name: str) -> None:
    modules = [each for each in sys.modules if each != "transpiler.__main__"]
    import subprocess
    from contextlib import suppress

    # The server outlives the sandbox, through whose links this process found both.
    python = os.path.realpath(sys.executable)
    home = os.path.realpath(os.path.join(os.path.dirname(__file__), "../../.."))
    with suppress(OSError):
        os.makedirs(directory, exist_ok=True)
        os.chmod(directory, 0o700)
        subprocess.Popen(
            [python, "-ISc", _START, home, name, *modules],
            cwd=directory,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            # Pants ends what is left of a step's own session.
            start_new_session=True,
        )
