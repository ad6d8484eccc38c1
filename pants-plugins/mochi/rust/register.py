"""The Rust back end."""

from __future__ import annotations

from typing import Any

from mochi import engine
from mochi.back_end import BackEnd, ExportRequest, Files, StepPart, SuiteRequest
from mochi.rust import crate, executable, goals, lockfile, platform_tools, sysroot, third_party
from mochi.rust.crate import CrateRequest, generate_crate
from mochi.rust.executable import ExecutableRequest, build_executable
from mochi.rust.extension_target import MochiPythonExtensionTarget
from mochi.rust.python import extension, inference
from mochi.rust.target_types import MochiRustCrateTarget, RustMainField


class RustSuiteRequest(SuiteRequest):
    pass


class CrateExportRequest(ExportRequest):
    pass


class Rust(BackEnd):
    name = RustMainField.back_end
    title = "Rust"
    suite = RustSuiteRequest
    inventory = third_party.CrateInventoryRequest
    locks = third_party.CargoLocksRequest
    export = CrateExportRequest


@engine.rule(desc="Build Mochi tests for Rust")
async def build_tests(request: RustSuiteRequest) -> StepPart:
    built = await build_executable(ExecutableRequest(request.address, tests=True))
    return StepPart({"executable": built.path}, (built.digest,))


@engine.rule(desc="Export a Rust crate")
async def export_crate(request: CrateExportRequest) -> Files:
    return Files((await generate_crate(CrateRequest(request.address))).digest)


def target_types() -> list[Any]:
    return [MochiRustCrateTarget, MochiPythonExtensionTarget]


def rules() -> list[Any]:
    modules = (
        *(crate, executable, goals, lockfile, platform_tools, sysroot, third_party),
        *(extension, inference),
    )
    own = [*engine.collect(globals()), *Rust.union_rules()]
    return [*own, *(rule for module in modules for rule in module.rules())]
