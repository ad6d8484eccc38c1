import os
import subprocess
from pathlib import Path

import pytest

from tests.editors.client import CHECKOUT


def provided(tool):
    command = [CHECKOUT / "3rdparty/provide", tool]
    return Path(
        subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.strip()
    )


@pytest.fixture(scope="session")
def run():
    """Runs Neovim, Node.js or tree-sitter, and gives what it prints."""
    path = f"{provided('test-editors') / 'bin'}{os.pathsep}{os.environ['PATH']}"
    modules = str(provided("test-node-libraries") / "node_modules")

    def run_program(*command, env=None, **options):
        variables = {**os.environ, "PATH": path, "NODE_PATH": modules, **(env or {})}
        done = subprocess.run(
            list(map(str, command)),
            env=variables,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
            check=False,
            **options,
        )
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout

    return run_program
