"""The rules of Pants' JVM support that the plugin calls. See `engine/calls.py`."""

from __future__ import annotations

from pants.core.goals.generate_lockfiles import UserGenerateLockfiles
from pants.engine.target import (
    CoarsenedTargets,
    CoarsenedTargetsRequest,
)
from pants.jvm.compile import (
    ClasspathDependenciesRequest,
    ClasspathEntryRequests,
    FallibleClasspathEntries,
)
from pants.jvm.goals.lockfile import RequestedJVMUserResolveNames

from mochi.engine.dialect import bridge

_GRAPH = "pants.engine.internals.graph"

coarsened_targets = bridge(
    CoarsenedTargets, CoarsenedTargetsRequest, f"{_GRAPH}:resolve_coarsened_targets"
)
classpath_dependencies = bridge(
    ClasspathEntryRequests,
    ClasspathDependenciesRequest,
    "pants.jvm.compile:classpath_dependency_requests",
)
classpath_entries = bridge(
    FallibleClasspathEntries, ClasspathEntryRequests, "pants.jvm.compile:compile_classpath_entries"
)
planned_lockfiles = bridge(
    UserGenerateLockfiles,
    RequestedJVMUserResolveNames,
    "pants.jvm.goals.lockfile:setup_user_lockfile_requests",
)
