"""`./pants` is quick by Pants' native client, and yet never stale, and runs nothing twice."""

import os
import pty
import shutil
import subprocess

import pytest

from tests.plugin.harness import CHECKOUT, Repo

BACKEND = """
import os, signal
from pants.engine.console import Console
from pants.engine.env_vars import CompleteEnvironmentVars
from pants.engine.fs import DigestContents, PathGlobs
from pants.engine.goal import Goal, GoalSubsystem
from pants.engine.rules import Get, collect_rules, goal_rule

class Options(GoalSubsystem):
    name = help = "probe"

class Probe(Goal):
    subsystem_cls = Options
    environment_behavior = Goal.EnvironmentBehavior.LOCAL_ONLY

@goal_rule
async def probe(console: Console, env: CompleteEnvironmentVars) -> Probe:
    files = await Get(DigestContents, PathGlobs(["data/*"]))
    if "DIE" in env:
        with open(env["DIE"], "a") as runs:
            runs.write("ran")
        os.kill(os.getpid(), signal.SIGKILL)
    client = "native" if "_PANTS_SERVER_EXE" in env else "python"
    total = sum(int(file.content) for file in files)
    console.print_stdout(f"first {client} {total} {'NAILGUN_TTY_PATH_0' in env}")
    return Probe(int(env.get("STATUS", 0)))

def rules():
    return collect_rules()
"""


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    """Its launcher is a copy, so that a test may edit the plugin beside it."""
    checkout = tmp_path_factory.mktemp("checkout")
    for name in ("3rdparty", "pants-plugins"):
        shutil.copytree(CHECKOUT / name, checkout / name)
    (checkout / "transpiler").symlink_to(CHECKOUT / "transpiler")
    (checkout / "pants-plugins/probe").mkdir()
    (checkout / "pants-plugins/probe/register.py").write_text(BACKEND)
    with Repo(checkout / "repo", backends=["probe"], log_processes=False) as repo:
        repo.command = shutil.copy(CHECKOUT / "pants", checkout)
        repo.edit("pants.toml", '"mochi", ', "")
        repo.edit("pants.toml", str(CHECKOUT / "pants-plugins"), str(checkout / "pants-plugins"))
        assert repo.pants("probe").stdout.split()[1] == "python"
        yield repo


def test_a_run_sees_every_edit_before_it(started):
    for value in range(1, 6):
        shutil.rmtree(started.root / "data", ignore_errors=True)
        started.write({f"data/{name}": str(value) for name in range(1000)})
        assert started.pants("probe").stdout.split()[1:3] == ["native", str(1000 * value)]


def test_a_run_keeps_its_status_and_its_terminal(started):
    # This is also what the native client says when it finds no pantsd.
    run = started.try_pants("probe", env={"STATUS": 75})
    assert (run.status, run.stdout.split()[1::2]) == (75, ["native", "False"])
    ours, theirs = pty.openpty()
    command = [started.command, "probe"]
    said = subprocess.check_output(command, cwd=started.root, stdin=theirs, text=True, timeout=300)
    os.close(ours)
    os.close(theirs)
    assert said.split()[1::2] == ["native", "True"]


def test_an_edited_plugin_is_loaded_again_and_a_run_that_dies_is_not_repeated(started, tmp_path):
    (started.root.parent / "pants-plugins/probe/register.py").write_text(
        BACKEND.replace("first", "second")
    )
    assert started.pants("probe").stdout.split()[:2] == ["second", "python"]
    assert "the run was cut short" in started.fails("probe", env={"DIE": tmp_path / "runs"})
    assert (tmp_path / "runs").read_text() == "ran"
