"""Steps that are handed to a compiler that is already running."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from tests.conftest import CHECKOUT, write_files

_START = f"import sys; sys.path.insert(0, {str(CHECKOUT)!r}); import transpiler.__main__"


def to_check(text):
    library = {"name": "a", "files": ["a.mochi"], "imports": [], "inner_names": []}
    request = {"library": library | {"strict_int": False}, "target": "jvm", "tests": False}
    request |= {"classpath": [], "cache": "cache", "interfaces": {}, "interface": "out"}
    return {"a.mochi": text, "request.json": json.dumps(request)}


class Steps:
    def __init__(self, root):
        self.root = root
        (root / "cache").mkdir()

    def sandbox(self, name, files):
        directory = self.root / name
        directory.mkdir()
        (directory / "cache").symlink_to(self.root / "cache")
        for path, text in files.items():
            (directory / path).write_text(text)
        return directory

    def start(self, directory, step, **variables):
        return subprocess.Popen(
            [sys.executable, "-ISc", _START, "step", step, "request.json"],
            cwd=directory,
            env={"MOCHI_WARM_STEPS": "cache/warm", **variables},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def check(self, name, text):
        directory = self.sandbox(name, to_check(text))
        client = self.start(directory, "check")
        said = client.communicate()
        return client.returncode, *said, [out.read_text() for out in directory.glob("out")]

    def server(self):
        until(lambda: any(each.is_socket() for each in self.root.glob("cache/*/*")))
        [lock] = self.root.glob("cache/*/*.lock")
        return int(lock.read_text())

    def waiting_step(self):
        """A client, and the request that its fork of the server is reading."""
        directory = self.sandbox("waiting", {})
        os.mkfifo(directory / "request.json")
        return self.start(directory, "check"), (directory / "request.json").open("wb", buffering=0)


def until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def forks_of(server):
    listed = subprocess.run(["ps", "-Ao", "pid,ppid,stat"], capture_output=True, check=True).stdout
    rows = map(str.split, listed.decode().splitlines())
    return [int(pid) for pid, parent, state in rows if parent == str(server) and state[0] != "Z"]


@pytest.fixture
def steps(tmp_path):
    yield Steps(tmp_path)
    for lock in tmp_path.glob("cache/*/*.lock"):
        with suppress(ProcessLookupError, ValueError):
            os.kill(int(lock.read_text()), signal.SIGTERM)


GOOD = "export fun one(): int { return 1 }"


@pytest.mark.parametrize(("text", "status"), [(GOOD, 0), ('let é: int = "é"', 1)])
def test_a_warm_step_does_what_a_cold_one_does(steps, text, status):
    cold = steps.check("cold", text)
    assert cold[0] == status
    steps.server()
    assert steps.check("other", "export type Other { a: int }")[0] == 0
    assert steps.check("warm", text) == cold


def test_a_server_that_is_gone_is_replaced(steps):
    expected = steps.check("first", GOOD)
    first = steps.server()
    os.kill(first, signal.SIGKILL)
    assert steps.check("second", GOOD) == expected
    [lock] = steps.root.glob("cache/*/*.lock")
    until(lambda: lock.read_text().strip() not in ("", str(first)))


def test_a_step_ends_with_its_client(steps):
    steps.check("first", GOOD)
    server = steps.server()
    client, request = steps.waiting_step()
    with request:
        assert forks_of(server)
        client.kill()
        client.communicate()
        until(lambda: not forks_of(server))


def test_so_do_the_tools_that_it_started(steps, tmp_path):
    pid = tmp_path / "pid"
    write_files(tmp_path / "bin", {"rustc": f"#!/bin/sh\necho $$ > {pid}\nexec sleep $(cat time)"})
    (tmp_path / "bin/rustc").chmod(0o755)

    def link(seconds):
        files = {"request.json": '{"platform": "host"}', "time": seconds}
        pid.write_text("")
        path = f"{tmp_path}/bin:{os.defpath}"
        return steps.start(steps.sandbox(seconds, files), "rust_link", PATH=path)

    link("0").communicate()
    server, client = steps.server(), link("300")
    until(pid.read_text)
    [step] = forks_of(server)
    assert forks_of(step) == [int(pid.read_text())]
    client.kill()
    client.communicate()
    state = ["ps", "-o", "stat=", "-p", pid.read_text().strip()]
    until(lambda: subprocess.run(state, capture_output=True, check=False).stdout[:1] in b"Z")


def test_a_step_that_is_killed_fails_its_client(steps):
    steps.check("first", GOOD)
    server = steps.server()
    client, request = steps.waiting_step()
    with request:
        os.kill(*forks_of(server), signal.SIGKILL)
        assert "killed before it finished" in client.communicate()[1]
        assert client.returncode == 70


class Relay:
    """Its parent is a shell, which stands for Pants."""

    def __init__(self, steps):
        (steps.root / "start.py").write_text(_START)
        self.directory = steps.sandbox("relay", {})
        command = [sys.executable, "-IS", steps.root / "start.py", "NGServer"]
        self.parent = subprocess.Popen(
            ["/bin/sh", "-c", '"$@" & wait', "sh", *command],
            cwd=self.directory,
            env={"MOCHI_WARM_STEPS": "cache/warm"},
            stdout=subprocess.PIPE,
        )
        self.port = int(self.parent.stdout.readline().split()[-1].rstrip(b"."))

    def send(self, ticket):
        """What comes back, by the kind of chunk."""
        words = [(b"A", b"check"), (b"A", b"request.json"), (b"A", ticket), (b"C", b"step")]
        said = {}
        with socket.create_connection(("127.0.0.1", self.port)) as connection:
            connection.sendall(b"".join(len(it).to_bytes(4) + kind + it for kind, it in words))
            with connection.makefile("rb") as chunks:
                while head := chunks.read(5):
                    data = chunks.read(int.from_bytes(head[:4])).decode()
                    said[chr(head[4])] = said.get(chr(head[4]), "") + data
        return said

    def lay_out(self, text):
        write_files(self.directory, {**to_check(text), "__ticket": "step check request.json right"})


@pytest.fixture
def relay(steps):
    started = Relay(steps)
    yield started
    started.parent.kill()
    started.parent.communicate()


def test_a_relay_gives_what_a_process_does_with_a_server_or_without(steps, relay):
    text = 'let é: int = "é"'
    relay.lay_out(text)
    without = relay.send(b"right")
    steps.server()
    relay.lay_out(text)
    status, _, errors, _ = steps.check("process", text)
    assert relay.send(b"right") == without == {"2": errors, "X": str(status)}


def test_a_relay_runs_only_the_step_that_was_laid_out_and_only_once(relay):
    assert relay.send(b"right") == {}
    relay.lay_out(GOOD)
    assert relay.send(b"wrong") == {} and not (relay.directory / "out").exists()
    assert relay.send(b"right") == {"X": "0"} and (relay.directory / "out").exists()
    assert relay.send(b"right") == {}
    assert not relay.directory.stat().st_mode & 0o077


def test_a_relay_ends_with_pants_and_leaves_no_sandbox(relay):
    relay.parent.kill()
    relay.parent.communicate(timeout=60)
    assert not relay.directory.exists()
