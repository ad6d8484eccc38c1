"""The rules for mixed repositories."""

from __future__ import annotations

from typing import Any

from mochi.mixed import entries, foreign, inference, jdks, repack, resources, symbols


def rules() -> list[Any]:
    modules = (entries, foreign, inference, jdks, repack, resources, symbols)
    return [rule for module in modules for rule in module.rules()]
