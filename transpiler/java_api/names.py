"""From the name of a class in a Mochi program to its name in a class file."""

from __future__ import annotations

import re
from collections.abc import Iterable

# What follows `java.` in the JDK's packages.
_JDK_PACKAGES = frozenset(
    {"applet", "awt", "beans", "io", "lang", "math", "net", "nio", "rmi", "security", "sql"}
    | {"text", "time", "util"}
)
# Two of those are also top-level domains, under which the JDK has few packages.
_UNDER_A_DOMAIN = re.compile(r"(io|net)/(?!http/|spi/)[^A-Z/][^/]*/")
_RESERVED = frozenset(
    """_ abstract assert boolean break byte case catch char class const continue default do double
    else enum extends false final finally float for goto if implements import instanceof int
    interface long native new null package private protected public return short static strictfp
    super switch synchronized this throw throws transient true try void volatile while""".split()  # noqa: SIM905
)


def imported_classes(path: str) -> list[str]:
    """What an import may mean, the likelier first. It means the first that exists.

    `java/com/acme/Tool` is `com/acme/Tool`. The JDK's classes need no second `java/`, so only the
    class path can tell `java/util/UUID` from `java/util/Helper`, in somebody's package `util`.
    """
    rest = path.removeprefix("java/").replace(".", "/")
    package, slash, _ = rest.partition("/")
    if not slash or package not in _JDK_PACKAGES:
        return [rest]
    return [rest, f"java/{rest}"] if _UNDER_A_DOMAIN.match(rest) else [f"java/{rest}", rest]


def binary_names(name: str) -> list[str]:
    """What `java/util/Map/Entry` may be called in a class file, where nesting is spelled `$`."""
    names = [name]
    while "/" in name:
        name = "$".join(name.rsplit("/", 1))
        names.append(name)
    return names


def inner_packages(package: str, packages: Iterable[str]) -> set[str]:
    """For `java`, it has `util` if there is a `java/util` or a `java/util/zip`."""
    prefix = f"{package}/".lstrip("/")
    inside = (each.removeprefix(prefix) for each in packages if each.startswith(prefix))
    return set(filter(is_java_name, {each.partition("/")[0] for each in inside}))


def is_java_name(name: str) -> bool:
    """Other JVM languages give names that Java source cannot spell."""
    return name.replace("$", "_").isidentifier() and name not in _RESERVED
