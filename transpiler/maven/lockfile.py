"""The lockfile: Pants' own JVM format, plus a version and the jars of each requirement.

Nothing in it depends on the file as a whole, and an unchanged line separates any two items. So
branches that update unrelated artifacts merge without a conflict.
"""

from __future__ import annotations

import json
import re
import tomllib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from transpiler.maven.need import is_excluded
from transpiler.maven.requirement import Coordinate, MavenError

VERSION = 1
_VERSION_KEY = "mochi_lock_version"

_T = TypeVar("_T")


class LockedJar(NamedTuple):
    coordinate: Coordinate
    sha256: str
    size: int
    # The names of the jars that it needs itself, and of all that it brings along.
    direct: Sequence[str] = ()
    transitive: Sequence[str] = ()
    # For a `jvm_artifact` that is not in a repository: its `url`, or its `jar` and address.
    url: str = ""
    path: str = ""
    address: str = ""

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> LockedJar:
        return cls(**{**fields, "coordinate": Coordinate(*fields["coordinate"])})

    @property
    def file_name(self) -> str:
        group, artifact, version, classifier, _ = self.coordinate
        parts = [group, artifact, *(("jar", classifier) if classifier else ()), version]
        return re.sub(r"[^\w.+-]", "-", "_".join(parts)) + ".jar"


class Lock(NamedTuple):
    # The names of each requirement's jars, in class path order, by the requirement's text.
    requirements: Mapping[str, Sequence[str]]
    jars: Mapping[str, LockedJar]
    # The requirements for which the file lists too few jars. Above, they have them all.
    completed: Sequence[str] = ()


def reachable(starts: Iterable[_T], edges: Callable[[_T], Iterable[_T]]) -> set[_T]:
    found = set(starts)
    pending = list(found)
    while pending:
        new = set(edges(pending.pop())) - found
        found |= new
        pending += new
    return found


def render_lock(lock: Lock, command: str) -> str:
    lines = [*_pants_header(sorted(lock.requirements), command), "", f"{_VERSION_KEY} = {VERSION}"]
    if not lock.jars:
        lines.append("entries = []")
    for text, names in sorted(lock.requirements.items()):
        lines += ("", "[[requirements]]", f"text = {_string(text)}")
        lines += _array("jars", [_string(name) for name in names])
        if cut := {each for name in names for each in lock.jars[name].direct}.difference(names):
            lines += _array("excluded", [_string(name) for name in sorted(cut)])
    for _, jar in sorted(lock.jars.items()):
        lines += ("", "[[entries]]", f"coord = {_coordinate(jar.coordinate)}")
        lines.append(f"file_name = {_string(jar.file_name)}")
        digest = f'fingerprint = "{jar.sha256}", serialized_bytes_length = {jar.size}'
        lines.append(f"file_digest = {{ {digest} }}")
        origins = {"remote_url": jar.url, "path": jar.path, "pants_address": jar.address}
        lines += (f"{key} = {_string(value)}" for key, value in origins.items() if value)
        for key, names in (("directDependencies", jar.direct), ("dependencies", jar.transitive)):
            lines += _array(key, [_coordinate(lock.jars[name].coordinate) for name in names])
    return "\n".join(lines) + "\n"


def _pants_header(texts: Sequence[str], command: str) -> Iterator[str]:
    """What Pants' own reader looks for, so that the file also serves without this plugin."""
    listed = ",\n\n".join(f"    {json.dumps(text)}" for text in texts)
    header = (
        f"This lockfile is generated. To make it again, also after a merge conflict, run:\n\n"
        f"   {command}\n\n--- BEGIN PANTS LOCKFILE METADATA: DO NOT EDIT OR REMOVE ---\n"
        f'{{\n  "version": 1,\n  "generated_with_requirements": [\n{listed}\n  ]\n}}\n'
        "--- END PANTS LOCKFILE METADATA ---"
    )
    return (f"# {line}".rstrip() for line in header.splitlines())


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _array(key: str, items: Sequence[str]) -> list[str]:
    return [f"{key} = [", *(f"  {item}," for item in items), "]"] if items else [f"{key} = []"]


def _coordinate(coordinate: Coordinate) -> str:
    keys = ("group", "artifact", "version", "classifier", "packaging")
    pairs = zip(keys, coordinate, strict=True)
    return "{ " + ", ".join(f"{key} = {_string(value)}" for key, value in pairs if value) + " }"


def parse_lock(data: bytes, path: str, command: str) -> Lock:
    """Also reads a lockfile that Pants wrote without this plugin."""

    def broken(cause: str) -> MavenError:
        return MavenError(f"{path}: {cause}. Run `{command}` to make it again.")

    if conflict := re.search(rb"(?m)^<{7} ", data):
        line = data.count(b"\n", 0, conflict.start()) + 1
        raise broken(f"the lockfile has a merge conflict at line {line}")
    try:
        text = data.decode("utf-8-sig")
        document = tomllib.loads(text)
        if (version := document.get(_VERSION_KEY, VERSION)) != VERSION:
            raise MavenError(
                f"{path}: the lockfile has format {version}, and this release of pants-mochi "
                f"reads format {VERSION}. Upgrade pants-mochi, or run `{command}`."
            )
        jars = {jar.coordinate.name: jar for jar in map(_parse_jar, document["entries"])}
        if _VERSION_KEY not in document:
            return _completed(_from_pants(text, jars), {})
        tables = document.get("requirements", ())
        required = {str(each["text"]): [*map(str, each["jars"])] for each in tables}
        excluded = {str(each["text"]): {*map(str, each.get("excluded", ()))} for each in tables}
    except KeyError as error:
        raise broken(f"the lockfile is damaged: an item has no {error}") from None
    except (ValueError, TypeError) as error:
        raise broken(f"the lockfile is damaged: {error}") from None
    edges = {name: [*jar.direct, *jar.transitive] for name, jar in jars.items()}
    for owner, names in (*required.items(), *edges.items()):
        for name in names:
            if name not in jars:
                raise broken(f"the lockfile says that {owner} needs {name}, but does not pin it")
    return _completed(Lock(required, jars), excluded)


def _completed(lock: Lock, excluded: Mapping[str, set[str]]) -> Lock:
    """Lists that were copied from Coursier's report lack the dependencies of any artifact whose
    version was raised. The direct edges of those files are whole."""
    required = {
        text: [*names, *_lost_jars(text, names, lock.jars, excluded.get(text, set()))]
        for text, names in lock.requirements.items()
    }
    completed = tuple(text for text, names in lock.requirements.items() if required[text] != names)
    return Lock(required, lock.jars, completed)


def _lost_jars(
    text: str, names: Sequence[str], jars: Mapping[str, LockedJar], excluded: set[str]
) -> list[str]:
    words = re.split("[ ,=]", "".join(re.split("[ ,]excludes?=", text, maxsplit=1)[1:]))
    patterns = [each if ":" in each else f"{each}:*" for each in words]
    # A jar loses all its dependencies or none. So if one is listed that nothing else explains,
    # a POM has excluded the others.
    starts_with_own = bool(names) and text.startswith(f"{jars[names[0]].coordinate.module}:")
    users = Counter(each for name in names for each in jars[name].direct)
    unexplained = {each for each in names[1:] if users[each] == 1 and starts_with_own}
    whole = {name for name in names if unexplained.intersection(jars[name].direct)}

    def needed(name: str) -> list[str]:
        direct = set() if name in whole else set(jars[name].direct) - excluded
        return [each for each in direct if not is_excluded(jars[each].coordinate, patterns)]

    return sorted(reachable(names, needed).difference(names))


def _parse_coordinate(table: dict[str, Any]) -> Coordinate:
    names = (str(table[key]) for key in ("group", "artifact", "version"))
    return Coordinate(*names)._replace(
        classifier=str(table.get("classifier", "")), type=str(table.get("packaging", "jar"))
    )


def _parse_jar(entry: dict[str, Any]) -> LockedJar:
    coordinate, digest = _parse_coordinate(entry["coord"]), entry["file_digest"]
    if not re.fullmatch("[0-9a-f]{64}", digest["fingerprint"]):
        raise ValueError(f"the fingerprint of {coordinate} is no SHA-256")
    return LockedJar(
        coordinate,
        digest["fingerprint"],
        int(digest["serialized_bytes_length"]),
        [_parse_coordinate(each).name for each in entry["directDependencies"]],
        [_parse_coordinate(each).name for each in entry["dependencies"]],
        *(str(entry.get(key, "")) for key in ("remote_url", "path", "pants_address")),
    )


def _from_pants(text: str, jars: Mapping[str, LockedJar]) -> Lock:
    """Pants lists requirements in a comment, and leaves edges to modules that have no jar."""
    pinned = {
        name: jar._replace(
            direct=[each for each in jar.direct if each in jars],
            transitive=[each for each in jar.transitive if each in jars],
        )
        for name, jar in jars.items()
    }
    found = re.findall(r'(?m)^# +"(([^:"]+:[^:"]+):.*)",?\r?$', text)
    return Lock({r: [n, *pinned[n].transitive] for r, n in found if n in pinned}, pinned)
