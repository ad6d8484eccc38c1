"""What Pants' own JVM support needs in `pants.toml` on each JDK. docs/mixed.md has the table."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

# Nailgun installs a security manager, and Pants waits for ever if the JDK refuses it.
_MANAGER_NEEDS_CONSENT = 18
_MANAGER_IS_GONE = 24
_CONSENT = "-Djava.security.manager=allow"
# The tool that writes a `deploy_jar` reads private fields of these packages.
_FIELDS_ARE_CLOSED = 16
_OPENED = ("java.base/java.io", "java.base/java.util.zip")

SYSTEM = "system"


class Jdk(NamedTuple):
    # Where it was chosen, such as "`[jvm].jdk`".
    setting: str
    name: str
    release: int

    def __str__(self) -> str:
        return f'{self.setting} is "{self.name}", which is JDK {self.release}'


def release_in_name(name: str) -> int | None:
    """Of a name in Coursier's index, such as `temurin:1.21`. GraalVM has numbers of its own."""
    found = re.fullmatch(r"(?:(?!graalvm)[\w-]+:)?(?:1\.)?(\d+)(?:[.+-].*)?", name)
    return int(found[1]) if found else None


def hangs(release: int, options: Sequence[str]) -> bool:
    is_allowed = release < _MANAGER_IS_GONE and _CONSENT in options
    return release >= _MANAGER_NEEDS_CONSENT and not is_allowed


def jar_tool_options(jdk: Jdk, options: Sequence[str]) -> list[str]:
    """Those that are missing."""
    given = " ".join(options)
    missing = (each for each in _OPENED if f"{each}=ALL-UNNAMED" not in given)
    closed = jdk.release >= _FIELDS_ARE_CLOSED
    return [f"--add-opens={each}=ALL-UNNAMED" for each in missing] if closed else []


def lines_to_add(jdk: Jdk, tool_jdk: Jdk, options: Sequence[str], new_jdk: bool) -> str:
    """All of them at once, so that no other error follows the one that gives them."""
    jvm = [f'jdk = "{jdk.name}"', f'tool_jdk = "{tool_jdk.name}"'] if new_jdk else []
    if missing := jar_tool_options(tool_jdk, options):
        jvm += ["global_options.add = [", *(f"  {json.dumps(each)}," for each in missing), "]"]
    return "\n".join(["[jvm]", *jvm])
