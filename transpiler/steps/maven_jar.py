"""The step that copies one locked jar, from the store or from the repository's own files.

Its request names no repository and no login, so its result can be shared by every machine.
"""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import Any

from transpiler.maven.requirement import MavenError
from transpiler.maven.store import Store, verify


def run(request: dict[str, Any]) -> None:
    sha256, output = request["sha256"], request["output"]
    if local := request.get("path"):
        verify(Path(local), local, sha256, f"Run `{request['command']}`.")
        shutil.copyfile(local, output)
    elif stored := Store(request["store"]).find(sha256):
        shutil.copyfile(stored, output)
    else:
        raise MavenError(f"{output} has not been downloaded.")
