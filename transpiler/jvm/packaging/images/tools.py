"""Runs the JDK's and GraalVM's packaging tools, with nothing of the user's environment."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Mapping, Sequence

from transpiler.driver.errors import BuildError

# In any other locale a JVM cannot name a non-ASCII file, and neither can an image that it builds.
LOCALE = {"LC_ALL": "C.UTF-8"}
# These tools end before the JVM's optimising compiler pays for itself.
QUICK_START = ("-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC")


def run_tool(command: Sequence[str], advice: str = "", env: Mapping[str, str] = LOCALE) -> str:
    """What the tool prints."""
    done = subprocess.run(
        command,
        env=env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        umask=0o022,
        check=False,
    )
    if done.returncode:
        said = (done.stdout + done.stderr).strip()
        raise BuildError(f"{os.path.basename(command[0])} failed:\n{said}\n{advice}".rstrip())
    return done.stdout
