"""What `@maven` lines and `jvm_artifact` targets ask for."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from pants.engine.target import Target
from pants.jvm.resolve.common import ArtifactRequirement
from pants.jvm.target_types import JvmArtifactFieldSet

from mochi.inference.scan import Headers
from mochi.target_types import MochiFileField


class Requirement(NamedTuple):
    """The fields that the `maven_lock` step takes."""

    text: str
    place: str
    coordinate: str
    classifier: str = ""
    exclude: tuple[str, ...] = ()
    bom: bool = False
    force: bool = False
    url: str = ""
    jar: str = ""


def artifact_requirement(target: Target) -> Requirement:
    artifact = ArtifactRequirement.from_jvm_artifact_target(target)
    return Requirement(
        # Pants' own words for it, so that the lockfile stays valid without this plugin.
        artifact.to_metadata_str(),
        target.address.spec,
        artifact.coordinate.to_coord_str(),
        # Pants names a whole group without a `*`.
        exclude=tuple(sorted(e if ":" in e else f"{e}:*" for e in artifact.excludes or ())),
        force=getattr(artifact, "force_version", False),  # Older releases have no such field.
        url=artifact.url or "",
        jar=(artifact.jar and artifact.jar.file_path) or "",
    )


def requirements_of(targets: Iterable[Target], headers: Headers) -> tuple[Requirement, ...]:
    found = []
    for target in targets:
        if JvmArtifactFieldSet.is_applicable(target):
            found.append(artifact_requirement(target))
        elif header := headers.by_path.get(target.get(MochiFileField).path):
            found += (Requirement(**fields) for fields in header.requirements)
    return tuple(dict.fromkeys(found))
