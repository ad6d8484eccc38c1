"""The version that a build stamps. Only its last step is told it, so no other step is repeated."""

from __future__ import annotations

import re

from transpiler.driver.errors import BuildError

# How cargo and make are told it.
VARIABLE = "MOCHI_BUILD_VERSION"


def checked_version(version: str | None) -> str:
    """It then needs no escape in any language."""
    if version and not re.fullmatch(r"[A-Za-z0-9._+~:/@-]{1,200}", version):
        raise BuildError(
            f"{version!r} cannot be stamped as a version. Use up to 200 ASCII letters, digits and "
            "signs of `._+~:/@-`, as in `1.4.0-3-g1a2b3c4`."
        )
    return version or ""
