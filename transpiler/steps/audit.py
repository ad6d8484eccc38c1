"""The step that audits lockfiles. It prints the report as JSON."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

from transpiler.maven.lockfile import parse_lock
from transpiler.supply_chain.audit import audit
from transpiler.supply_chain.packages import GIT, MAVEN, Package, of_cargo_lock, of_parser


def run(request: dict[str, Any]) -> None:
    os.environ.update(json.loads(Path(request["access"]).read_bytes()))
    users: dict[Package, set[str]] = {}
    for path, command in request["lockfiles"].items():
        lock = parse_lock(Path(path).read_bytes(), path, command)
        for name, jar in lock.jars.items():
            package = Package(MAVEN, jar.coordinate.module, jar.coordinate.version)
            askers = (text for text, names in lock.requirements.items() if name in names)
            users.setdefault(package, set()).update(f"{text} in {path}" for text in askers)
    for owner, names in request["parsers"].items():
        for name in names:
            user = f"the Mochi runtime's {name.upper()} parser in {owner}"
            users.setdefault(of_parser(name).package, set()).add(user)
    for owner, text in request["cargo_locks"].items():
        for component in of_cargo_lock(text):
            users.setdefault(component.package, set()).add(owner)
    for owner, releases in request["c_releases"].items():
        for repository, tag in releases:
            users.setdefault(Package(GIT, repository, tag), set()).add(owner)
    report = audit(users, request["url"], request["databases"], request["ignore"])
    print(json.dumps(report._asdict()))
