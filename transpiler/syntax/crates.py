"""What `import rust "NAME@VERSION"` says."""

from __future__ import annotations

import re

_WORD = r"[A-Za-z][\w-]*"
_FEATURE = r"\w[\w.+-]*"
_VERSION = r"\d+\.\d+\.\d+(?:-[A-Za-z\d.-]+)?"
_CRATE = rf"({_WORD})@({_VERSION})(?:\[({_FEATURE}(?:, ?{_FEATURE})*)\])?"


def parse_crate(text: str) -> tuple[str, str, list[str]] | None:
    """Its name, its version, and the features that it gets beside its default ones."""
    found = re.fullmatch(_CRATE, text, re.ASCII)
    return found and (found[1], found[2], re.findall(_FEATURE, found[3] or ""))
