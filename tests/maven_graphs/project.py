"""A directory with one resolve, built by the steps and commands that a user's build runs."""

import json
import os
import subprocess
import sys
from pathlib import Path

from transpiler.maven.lockfile import parse_lock
from transpiler.maven.store import Store

CHECKOUT = Path(__file__).parents[2]
# Where `mochic` looks for jars, and where downloads outlive a run.
STORE = Path(os.environ["PANTS_NAMED_CACHES_DIR"], "mochi_maven")
_TIMEOUT_SECONDS = 1800


class CheckError(Exception):
    """The product did something wrong."""


def run(*command, cwd=None, stdin=""):
    """Returns what it printed."""
    done = subprocess.run(
        [str(each) for each in command],
        cwd=cwd,
        env={**os.environ, "PYTHONPATH": str(CHECKOUT)},
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=_TIMEOUT_SECONDS,
        check=False,
    )
    if done.returncode:
        raise CheckError((done.stderr + done.stdout).strip())
    return done.stdout


class Project:
    def __init__(self, directory):
        self.directory = directory
        self._lockfile = directory / "3rdparty/jvm/default.lock"
        directory.mkdir(parents=True, exist_ok=True)
        (directory / "pants.toml").touch()

    def mochic(self, *arguments):
        return run(sys.executable, "-P", "-m", "transpiler", *arguments, cwd=self.directory)

    def step(self, name, **request):
        (self.directory / "request.json").write_text(json.dumps(request, default=str))
        return self.mochic("step", name, "request.json")

    def lock(self, coordinates, coursier):
        """A lockfile that an earlier run left is kept."""
        if not self._lockfile.exists():
            access = self.directory / "access.json"
            access.write_text(json.dumps({"repositories": ["central"], "environment": {}}))
            self.step(
                "maven_lock",
                lockfile=self._lockfile,
                command="./pants generate-lockfiles",
                requirements=[{"text": c, "place": c, "coordinate": c} for c in coordinates],
                coursier=coursier,
                access=access,
                store=STORE,
            )
        return parse_lock(self._lockfile.read_bytes(), str(self._lockfile), "")


def jar_names(lock, coordinates):
    """In the order of the class path."""
    return list(dict.fromkeys(name for each in coordinates for name in lock.requirements[each]))


def jar_files(lock, names):
    return [Store(STORE).find(lock.jars[name].sha256) for name in names]
