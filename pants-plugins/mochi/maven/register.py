"""The rules for Maven artifacts."""

from __future__ import annotations

from typing import Any

from mochi.maven import artifacts, changes, contents, coursier, fetch, generate, lockfile, reach


def rules() -> list[Any]:
    modules = (artifacts, changes, contents, coursier, fetch, generate, lockfile, reach)
    return [rule for module in modules for rule in module.rules()]
