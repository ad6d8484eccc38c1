"""The manual's settings for a team's cache, and servers and builds that fail."""

import os
import re
import secrets
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

import jwt
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.cache.machines import PROGRAM, Machine, counters
from tests.cache.servers import free_port, kill, serving
from tests.plugin.harness import CHECKOUT

MANUAL = (CHECKOUT / "docs/remote-cache.md").read_text(encoding="utf-8")
SETTINGS = dict(re.findall(r"(?s)```toml\n# (pants\S*\.toml)\n(.*?)```", MANUAL))
AS_CI = {"PANTS_CONFIG_FILES": "pants.ci.toml"}


def with_token(token):
    [(name, value)] = re.findall(r'(?m)^export (\w+)="(.*)"$', MANUAL)
    return {name: token and value.replace("$CACHE_TOKEN", token)}


def write_certificate(directory):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=localhost")
    day = timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    (directory / "server.crt").write_bytes(certificate.public_bytes(pem))
    (directory / "server.key").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    )


class Team:
    def __init__(self, directory):
        self.directory, self.port = directory, free_port()
        secret = secrets.token_hex(32)
        (directory / "secret.txt").write_text(secret)
        self.token = jwt.encode({"exp": time.time() + 86400}, secret)
        write_certificate(directory)

    def machine(self, name, **env):
        settings = SETTINGS["pants.toml"].removeprefix("[GLOBAL]")
        machine = Machine(
            self.directory / name,
            config=settings.replace("cache.example.com:443", f"localhost:{self.port}"),
            own_named_caches=False,
            env={
                **with_token(self.token),
                "PANTS_REMOTE_CA_CERTS_PATH": self.directory / "server.crt",
                "PANTS_MOCHI_REMOTE_CACHE_SPECULATION_DELAY": 120_000,
                "PANTS_STATS_LOG": True,
                **env,
            },
        )
        machine.write({**PROGRAM, "pants.ci.toml": SETTINGS["pants.ci.toml"]})
        return machine


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    """Its cache has been filled by a CI machine, whose outputs' hashes are `dist`."""
    team = Team(tmp_path_factory.mktemp("team"))
    shutil.copy(Path(__file__).with_name("team_cache.yml"), team.directory)
    start = f"cd '{team.directory}' && PORT={team.port} exec bgd server start team_cache.yml"
    with serving(["sh", "-c", start], team.port, team.directory / "log") as team.server:
        with team.machine("ci", **AS_CI) as ci:
            assert counters(ci.pants("package", "app"))["remote_cache_write_successes"] > 0
            team.dist = ci.dist()
        yield team


def when_a_step_runs(machine, name, act):
    """Packages `app`, and calls `act` while the step is under way. Returns the run."""
    started, released = machine.directory / "started", machine.directory / "released"
    pause = f"""
import os, time
if not os.path.exists({str(released)!r}):
    open({str(started)!r}, "w").close()
    while not os.path.exists({str(released)!r}):
        time.sleep(0.05)
"""
    step = f"transpiler/jvm/steps/{name}.py"
    machine.edit_checkout(step, "\ndef run(", f"{pause}\ndef run(")
    with ThreadPoolExecutor() as pool:
        run = pool.submit(machine.try_pants, "package", "app")
        try:
            while not started.exists():
                assert not run.done(), run.result().stderr
                time.sleep(0.05)
            act()
        finally:
            released.touch()
        return run.result()


def test_a_laptop_reads_over_tls_with_its_token_and_never_writes(team):
    with team.machine("laptop") as laptop:
        assert laptop.pants("package", "app").processes == []
        assert laptop.dist() == team.dist
        laptop.edit("app/main.mochi", "6", "8")
        edited = laptop.pants("package", "app")
        assert edited.ran("Compile") == ["app/main"]
        assert counters(edited)["remote_cache_write_attempts"] == 0
        for old, new, token in (("8", "9", "wrong"), ("9", "5", None)):
            laptop.edit("app/main.mochi", old, new)
            refused = counters(laptop.pants("package", "app", env=with_token(token)))
            assert refused["remote_cache_read_errors"] == refused["remote_cache_requests"] > 0


def test_a_server_that_has_lost_its_files_costs_time_only(team):
    with team.machine("unlucky", PANTS_REMOTE_INSTANCE_NAME="forgetful") as machine:
        run = machine.pants("package", "app")
        assert counters(run)["remote_store_missing_digest"] > 0
        assert run.ran("Compile") == ["app/main", "geo"]
        assert machine.dist() == team.dist


def test_a_build_that_is_killed_leaves_nothing_that_harms_the_next(team):
    named_caches = team.directory / "named"
    with team.machine("killed", **AS_CI, PANTS_NAMED_CACHES_DIR=named_caches) as machine:

        def kill_pants():
            [pid_file] = machine.root.glob(".pids/*/pantsd/pid")
            os.kill(int(pid_file.read_text()), signal.SIGKILL)

        assert when_a_step_runs(machine, "javac", kill_pants).status != 0
        assert machine.dist() == {}
        assert machine.pants("package", "app").ran("Compile") == ["app/main", "geo"]
        assert machine.dist() == team.dist
    shutil.rmtree(named_caches, ignore_errors=True)


def test_a_server_that_is_killed_mid_build_and_stays_down_costs_time_only(team):
    with team.machine("abandoned", **AS_CI) as machine:
        run = when_a_step_runs(machine, "javac", lambda: kill(team.server))
        assert run.status == 0, run.stderr
        counted = counters(run)
        assert counted["remote_cache_write_successes"] > 0 < counted["remote_cache_write_errors"]
        assert machine.dist() == team.dist
        machine.edit("app/main.mochi", "6", "8")
        counted = counters(machine.pants("package", "app"))
        assert counted["remote_cache_read_errors"] == counted["remote_cache_requests"] > 0
