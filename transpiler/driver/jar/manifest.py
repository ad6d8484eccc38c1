"""Reads and writes `META-INF/MANIFEST.MF`, as the JAR File Specification defines it."""

from __future__ import annotations

import re
from collections.abc import Mapping

from transpiler.driver.jar.entries import JarError

MANIFEST = "META-INF/MANIFEST.MF"
_LINE_LIMIT = 72


def main_attributes(manifest: bytes) -> dict[str, str]:
    """The main section, with names in lower case because Java ignores their case."""
    text = re.sub(rb"\r\n?", b"\n", manifest)
    # Unfold before decoding: other writers fold in the middle of a character.
    section = text.split(b"\n\n")[0].replace(b"\n ", b"").decode(errors="replace")
    pairs = (line.partition(": ") for line in section.split("\n"))
    return {name.lower(): value for name, colon, value in pairs if colon}


def render_manifest(main: Mapping[str, str], sections: Mapping[str, Mapping[str, str]]) -> bytes:
    blocks = [{"Manifest-Version": "1.0", **main}]
    blocks += [{"Name": name, **sections[name]} for name in sorted(sections)]
    return b"".join(
        b"".join(_attribute(name, value) for name, value in block.items()) + b"\r\n"
        for block in blocks
    )


def _attribute(name: str, value: str) -> bytes:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,69}", name):
        raise JarError(
            f"{name!r} cannot name a manifest attribute. "
            "Use up to 70 ASCII letters, digits, '-' and '_'."
        )
    if re.search(r"[\r\n\0]", value):
        raise JarError(f"the manifest attribute {name} must be one line of text, not {value!r}.")
    rest = f"{name}: {value}".encode()
    lines = []
    while len(rest) > _LINE_LIMIT:
        cut = _LINE_LIMIT
        while rest[cut] & 0xC0 == 0x80:  # Not inside a character.
            cut -= 1
        lines.append(rest[:cut])
        rest = b" " + rest[cut:]
    return b"\r\n".join([*lines, rest, b""])
