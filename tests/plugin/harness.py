"""Runs the real Pants, with the plugin of this checkout, on a repository made for a test."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import textwrap
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Run:
    status: int
    stdout: str
    stderr: str
    # The descriptions of the processes that really ran: neither memoized nor taken from a cache.
    processes: list[str]

    def ran(self, prefix):
        """What follows `prefix` in the descriptions that start with it."""
        return sorted(
            p.removeprefix(prefix).strip() for p in self.processes if p.startswith(prefix)
        )


class Repo:
    """Use it in a `with` block, which stops its daemon.

    Loading Pants takes about ten seconds, and so does changing `pants.toml` or a bootstrap option.
    Share one repository among a module's tests, each in a directory of its own.
    """

    command = CHECKOUT / "pants"

    def __init__(
        self,
        root,
        *,
        backends=(),
        config="",
        roots=("/",),
        store=None,
        env=None,
        log_processes=True,
    ):
        """`config` is more of `pants.toml`, and starts inside `[GLOBAL]`."""
        self.root = Path(root)
        self.env = env or {}
        self._log = self.root.parent / f"{self.root.name}.processes"
        settings = {
            "pants_version": "2.17.1",
            "pythonpath": [
                str(CHECKOUT / "pants-plugins"),
                str(CHECKOUT / "tests/plugin/backends"),
            ],
            "backend_packages": ["mochi", *["process_log"] * log_processes, *backends],
            "local_store_dir": str(store or self.root.parent / f"{self.root.name}.store"),
            "colors": False,
            "dynamic_ui": False,
        }
        lines = [
            f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in settings.items()
        ]
        sections = f"""
            [anonymous-telemetry]
            enabled = false
            [source]
            root_patterns = {json.dumps(list(roots))}
            """
        toml = "\n".join(["[GLOBAL]", *lines, textwrap.dedent(config), textwrap.dedent(sections)])
        self.write({"pants.toml": toml})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def write(self, files):
        """Text is dedented. Bytes are written as they are."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                content = textwrap.dedent(content).lstrip("\n").encode()
            path.write_bytes(content)

    def clear(self):
        """Removes all but Pants' own files."""
        for path in self.root.iterdir():
            if path.is_dir() and not path.name.startswith("."):
                shutil.rmtree(path)
            elif path.name != "pants.toml" and not path.name.startswith("."):
                path.unlink()

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def edit(self, name, old, new):
        text = self.read(name)
        assert old in text, f"{name} does not hold {old!r}"
        self.write({name: text.replace(old, new).encode()})

    def copy_fixtures(self, *names):
        """Directories of `fixtures/`, which become the top-level directories of this repository."""
        for name in names:
            shutil.copytree(CHECKOUT / "fixtures" / name, self.root / name)

    def try_pants(self, *args, stdin="", env=None, timeout=900, umask=-1):
        """A variable whose value is None is taken out of the environment."""
        self._log.write_text("")
        variables = {**os.environ, "PROCESS_LOG": str(self._log), **self.env, **(env or {})}
        done = subprocess.run(
            [self.command, *args],
            cwd=self.root,
            env={name: str(value) for name, value in variables.items() if value is not None},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=timeout,
            umask=umask,
            check=False,
        )
        stderr = re.sub(r"(?m)^\d\d:\d\d:\d\d\.\d\d ", "", done.stderr)
        return Run(done.returncode, done.stdout, stderr, self._log.read_text().splitlines())

    def pants(self, *args, **options):
        run = self.try_pants(*args, **options)
        assert run.status == 0, f"pants {' '.join(args)} failed:\n{run.stdout}\n{run.stderr}"
        return run

    def fails(self, *args, **options):
        """The error text of a run that must fail, and without a Python traceback."""
        run = self.try_pants(*args, **options)
        assert run.status != 0, f"pants {' '.join(args)} succeeded:\n{run.stdout}\n{run.stderr}"
        assert "Traceback (most recent call last)" not in run.stderr, run.stderr
        return run.stderr

    def remote_steps(self):
        """The description, start and end of each process of the last run that a worker ran."""
        return json.loads(Path(f"{self._log}.remote").read_bytes())

    def relayed(self):
        """The descriptions of the processes of all runs that pantsd did not fork for."""
        return set(Path(f"{self._log}.nailgun").read_text("utf-8").splitlines())

    def daemons(self):
        return [int(file.read_text()) for file in self.root.glob(".pids/*/pantsd/pid")]

    def stop(self):
        for pid_file in self.root.glob(".pids/*/pantsd/pid"):
            with contextlib.suppress(ProcessLookupError):
                os.kill(int(pid_file.read_text()), signal.SIGTERM)
            pid_file.unlink()
