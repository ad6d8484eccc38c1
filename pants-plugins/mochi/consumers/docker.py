"""Infers a `docker_image`'s dependency on each Mochi package that its Dockerfile copies from.

Pants does so only for a package's whole path, and not for a file inside one.
"""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pants.backend.docker.target_types import (
    DockerImageContextRootField,
    DockerImageInstructionsField,
    DockerImageSourceField,
)
from pants.core.goals.package import AllPackageableTargets, OutputPathField
from pants.engine.fs import PathGlobs
from pants.engine.target import FieldSet, InferDependenciesRequest, InferredDependencies
from pants.engine.unions import UnionRule

from mochi import engine
from mochi.reproduce.bundles import is_ours

_COPY = re.compile(r"(?im)^[ \t]*(?:COPY|ADD)((?:[ \t]+--\S+)*)[ \t]+(.*)")


@dataclass(frozen=True)
class ImageFieldSet(FieldSet):
    required_fields = (DockerImageSourceField,)

    source: DockerImageSourceField
    instructions: DockerImageInstructionsField
    context_root: DockerImageContextRootField


class InferCopiedPackages(InferDependenciesRequest):  # type: ignore[type-arg]
    infer_from = ImageFieldSet


def copied_paths(dockerfile: str) -> Iterator[str]:
    """Those that come from the build context."""
    uncommented = re.sub(r"(?m)^[ \t]*#.*\n?", "", dockerfile)
    for flags, rest in _COPY.findall(re.sub(r"\\[ \t]*\r?\n", "", uncommented)):
        if "--from=" not in flags:
            try:
                words = json.loads(rest) if rest.startswith("[") else rest.split()
            except ValueError:
                words = rest.split()
            yield from (str(word).strip("\"'") for word in words[:-1])


def _is_in(path: str, output: str) -> bool:
    """A package of one file also has an ending, which only building it tells."""
    return f"{path}/".startswith(f"{output}/") or posixpath.splitext(path)[0] == output


@engine.rule(desc="Find the Mochi packages that a Dockerfile copies")
async def infer_copied_packages(
    request: InferCopiedPackages, packages: AllPackageableTargets
) -> InferredDependencies:
    image = request.field_set
    files = await engine.contents(
        await engine.capture(PathGlobs(filter(None, [image.source.file_path])))
    )
    texts = [each.content.decode("utf-8-sig", "replace") for each in files]
    root = image.context_root.value or ""
    root = posixpath.join(image.address.spec_path, root) if root.startswith("./") else root
    copied = [
        posixpath.normpath(posixpath.join(root, path.lstrip("/")))
        for path in copied_paths("\n".join([*texts, *(image.instructions.value or ())]))
    ]
    outputs = {
        target.address: target.get(OutputPathField).value_or_default(file_ending=None)
        for target in filter(is_ours, packages)
    }
    return InferredDependencies(
        address
        for address, output in outputs.items()
        if any(_is_in(path, output) for path in copied)
    )


def rules() -> list[Any]:
    return [*engine.collect(globals()), UnionRule(InferDependenciesRequest, InferCopiedPackages)]
