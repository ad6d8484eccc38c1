"""Gives Java code its `jvm_artifact` targets in the way that Mochi code gets them.

Pants' own fetch cannot log in, fails on an artifact that is only a POM, and confuses a jar with
its classifiers. Both languages must see the same jars, so this takes its place.
"""

from __future__ import annotations

from typing import Any

from pants.engine.unions import UnionRule
from pants.jvm.compile import (
    ClasspathEntry,
    ClasspathEntryRequest,
    CompileResult,
    FallibleClasspathEntry,
)
from pants.jvm.target_types import JvmArtifactFieldSet

from mochi import engine
from mochi.maven.fetch import FetchRequest, fetch_jars
from mochi.maven.lockfile import PinsRequest, find_pins
from mochi.maven.requirements import artifact_requirement
from mochi.maven.takeover import take_over_fetching


class ArtifactEntryRequest(ClasspathEntryRequest):
    field_sets = (JvmArtifactFieldSet,)


@engine.rule(desc="Fetch a jvm_artifact")
async def fetch_artifact(request: ArtifactEntryRequest) -> FallibleClasspathEntry:
    requirement = artifact_requirement(request.component.representative)
    pins = await find_pins(PinsRequest(request.resolve.name, (requirement,)))
    jars = await fetch_jars(FetchRequest(pins.jars))
    entry = ClasspathEntry(jars.digest, (pin.file_name for pin in pins.jars))
    return FallibleClasspathEntry(str(request.component), CompileResult.SUCCEEDED, entry, 0)


def rules() -> list[Any]:
    take_over_fetching()
    return [*engine.collect(globals()), UnionRule(ClasspathEntryRequest, ArtifactEntryRequest)]
