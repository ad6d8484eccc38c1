"""`mochic step NAME REQUEST.json`, the way in for the Pants plugin."""

from __future__ import annotations

import json
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from transpiler.back_ends import BACK_ENDS
from transpiler.driver.errors import BuildError
from transpiler.driver.stack import on_deep_stack


def find_step(name: str) -> ModuleType:
    """Those of a back end are in its own folder."""
    for package in ("transpiler", *(each.package for each in BACK_ENDS.values())):
        if find_spec(f"{package}.steps.{name}"):
            return import_module(f"{package}.steps.{name}")
    raise BuildError(
        f"there is no step `{name}`. Use the mochic that came with this release of the plugin."
    )


def run_step(name: str, request_path: str) -> int:
    """A step fails by raising, or by returning an exit status."""
    step = find_step(name)
    with open(request_path, "rb") as file:
        request = json.load(file)
    return on_deep_stack(lambda: step.run(request)) or 0
