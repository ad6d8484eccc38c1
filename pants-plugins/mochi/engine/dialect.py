"""Chooses between the two ways in which Pants releases let one rule call another."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from pants.engine import target as pants_target
from pants.engine.addresses import Address
from pants.version import PANTS_SEMVER

__all__ = [
    "CALLS_BY_NAME",
    "THIS_MACHINE",
    "EnvironmentField",
    "EnvironmentNameRequest",
    "as_attempts",
    "attempts_at_a_test",
    "bridge",
    "collect",
    "concurrently",
    "goal_rule",
    "polymorphic",
    "rule",
    "run_interactively",
    "try_run_in",
    "with_packages",
]

# Calls by name gained recursion between rules in 2.30, the release that deprecated `Get`.
CALLS_BY_NAME = PANTS_SEMVER.release >= (2, 30)

if TYPE_CHECKING:
    from mochi.engine._types import (
        THIS_MACHINE,
        bridge,
        collect,
        concurrently,
        goal_rule,
        polymorphic,
        rule,
        run_interactively,
        try_run_in,
    )
elif CALLS_BY_NAME:
    from mochi.engine._by_name import (
        THIS_MACHINE,
        bridge,
        collect,
        concurrently,
        goal_rule,
        polymorphic,
        rule,
        run_interactively,
        try_run_in,
    )
else:
    from mochi.engine._by_get import (
        THIS_MACHINE,
        bridge,
        collect,
        concurrently,
        goal_rule,
        polymorphic,
        rule,
        run_interactively,
        try_run_in,
    )

if TYPE_CHECKING or not find_spec("pants.core.environments"):
    from pants.core.util_rules.environments import EnvironmentField, EnvironmentNameRequest
else:
    from pants.core.environments.rules import EnvironmentNameRequest
    from pants.core.environments.target_types import EnvironmentField


def attempts_at_a_test(options: object) -> int:
    """`[test].attempts_default`, which came with 2.19."""
    return int(getattr(options, "attempts_default", 1))


def as_attempts(results: Sequence[object]) -> Any:
    """What `TestResult` is made from: since 2.19, the results of all attempts at a test."""
    return tuple(results) if PANTS_SEMVER.release >= (2, 19) else results[-1]


def with_packages(roots: Iterable[Address]) -> pants_target.TransitiveTargetsRequest:
    """Also follows fields such as the `packages` of an `archive`."""
    everything: dict[str, Any] = (
        {"should_traverse_deps_predicate": vars(pants_target)["AlwaysTraverseDeps"]()}
        if hasattr(pants_target, "AlwaysTraverseDeps")
        else {"include_special_cased_deps": True}
    )
    return pants_target.TransitiveTargetsRequest(roots, **everything)
