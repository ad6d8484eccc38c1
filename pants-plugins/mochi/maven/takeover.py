"""The two places where the plugin changes Pants itself, to lock and fetch JVM resolves.

Pants has no hook for either, and refuses two backends for one resolve or one target type. That is
so in every supported release. Each change first checks that Pants is as it expects: one that
silently did nothing would let Pants write a lockfile without the `@maven` lines.
"""

from __future__ import annotations

import inspect

from pants.core.goals.generate_lockfiles import RequestedUserResolveNames
from pants.jvm.goals import lockfile as pants_lockfile
from pants.jvm.resolve.coursier_fetch import CoursierFetchRequest
from pants.jvm.target_types import JvmArtifactFieldSet
from pants.version import VERSION

from mochi.errors import MochiError

_REQUEST = "RequestedJVMUserResolveNames"


def take_over_locking(request: type[RequestedUserResolveNames]) -> None:
    """Pants looks `_REQUEST` up each time that it hands its JVM resolves on to be planned."""
    current = vars(pants_lockfile).get(_REQUEST)
    _require(
        f"requested_resolve_names_cls={_REQUEST}," in inspect.getsource(pants_lockfile)
        and (current is request or getattr(current, "__module__", "") == pants_lockfile.__name__),
        "plans the lockfiles of JVM resolves",
    )
    vars(pants_lockfile)[_REQUEST] = request


def take_over_fetching() -> None:
    """A provider of class path entries that names no targets is never chosen."""
    _require(
        vars(CoursierFetchRequest).get("field_sets") in ((JvmArtifactFieldSet,), ()),
        "fetches a `jvm_artifact`",
    )
    CoursierFetchRequest.field_sets = ()  # type: ignore[assignment]


def _require(is_as_expected: bool, step: str) -> None:
    if not is_as_expected:
        raise MochiError(
            f"Pants {VERSION}, or another plugin, has changed how Pants {step}, and pants-mochi "
            "can no longer do that in its place. Upgrade pants-mochi, or set `pants_version` to a "
            "release that its README names."
        )
