"""The step that writes a resolve's lockfile. Its notices go to standard error."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

from transpiler.maven.coursier import Coursier
from transpiler.maven.lockfile import parse_lock, render_lock
from transpiler.maven.requirement import MavenError, Requirement
from transpiler.maven.resolve import resolve
from transpiler.maven.store import Store


def run(request: dict[str, Any]) -> None:
    path, command = Path(request["lockfile"]), request["command"]
    try:
        previous = parse_lock(path.read_bytes(), str(path), command)
    except (FileNotFoundError, MavenError):
        previous = None  # Locking is how a damaged lockfile gets repaired.
    lock, notices = resolve(
        [Requirement(**fields) for fields in request["requirements"]],
        Coursier.with_access_file(request["coursier"], request["access"]),
        Store(request["store"]),
        previous,
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(render_lock(lock, command).encode())
    for notice in notices:
        print(notice, file=sys.stderr)
