"""The runtime's crate, cut down to the features that a program uses.

Cargo resolves every optional dependency of a workspace's members, even to build without them. Left
whole, the runtime would make a program that needs no third-party crate need the registry.
"""

from __future__ import annotations

import os
import tomllib
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any, NamedTuple

from transpiler.driver.files import RUST_RUNTIME, read_bytes, read_tree
from transpiler.driver.standard_library import standard_files
from transpiler.rust.cargo.toml_text import toml_text
from transpiler.rust.emit import standard
from transpiler.rust.emit.crates import extern_name
from transpiler.rust.target import RUST

NAME = "mochi-runtime"
LIBRARY = "mochi_runtime"

# A `[[package]]` of a lockfile.
Locked = dict[str, Any]


def _read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads(read_bytes(os.path.join(RUST_RUNTIME, name)).decode())


class Imported(NamedTuple):
    """A program's own third-party crates."""

    # The `version` and `features` of each, by its name.
    crates: Mapping[str, Mapping[str, Any]] = {}
    # It takes the place of the runtime's `Cargo.lock`.
    lock: str = ""


_NONE = Imported()


class RuntimeCrate:
    def __init__(self, features: Sequence[str], imported: Imported = _NONE) -> None:
        self.imported = dict(sorted(imported.crates.items()))
        self._manifest = _read_toml("Cargo.toml")
        self._lock = tomllib.loads(imported.lock) if imported.lock else _read_toml("Cargo.lock")
        self.package: dict[str, Any] = self._manifest["package"]
        declared: dict[str, list[str]] = self._manifest["features"]
        self.optional_features = [name for name, needs in declared.items() if _crates(needs)]
        # With `python`, the runtime runs only inside Python.
        self.program_features = [name for name in self.optional_features if name != "python"]
        self._features = {
            name: needs
            for name, needs in declared.items()
            if name in features or name not in self.optional_features
        }
        self._features["default"] = sorted({*declared["default"], *features})
        self._dependencies = sorted(set().union(*map(_crates, self._features.values())))

    def third_party(self) -> list[Locked]:
        """The crates that it needs, on any platform."""
        needed: dict[tuple[str, str], Locked] = {}
        pending = self._own_edges()
        while pending:
            package = self._find(pending.pop())
            key = package["name"], package["version"]
            if key not in needed:
                needed[key] = package
                pending += package.get("dependencies", ())
        return [package for package in self._lock["package"] if package in needed.values()]

    def locked_names(self) -> set[str]:
        return {package["name"] for package in self._lock["package"]}

    def may_depend_on(self, crate: str) -> bool:
        return any(crate in _crates(needs) for needs in self._manifest["features"].values())

    def pins_digest(self) -> str:
        return sha256(repr(self._lock["package"]).encode()).hexdigest()[:16]

    def files(self, name: str, version: str) -> dict[str, str | bytes]:
        """Its manifest and sources, with the standard library's, as the package `name`."""
        sources = read_tree(os.path.join(RUST_RUNTIME, "src")) | standard_files(
            RUST, standard.generate_standard
        )
        passed_on = (f"#[doc(hidden)]\npub extern crate {extern_name(n)};\n" for n in self.imported)
        sources["lib.rs"] += "".join(passed_on).encode()
        return {
            "Cargo.toml": self.manifest(name, version),
            "README.md": read_bytes(os.path.join(RUST_RUNTIME, "README.md")),
            **{f"src/{path}": data for path, data in sources.items()},
        }

    def manifest(self, name: str, version: str) -> str:
        package = {**self.package, "name": name, "version": version}
        for key in ("metadata", "resolver", "include", "exclude"):
            package.pop(key, None)
        left_out = ", ".join(f'"{n}"' for n in self.optional_features if n not in self._features)
        known = {"level": "warn", "check-cfg": [f"cfg(feature, values({left_out}))"]}
        imported = {
            extern_name(crate): {**pin, "package": crate, "version": f"={pin['version']}"}
            for crate, pin in self.imported.items()
        }
        tables = {
            "package": package,
            "lib": {"name": LIBRARY},
            "features": self._features,
            "dependencies": self._needed(self._manifest) | imported,
            **{
                f"target.'{platforms}'.dependencies": needed
                for platforms, table in self._manifest["target"].items()
                if (needed := self._needed(table))
            },
            "lints.rust": {"unexpected_cfgs": known},
        }
        return toml_text(tables)

    def lockfile(self, name: str, version: str, dependents: Sequence[Locked] = ()) -> str:
        own = {"name": name, "version": version, "dependencies": self._own_edges()}
        packages = sorted([own, *dependents, *self.third_party()], key=lambda each: each["name"])
        names = [package["name"] for package in packages]
        lines = [
            "# This file is automatically @generated by Cargo.",
            "# It is not intended for manual editing.",
            f"version = {self._lock['version']}",
        ]
        for package in packages:
            lines += ["", "[[package]]"]
            lines += [f'{key} = "{text}"' for key, text in package.items() if key != "dependencies"]
            if edges := package.get("dependencies"):
                # An edge has a version only where the name alone would be ambiguous.
                short = (e.split()[0] if names.count(e.split()[0]) == 1 else e for e in edges)
                lines += ["dependencies = [", *(f' "{edge}",' for edge in short), "]"]
        return "\n".join(lines) + "\n"

    def _needed(self, table: dict[str, Any]) -> dict[str, Any]:
        return {n: spec for n, spec in table["dependencies"].items() if n in self._dependencies}

    def _own_edges(self) -> list[str]:
        edges = self._find(NAME).get("dependencies", ())
        return [edge for edge in edges if edge.split()[0] in (*self._dependencies, *self.imported)]

    def _find(self, edge: str) -> Locked:
        """An edge is `name` or `name version`."""
        packages: list[Locked] = self._lock["package"]
        return next(p for p in packages if f"{p['name']} {p['version']} ".startswith(f"{edge} "))


def _crates(feature: list[str]) -> set[str]:
    return {item.removeprefix("dep:") for item in feature if item.startswith("dep:")}
