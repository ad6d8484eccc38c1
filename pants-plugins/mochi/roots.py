"""Tells the package that the command line asks for from the one that another target takes in.

`package`, an `archive` and a `docker_image` all make the same request, and Pants has no hook for
it. Only a goal's own targets pass through `TargetRootsToFieldSets`, so they are marked there. What
an `archive` holds therefore never depends on what else the command line names.
"""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, TypeVar

from pants.engine.target import FieldSet, Target, TargetRootsToFieldSets
from pants.version import VERSION

from mochi.errors import MochiError

_Fields = TypeVar("_Fields")


class DiffersAsRoot:
    """For a field set."""

    def as_root(self: _Fields) -> _Fields:
        raise NotImplementedError


def as_root(fields: _Fields) -> _Fields:
    return fields.as_root() if isinstance(fields, DiffersAsRoot) else fields


@cache
def mark_roots() -> None:
    """Once, though pantsd collects the rules again on every run."""
    unmarked = TargetRootsToFieldSets.__init__
    if list(inspect.signature(unmarked).parameters) != ["self", "mapping"]:
        raise MochiError(
            f"Pants {VERSION} has changed how a goal finds its targets, so pants-mochi cannot tell "
            "which packages to write with their sources. Upgrade pants-mochi, or set "
            "`pants_version` to a release that its README names."
        )

    def marked(self: Any, mapping: Mapping[Target, Iterable[FieldSet]]) -> None:
        unmarked(self, {target: tuple(map(as_root, each)) for target, each in mapping.items()})

    TargetRootsToFieldSets.__init__ = marked  # type: ignore[method-assign]
