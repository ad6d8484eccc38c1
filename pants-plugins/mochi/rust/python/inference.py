"""Tells Pants' Python backend which modules each extension provides. It compiles nothing."""

from __future__ import annotations

import json
from typing import Any

from pants.backend.python.dependency_inference.module_mapper import (
    FirstPartyPythonMappingImpl,
    FirstPartyPythonMappingImplMarker,
    ModuleProvider,
    ModuleProviderType,
)
from pants.backend.python.subsystems.setup import PythonSetup
from pants.engine.target import AllTargets, DependenciesRequest, Target
from pants.engine.unions import UnionRule

from mochi import engine
from mochi.inference.program import ProgramRequest, try_program
from mochi.inference.scan import Headers
from mochi.rust.extension_target import ModuleField
from mochi.steps import Step, run_step
from mochi.target_types import MochiDependenciesField, MochiSourceField

# Pants' name for the one resolve of a repository that has not enabled them.
_NO_RESOLVE = "<ignore>"


class ExtensionMappingMarker(FirstPartyPythonMappingImplMarker):
    pass


async def _modules(target: Target, headers: Headers) -> list[str]:
    """A fault in its Mochi code must not keep the rest of the repository's Python from working."""
    direct = await engine.dependencies(DependenciesRequest(target[MochiDependenciesField]))
    found = await engine.concurrently(
        try_program(ProgramRequest(each.address, within=target.address))
        for each in direct
        if each.has_field(MochiSourceField)
    )
    packages = {
        library.name: max((headers.by_path[file].package for file in library.own_files), default="")
        for each in found
        for library in each.program.libraries
    }
    step = Step("python_modules", {"packages": packages}, f"Name the modules of {target.address}")
    package = str(target[ModuleField].value)
    return [package, *(f"{package}.{name}" for name in json.loads((await run_step(step)).stdout))]


@engine.rule(desc="Map Python modules to Mochi extensions")
async def map_modules(
    _: ExtensionMappingMarker, targets: AllTargets, python: PythonSetup, headers: Headers
) -> FirstPartyPythonMappingImpl:
    providers: dict[str, list[ModuleProvider]] = {}
    for target in targets:
        if target.has_field(ModuleField):
            for module in await _modules(target, headers):
                provider = ModuleProvider(target.address, ModuleProviderType.IMPL)
                providers.setdefault(module, []).append(provider)
    # It needs no third-party package, so code of any resolve may import it.
    resolves = python.resolves if python.enable_resolves else [_NO_RESOLVE]
    return FirstPartyPythonMappingImpl.create(dict.fromkeys(resolves, providers))


def rules() -> list[Any]:
    marker = UnionRule(FirstPartyPythonMappingImplMarker, ExtensionMappingMarker)
    return [*engine.collect(globals()), marker]
