"""What a CycloneDX 1.6 bill of materials says, apart from the digests of its artifact."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from typing import Any

from transpiler.supply_chain.packages import Component, Package

_RUNTIME = "mochi-runtime"


def render_inventory(
    name: str,
    components: Sequence[Component],
    declared: Iterable[Package],
    platforms: Iterable[tuple[str, str]] = (),
) -> str:
    """`declared` is what the artifact's sources ask for. `platforms` are the names and versions of
    the toolchains whose libraries it carries."""
    ordered = sorted(components)
    needed = {package for each in ordered for package in each.needs}
    direct = {*declared, *(each.package for each in ordered if each.package not in needed)}
    carried = [
        {"type": "library", "bom-ref": _RUNTIME, "name": _RUNTIME},
        *(
            {"type": "platform", "bom-ref": n, "name": n, "version": v}
            for n, v in sorted(platforms)
        ),
    ]
    content = {
        "metadata": {
            "tools": {"components": [{"type": "application", "name": "pants-mochi"}]},
            "component": {"type": "application", "bom-ref": name, "name": name},
        },
        "components": [*carried, *map(_library, ordered)],
        "dependencies": [
            {"ref": name, "dependsOn": [*(c["bom-ref"] for c in carried), *_references(direct)]},
            *({"ref": each.package.purl, "dependsOn": _references(each.needs)} for each in ordered),
        ],
    }
    return json.dumps(content)


def _library(component: Component) -> dict[str, Any]:
    package = component.package
    group, _, name = package.name.rpartition(":")
    return {
        "type": "library",
        "bom-ref": package.purl,
        **({"group": group} if group else {}),
        "name": name,
        "version": package.version,
        "hashes": [{"alg": "SHA-256", "content": component.sha256}],
        "purl": package.purl,
    }


def _references(packages: Iterable[Package]) -> list[str]:
    return sorted({package.purl for package in packages})
