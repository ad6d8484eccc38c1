"""The step that checks a lockfile and prints it as JSON, so that the format has one reader."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any

from transpiler.maven.lockfile import parse_lock


def run(request: dict[str, Any]) -> None:
    path = request["lockfile"]
    lock = parse_lock(Path(path).read_bytes(), path, request["command"])
    if lock.completed:
        print(
            f"{path} may list too few jars for {', '.join(lock.completed)}, so this build adds all "
            f"that the listed ones need. Run `{request['command']}` to get exact lists.",
            file=sys.stderr,
        )
    jars = {name: {**jar._asdict(), "file_name": jar.file_name} for name, jar in lock.jars.items()}
    print(json.dumps({"requirements": lock.requirements, "jars": jars}))
