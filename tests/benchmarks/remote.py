"""`pants package` on remote workers, against the same build on this machine."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from remote_execution.cluster import Cluster
from tests.benchmarks import layers
from tests.benchmarks.builds import LIBRARIES, Workspace
from tests.benchmarks.measure import CHECKOUT, Bench, Row
from tests.cache.servers import free_port
from tests.plugin.harness import Repo

MANY_LIBRARIES = 10_000
MANY_WORKERS = 200


def _own_cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:13])) / os.sysconf("SC_CLK_TCK")


def _one_at_a_time(steps: list[tuple[str, float, float]]) -> Iterator[tuple[str, float]]:
    """How long each kept the one worker, with the server's handing over and without the queue."""
    free = 0.0
    for description, start, end in sorted(steps, key=lambda step: step[2]):
        yield description, end - max(start, free)
        free = end


def _bounds(steps: list[tuple[str, float]], client: float, server: float) -> dict[str, float]:
    """The least seconds that the large build takes, by each thing that could limit it."""
    scale = MANY_LIBRARIES / LIBRARIES

    def seconds(prefix: str) -> list[float]:
        return [spent for description, spent in steps if description.startswith(prefix)]

    chain = (layers.LAYERS + 1) * mean(seconds("Compile"))
    # These see the whole program. All of their time is taken to grow with it, start-up too.
    whole = scale * sum(seconds("Resolve") + seconds("Assemble") + seconds("Define"))
    return {
        "the workers": scale * sum(spent for _, spent in steps) / MANY_WORKERS,
        "the longest chain": max(seconds("Scan")) + chain + whole,
        "one core of pantsd": scale * client,
        "one core of the server": scale * server,
    }


def against_local(bench: Bench) -> Iterator[Row]:
    with Repo(bench.scratch / "local") as repo:
        local = Workspace(repo, layers.in_mochi)
        local.cold(layers.LAYERS)
        cold = min(local.cold().seconds for _ in range(bench.rounds))
        jar = local.output("app.jar").read_bytes()
        edit = min(local.edited().seconds for _ in range(3 * bench.rounds))

    cluster = Cluster(bench.scratch / "cluster", 1, free_port())
    env = {
        "PANTS_CONFIG_FILES": CHECKOUT / "pants.remote.toml",
        **{f"PANTS_REMOTE_{each}_ADDRESS": cluster.address for each in ("STORE", "EXECUTION")},
    }
    with cluster, Repo(bench.scratch / "remote", env=env) as repo:
        repo.write({"BUILD": 'remote_environment(name="workers", platform="linux_x86_64")'})
        remote = Workspace(repo, layers.in_mochi)
        remote.cold(layers.LAYERS)
        daemons = [*repo.daemons(), cluster.pid("server")]
        before = list(map(_own_cpu_seconds, daemons))
        one = min(remote.cold().seconds for _ in range(bench.rounds))
        steps = list(_one_at_a_time(repo.remote_steps()))
        if remote.output("app.jar").read_bytes() != jar:
            raise SystemExit("The workers built another jar.")
        client, server = (
            (_own_cpu_seconds(pid) - then) / bench.rounds
            for pid, then in zip(daemons, before, strict=True)
        )
        yield Row("nothing cached but the tools, one worker", one, cold, "s")
        for kind in ("Scan", "Resolve", "Compile", "Assemble"):
            spent = [seconds for description, seconds in steps if description.startswith(kind)]
            yield Row(f"a worker's time for one of {len(spent)} `{kind}`", mean(spent), one, "s")
        for limit, seconds in _bounds(steps, client, server).items():
            measure = (
                f"{MANY_LIBRARIES:,} libraries on {MANY_WORKERS} workers, at least, by {limit}"
            )
            yield Row(measure, seconds, cold * MANY_LIBRARIES / LIBRARIES, "s")
        cluster.start_worker("worker2")
        two = min(remote.cold().seconds for _ in range(bench.rounds))
        yield Row("nothing cached but the tools, two workers", two, cold, "s")
        edited = min(remote.edited().seconds for _ in range(3 * bench.rounds))
        yield Row("after a body edit, two workers", edited, edit, "s")
