"""One artifact that a requirement leads to, and the way there."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from transpiler.maven.requirement import Coordinate, Requirement


@dataclass(frozen=True, slots=True, eq=False)
class Need:
    requirement: Requirement
    # With the version or range that counts, which is a BOM's if one has a say.
    wanted: Coordinate
    # All that the way here leaves out.
    exclude: frozenset[str]
    # What was written, and the BOM that took its place.
    asked: str
    bom: Requirement | None = None
    # The artifacts between the requirement and this one, in their chosen versions.
    way: tuple[Coordinate, ...] = ()

    @property
    def asker(self) -> str:
        return str(self.way[-1]) if self.way else self.requirement.place

    def story(self) -> str:
        """Such as `app/main.mochi:1 asks for a:b:1, which needs c:d:2`."""
        last = self.wanted._replace(version=self.asked) if self.way else self.requirement.coordinate
        steps = ", which needs ".join(map(str, [*self.way, last]))
        return f"{self.requirement.place} asks for {steps}"

    def advice(self) -> str:
        """The story, and how to do without the artifact."""
        if not self.way:
            return self.story()
        return (
            f'{self.story()}.\n  To do without it, add `exclude: ["{self.wanted.module}"]` '
            f"at {self.requirement.place}."
        )


def is_excluded(coordinate: Coordinate, exclude: Collection[str]) -> bool:
    group, artifact = coordinate[:2]
    patterns = (f"{group}:{artifact}", f"{group}:*", f"*:{artifact}", "*:*")
    return any(each in exclude for each in patterns)
