"""The rules for mixed repositories."""

from __future__ import annotations

from typing import Any

from mochi.jvm.mixed import entries, inference, jdks, nailgun, symbols


def rules() -> list[Any]:
    nailgun.avoid_hangs()
    modules = (entries, inference, jdks, symbols)
    return [rule for module in modules for rule in module.rules()]
