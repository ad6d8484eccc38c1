"""A library as a Composer package, beside the runtime as another."""

from __future__ import annotations

import json
import re

from transpiler import VERSION
from transpiler.driver.errors import BuildError
from transpiler.php.emit.names import API, PROGRAM, RUNTIME
from transpiler.php.packaging.runtime import HOME, whole_runtime
from transpiler.php.packaging.sources import Files, Sources

RUNTIME_PACKAGE = "mochi/runtime"
PHP_VERSIONS = "^8.4"
# As Composer's schema has them.
_NAME = re.compile(r"[a-z0-9]+([_.-][a-z0-9]+)*/[a-z0-9]+(([_.]|-{1,2})[a-z0-9]+)*")
_VERSION = re.compile(r"(?a)v?\d+(\.\d+){0,3}(-(dev|(patch|p|alpha|a|beta|b|RC|rc)(\.?\d+)?))?")
_NAMESPACE = re.compile(r"(?a)(?!(?i:namespace|mochi)(\\|$))[A-Za-z_]\w*(\\[A-Za-z_]\w*)*")


def _studly(name: str) -> str:
    joined = "".join(map(str.title, re.split(r"[-_.]+", name)))
    return f"N{joined}" if joined[0].isdigit() else joined


class Package:
    def __init__(self, name: str, version: str | None, namespace: str | None) -> None:
        if not _NAME.fullmatch(name) or name.replace("/", "-") == "mochi-runtime":
            raise BuildError(
                f"`{name}` cannot name a Composer package. Give a vendor and a name of your own, "
                "in lower case, such as acme/geo."
            )
        vendor, project = map(_studly, name.split("/"))
        self.name = name
        self.version = version or "0.1.0"
        self.namespace = namespace or vendor
        # Each package has its own copy of what it imports, so two never disagree on a version.
        self.internal = f"{self.namespace}\\Internal_\\{project}"
        if not _VERSION.fullmatch(self.version):
            raise BuildError(f"Composer has no version `{version}`. Give one such as 1.2.3.")
        if not _NAMESPACE.fullmatch(self.namespace):
            raise BuildError(
                f"`{self.namespace}` cannot be the package's namespace. Try Acme\\Maps."
            )


def _manifest(name: str, version: str, about: str, needs: dict[str, str], root: str) -> bytes:
    manifest = {
        "name": name,
        "description": about,
        "type": "library",
        "version": version,
        "require": {"php-64bit": PHP_VERSIONS, **needs},
        "autoload": {"psr-4": {f"{root}\\": "src/"}},
    }
    return f"{json.dumps(manifest, indent=4)}\n".encode()


def packages(package: Package, library: Sources) -> Files:
    """Each is a directory, as a repository of the type `path` takes them."""
    home = package.name.replace("/", "-")
    needs = {**{f"ext-{name}": "*" for name in library.extensions}, RUNTIME_PACKAGE: VERSION}
    files = {
        f"{home}/composer.json": _manifest(
            package.name, package.version, "Compiled from Mochi.", needs, package.namespace
        ),
        "mochi-runtime/composer.json": _manifest(
            RUNTIME_PACKAGE, VERSION, "What compiled Mochi calls.", {"ext-mbstring": "*"}, RUNTIME
        ),
        **{
            f"mochi-runtime/src/{it.removeprefix(HOME)}": text
            for it, text in whole_runtime().items()
        },
    }
    moves = {PROGRAM: package.internal, API: package.namespace}
    roots = re.compile("|".join(map(re.escape, moves)).encode())
    taken: dict[str, str] = {}
    for path, text in library.files.items():
        name = roots.sub(
            lambda it: moves[it[0].decode()].encode(), path.replace("/", "\\").encode()
        )
        inner = name.decode().removeprefix(f"{package.namespace}\\").replace("\\", "/")
        if taken.setdefault(inner.lower(), inner) != inner:
            raise BuildError(
                f"{inner} and {taken[inner.lower()]} are one class to PHP. Rename one."
            )
        if path.endswith(".php"):
            text = roots.sub(lambda it: moves[it[0].decode()].encode(), text)
        files[f"{home}/src/{inner}"] = text
    return files
