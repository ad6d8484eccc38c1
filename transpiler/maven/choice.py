"""The one version of a module that a resolve gets: the highest that is asked for and allowed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from transpiler.maven.need import Need
from transpiler.maven.ranges import Range
from transpiler.maven.requirement import MavenError
from transpiler.maven.versions import version_order


class Choice:
    def __init__(self, needs: Sequence[Need], at_least: str | None) -> None:
        self._needs = needs
        parsed = {text: Range.parse(text) for text in {each.wanted.version for each in needs}}
        self._ranges = [each for each in parsed.values() if each]
        named = [versions.only if versions else text for text, versions in parsed.items()]
        self._named = [v for v in (*named, at_least) if v and self._is_allowed(v)]
        self._exact = [text for text, versions in parsed.items() if not versions]
        in_sources = [parsed[each.wanted.version] for each in needs if not each.way]
        self._sources_give_ranges = bool(in_sources) and all(in_sources)

    def _is_allowed(self, version: str) -> bool:
        return all(each.holds(version) for each in self._ranges)

    @property
    def takes_newest(self) -> bool:
        """A range in a POM is content with a version that something names. A source's is not."""
        if not self._ranges or (self._named and any(each.only for each in self._ranges)):
            return False
        return not self._named or self._sources_give_ranges

    def make(self, list_versions: Callable[[], list[str]]) -> str:
        listed = list(filter(self._is_allowed, list_versions())) if self.takes_newest else []
        offered = [v for v in listed if all(each.offers(v) for each in self._ranges)]
        if listed and not (self._named or offered):
            raise self._refusal(
                "has only pre-releases in the range",
                f'To take one, name it: @maven("{self._module}:{highest(listed)}").',
            )
        allowed = [*self._named, *offered]
        # A range may raise a version. Lowering one would break whoever needs it, at run time.
        if not allowed or highest([*allowed, *self._exact]) not in allowed:
            raise self._refusal(
                "has no version that fits",
                f'Change a version, or add `exclude: ["{self._module}"]` to one of these lines.',
            )
        return highest(allowed)

    @property
    def _module(self) -> str:
        return self._needs[0].wanted.module

    def _refusal(self, problem: str, advice: str) -> MavenError:
        wishes = dict.fromkeys(
            f"  {each.asker} wants {each.wanted.version or 'it without a version'}"
            + (f", for {each.requirement.place}" if each.way else "")
            for each in self._needs
        )
        return MavenError("\n".join([f"{self._module} {problem}:", *wishes, advice]))


def highest(versions: Iterable[str]) -> str:
    """Of `1.0` and `1.0.0`, which Maven holds equal, always the same one."""
    return max(sorted(versions), key=version_order)
