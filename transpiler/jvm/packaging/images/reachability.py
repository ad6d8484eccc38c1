"""GraalVM's reachability metadata for a program: what it may look up by name when it runs.

The runtime and generated code look nothing up, so all of it concerns the program's Java. The files
are those that GraalVM 21 and 25 both read.
"""

from __future__ import annotations

import json
import os
import posixpath
import re
from collections.abc import Mapping, Sequence
from zipfile import ZipFile

from transpiler.driver.errors import BuildError
from transpiler.driver.files import read_bytes
from transpiler.jvm.jar.class_texts import read_texts

_DIRECTORY = "META-INF/native-image/dev.mochi"
_RUNTIME = "dev/mochi/runtime/"
_FILE_NAMES = (
    "jni-config.json",
    "native-image.properties",
    "proxy-config.json",
    "reachability-metadata.json",
    "reflect-config.json",
    "resource-config.json",
    "serialization-config.json",
)
_MEMBERS = dict.fromkeys(("allDeclaredConstructors", "allDeclaredFields", "allPublicMethods"), True)
_URL_HANDLERS: list[dict[str, object]] = [
    {
        "name": f"sun.net.www.protocol.{protocol}.Handler",
        "methods": [{"name": "<init>", "parameterTypes": []}],
    }
    for protocol in ("http", "https")
]
_WILDCARDS = {"**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def generated_metadata(
    jar: str, resource_globs: Sequence[str] = (), release: tuple[int, int] = (25, 0)
) -> dict[str, str]:
    """Files for the class path. GraalVM adds them to those that the jar has in the same place."""
    texts = read_texts(jar)
    generated = {name for name in texts if any(t.endswith(".mochi") for t in texts[name])}
    java = {name for name in texts if name not in generated and not name.startswith(_RUNTIME)}
    in_mochi = set().union(*(texts[name] for name in generated))
    anywhere = in_mochi.union(*(texts[name] for name in java))
    with ZipFile(jar) as archive:
        resources = [name for name in archive.namelist() if not name.endswith((".class", "/"))]

    # Mochi may hand an object to a library that reflects on it, or its name to `Class.forName`.
    named = sorted(java & {text.replace(".", "/") for text in in_mochi})
    patterns = [re.escape(name) for name in resources if _is_named(name, anywhere)]
    patterns += (_pattern_of(glob, resources) for glob in resource_globs)
    bundles = {name[: -len(".properties")] for name in resources if name.endswith(".properties")}
    bundles = {name.replace("/", ".") for name in bundles} & anywhere

    files = {}
    classes: list[dict[str, object]] = [{"name": n.replace("/", "."), **_MEMBERS} for n in named]
    if "java/net/URL" in anywhere and not anywhere.isdisjoint(("openConnection", "openStream")):
        if release < (25, 1):
            files["native-image.properties"] = "Args = --enable-url-protocols=http,https"
        else:
            classes += _URL_HANDLERS
    if classes:
        files["reflect-config.json"] = json.dumps(classes, indent=2)
    if patterns or bundles:
        config = {
            "resources": {"includes": [{"pattern": pattern} for pattern in patterns]},
            "bundles": [{"name": name} for name in sorted(bundles)],
        }
        files["resource-config.json"] = json.dumps(config, indent=2)
    return {f"{_DIRECTORY}/generated/{name}": f"{text}\n" for name, text in files.items()}


def _is_named(resource: str, texts: set[str]) -> bool:
    """`Class.getResource` takes a path from the root, or from the class's own package."""
    if resource.startswith(("META-INF/MANIFEST.MF", "META-INF/native-image/")):
        return False
    return not texts.isdisjoint((resource, f"/{resource}", posixpath.basename(resource)))


def _pattern_of(glob: str, resources: Sequence[str]) -> str:
    parts = re.split(r"(\*\*/?|\*|\?)", glob.removeprefix("/"))
    pattern = "".join(_WILDCARDS.get(part) or re.escape(part) for part in parts)
    if not any(re.fullmatch(pattern, name) for name in resources):
        raise BuildError(
            f"`resources` has {glob!r}, which matches nothing in the program's jar. Give a path "
            "from the source root, and add its `resource` target to the binary's `dependencies`."
        )
    return pattern


def extra_metadata(paths: Sequence[str]) -> Mapping[str, bytes]:
    """The user's files, each in a directory of its own, since several may share a name."""
    files = {}
    for number, path in enumerate(paths):
        name, content = os.path.basename(path), read_bytes(path).removeprefix(b"\xef\xbb\xbf")
        if name not in _FILE_NAMES:
            raise BuildError(
                f"GraalVM would ignore {path}. Call it one of: {', '.join(_FILE_NAMES)}."
            )
        if name.endswith(".json"):
            try:
                json.loads(content.decode(errors="replace"))
            except json.JSONDecodeError as error:
                place = f"{path}:{error.lineno}:{error.colno}"
                raise BuildError(f"{place}: this is not JSON: {error.msg}.") from None
        files[f"{_DIRECTORY}/extra-{number}/{name}"] = content
    return files
