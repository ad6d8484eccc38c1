"""A team's remote execution, set up as the manual says, with a tap on the client's connection."""

import hashlib
import re
import shutil
import socket
import tarfile
import threading
import time
from contextlib import ExitStack, contextmanager, suppress

from remote_execution.cluster import Cluster
from tests.c_wrappers import script
from tests.cache.servers import free_port
from tests.e2e.stock import StockRepo, documented, output
from tests.plugin.harness import CHECKOUT

PAGE = "remote-execution.md"
SECRET = "hunter2-of-the-client"
_PROCESS_LOG = f"""
[GLOBAL]
pythonpath = ["{CHECKOUT}/tests/plugin/backends"]
backend_packages.add = ["process_log"]
"""
# Halfway through its output, it waits for as long as its worker has the file /tmp/hold.
_NATIVE_IMAGE = """
printf '#!/bin/sh\\necho half' >program
while [ -e /tmp/hold ]; do : >/tmp/waiting; /usr/bin/sleep 0.1; done
echo ' and whole' >>program
/usr/bin/chmod +x program
"""


class Tap:
    """Passes connections on to a port. It counts what clients send, and looks in it for SECRET."""

    def __init__(self, port):
        self.sent, self.saw_the_secret = 0, False
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"grpc://127.0.0.1:{self._listener.getsockname()[1]}"
        self._lock = threading.Lock()
        threading.Thread(target=self._accept, args=(port,), daemon=True).start()

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self, port):
        with suppress(OSError):
            while client := self._listener.accept()[0]:
                threading.Thread(target=self._join, args=(client, port), daemon=True).start()

    def _join(self, client, port):
        with client, suppress(OSError), socket.create_connection(("127.0.0.1", port)) as server:
            for each in (client, server):
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            replies = threading.Thread(target=self._copy, args=(server, client, False), daemon=True)
            replies.start()
            self._copy(client, server, True)
            replies.join()

    def _copy(self, source, target, is_watched):
        tail = b""
        with suppress(OSError):
            while data := source.recv(1 << 20):
                if is_watched:
                    with self._lock:
                        self.sent += len(data)
                        self.saw_the_secret |= SECRET.encode() in tail + data
                    tail = data[-len(SECRET) :]
                target.sendall(data)
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)


def stand_in_for_graalvm(home):
    script(home / "bin/native-image", _NATIVE_IMAGE)
    (home / "release").write_text('JAVA_VERSION="25.0.2"\n')
    return home


def real_graalvm(home):
    """The test toolchain, with its JDK inside it and the step's Python, so that it can travel."""
    provided = output(CHECKOUT / "3rdparty/provide", "test-graalvm").strip()
    shutil.copytree(provided, home, ignore_dangling_symlinks=True)
    (home / "bin/native-image").rename(home / "bin/driver.py")
    script(home / "bin/native-image", 'exec python3 -IS "${0%/*}/driver.py" "$@"')
    return home


def graalvm_settings(home):
    path = home.with_suffix(".tar")
    with tarfile.open(path, "w") as archive:
        archive.add(home, "graalvm")
    sha256 = hashlib.sha256(path.read_bytes()).hexdigest()
    pin = {"url": path.as_uri(), "sha256": sha256, "size": path.stat().st_size}
    return {"PANTS_MOCHI_GRAALVM_ARCHIVES": {"linux_x86_64": pin}}


@contextmanager
def team(directory, wheel, system=None):
    """Yields a repository whose steps run on its `cluster`, through its `tap`."""
    with ExitStack() as stack:
        cluster = stack.enter_context(Cluster(directory / "cluster", 2, free_port(), system=system))
        tap = Tap(cluster.port)
        stack.callback(tap.close)
        remote = documented(PAGE, "remote").replace("grpc://127.0.0.1:50971", tap.address)
        env = {
            **graalvm_settings(stand_in_for_graalvm(directory / "graalvm")),
            "COURSIER_CREDENTIALS": f"127.0.0.1 me:{SECRET}",
            "CARGO_REGISTRY_TOKEN": SECRET,
        }
        repo = StockRepo.from_wheel(directory / "repo", wheel, remote, _PROCESS_LOG, env=env)
        manual = (CHECKOUT / "docs" / PAGE).read_text("utf-8")
        repo.write({"BUILD": re.search(r"(?s)```python\n(.*?)```", manual)[1]})
        repo.cluster, repo.tap = cluster, tap
        yield stack.enter_context(repo)


def on_workers(repo):
    return sorted(description for description, *_ in repo.remote_steps())


@contextmanager
def held(cluster):
    """Inside it, an image's step stops halfway. Yields what waits for that worker."""
    scratch = {name: cluster.directory / name / "tmp" for name in cluster.workers}

    def waiting_worker(build):
        while not (found := [n for n, tmp in scratch.items() if (tmp / "waiting").exists()]):
            assert not build.done(), build.result().stderr
            time.sleep(0.1)
        return found[0]

    for tmp in scratch.values():
        (tmp / "waiting").unlink(missing_ok=True)
        (tmp / "hold").touch()
    try:
        yield waiting_worker
    finally:
        for tmp in scratch.values():
            (tmp / "hold").unlink()
