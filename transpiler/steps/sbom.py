"""The step that prints, as JSON, what one artifact is made of."""

from __future__ import annotations

from typing import Any

from transpiler.maven.lockfile import LockedJar
from transpiler.supply_chain.inventory import render_inventory
from transpiler.supply_chain.packages import of_cargo_lock, of_jars, of_parser, of_sources


def run(request: dict[str, Any]) -> None:
    jars = [LockedJar.from_json(fields) for fields in request.get("jars", ())]
    components = of_jars(jars)
    declared = [
        component.package
        for jar, component in zip(jars, components, strict=True)
        if list(jar.coordinate) in request["declared"]
    ]
    listed = {component.package for component in components}
    components += (
        each for each in map(of_parser, request.get("parsers", ())) if each.package not in listed
    )
    if cargo_lock := request.get("cargo_lock"):
        components += of_cargo_lock(cargo_lock)
    components += (of_sources(*each) for each in request.get("c_libraries", ()))
    print(render_inventory(request["name"], components, declared, request["platforms"].items()))
