"""What a run of Pants costs, most of which its daemons spend. It reads Linux's /proc."""

from __future__ import annotations

import os
import re
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tests.plugin.harness import Repo


class Spent(NamedTuple):
    seconds: float
    cpu_seconds: float

    def __sub__(self, other: Spent) -> Spent:
        return Spent(self.seconds - other.seconds, self.cpu_seconds - other.cpu_seconds)


def spent_on(repo: Repo, *arguments: str) -> Spent:
    before = Spent(time.perf_counter(), _cpu_seconds(repo))
    repo.pants(*arguments)
    return Spent(time.perf_counter(), _cpu_seconds(repo)) - before


def peak_megabytes(repo: Repo) -> float:
    [daemon] = repo.daemons()
    status = Path(f"/proc/{daemon}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024


def _cpu_seconds(repo: Repo) -> float:
    """Of the clients that have ended, servers inside the repository, and their children."""
    servers, found = set(repo.daemons()), {}
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            fields = (process / "stat").read_text().rpartition(")")[2].split()
            # Its own time in user and kernel mode, then that of its ended children.
            found[int(process.name)] = int(fields[1]), sum(map(int, fields[11:15]))
            # A fork that has ended has no directory, and its server has not yet got its time.
            if (process / "cwd").readlink().is_relative_to(repo.root):
                servers.add(int(process.name))
    ticks = sum(spent for pid, (parent, spent) in found.items() if {pid, parent} & servers)
    clients = os.times()
    return ticks / os.sysconf("SC_CLK_TCK") + clients.children_user + clients.children_system
