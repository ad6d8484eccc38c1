"""Version ranges, such as `[1.2,2)` and `(,1.0],[1.2,)`."""

from __future__ import annotations

import re
from typing import NamedTuple

from transpiler.maven.versions import version_order

_INTERVAL = re.compile(r"([\[(])([^,\[\]()]*)(?:,([^,\[\]()]*))?([\])])")
_NEWEST = frozenset(("LATEST", "RELEASE", "latest.integration", "latest.release", "latest.stable"))
_QUALIFIERS = "alpha|beta|canary|cr|dev|ea|eap|milestone|nightly|pr|pre|preview|rc|snapshot"
_PRE_RELEASE = re.compile(rf"(?<![a-z])(?:(?:{_QUALIFIERS})(?![a-z])|[abm]\d)", re.IGNORECASE)


class _Interval(NamedTuple):
    # An empty bound is none.
    low: str
    high: str
    takes_low: bool
    takes_high: bool

    def holds(self, version: str) -> bool:
        order, low, high = map(version_order, (version, self.low, self.high))
        above = not self.low or order > low or (self.takes_low and order == low)
        return bool(
            above and (not self.high or order < high or (self.takes_high and order == high))
        )

    def offers(self, version: str) -> bool:
        """By Maven's order `[2,3)` holds 3.0-M1, which is the very change that it keeps out."""
        marker = _PRE_RELEASE.search(version)
        if marker is None or _PRE_RELEASE.search(self.high):
            return self.holds(version)
        release = version[: marker.start()].rstrip(".-")
        return bool(_PRE_RELEASE.search(self.low)) and self.holds(version) and self.holds(release)


class Range(NamedTuple):
    intervals: tuple[_Interval, ...]

    @classmethod
    def parse(cls, text: str) -> Range | None:
        """None for a plain version, and for a text that is neither."""
        if text in _NEWEST:
            text = "(,)"
        elif prefix := re.fullmatch(r"((?:\d+\.)*)(\d+)\.\+", text):
            text = f"[{prefix[1]}{prefix[2]},{prefix[1]}{int(prefix[2]) + 1})"
        text = text.replace(" ", "")
        found = list(_INTERVAL.finditer(text))
        if not found or ",".join(each[0] for each in found) != text:
            return None
        return cls(
            tuple(
                _Interval(low, low if high is None else high, opening == "[", closing == "]")
                for opening, low, high, closing in (each.groups() for each in found)
            )
        )

    @property
    def only(self) -> str | None:
        """The version of `[1.2]`."""
        first, *others = self.intervals
        return first.low if first.low and first.low == first.high and not others else None

    def holds(self, version: str) -> bool:
        return any(each.holds(version) for each in self.intervals)

    def offers(self, version: str) -> bool:
        """Whether to choose a version that nobody names: a pre-release only if a bound is one."""
        return any(each.offers(version) for each in self.intervals)
