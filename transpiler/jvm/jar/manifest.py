"""Reads and writes `META-INF/MANIFEST.MF`, as the JAR File Specification defines it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from transpiler.jvm.jar.entries import JarError

MANIFEST = "META-INF/MANIFEST.MF"
_LINE_LIMIT = 72
# The options of `java` that a jar can carry. Each attribute grants its access to the class path.
_ACCESS_LISTS = {"--add-opens": "Add-Opens", "--add-exports": "Add-Exports"}
_ACCESS_SWITCHES = {
    "--enable-native-access": "Enable-Native-Access",
    "--enable-final-field-mutation": "Enable-Final-Field-Mutation",
}
_CLASS_PATH = "ALL-UNNAMED"
_SET_BY_THE_BUILD = ("main-class", "manifest-version", "multi-release", "name")


def program_attributes(
    jvm_options: Sequence[str], version: str | None, written: Mapping[str, str]
) -> dict[str, str]:
    """What makes `java -jar` treat a program as `run` does, and what its author wrote."""
    attributes = {"Implementation-Version": version} if version else {}
    lists: dict[str, list[str]] = {}
    for option, value in _option_values(jvm_options):
        package, _, readers = value.rpartition("=")
        if _CLASS_PATH in readers.split(","):
            if option in _ACCESS_LISTS:
                lists.setdefault(_ACCESS_LISTS[option], []).append(package)
            elif option in _ACCESS_SWITCHES:
                attributes[_ACCESS_SWITCHES[option]] = _CLASS_PATH
    spellings = {name.lower(): name for name in (*attributes, *lists)}
    for name, value in written.items():
        if name.lower() in _SET_BY_THE_BUILD:
            raise JarError(f"the build sets the manifest attribute {name} itself. Remove it.")
        spelling = spellings.setdefault(name.lower(), name)
        if spelling in lists:
            lists[spelling] += value.split()
        else:
            attributes[spelling] = value
    return attributes | {name: " ".join(dict.fromkeys(items)) for name, items in lists.items()}


def access_options(attributes: Mapping[str, str]) -> list[str]:
    """The options that stand for the result of `main_attributes`, where no manifest is read."""
    return [
        f"{option}={package}={_CLASS_PATH}"
        for option, name in _ACCESS_LISTS.items()
        for package in attributes.get(name.lower(), "").split()
    ]


def _option_values(options: Sequence[str]) -> list[tuple[str, str]]:
    """A long option's value follows `=`, or is the next word."""
    pairs = []
    for word, following in zip(options, [*options[1:], ""], strict=False):
        option, equals, value = word.partition("=")
        pairs.append((option, value if equals else following))
    return pairs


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
