"""The order of versions in each ecosystem: Maven's own, or SemVer."""

from __future__ import annotations

from typing import Any

from transpiler.maven.versions import version_order
from transpiler.supply_chain.packages import MAVEN


def version_key(ecosystem: str, version: str) -> Any:
    """Keys of one ecosystem compare as their versions do."""
    if ecosystem == MAVEN:
        return version_order(version)
    release, _, pre = version.partition("+")[0].partition("-")
    return _identifiers(release), not pre, _identifiers(pre)


def _identifiers(text: str) -> list[tuple[bool, int, str]]:
    return [(False, int(p), "") if p.isdecimal() else (True, 0, p) for p in text.split(".")]
