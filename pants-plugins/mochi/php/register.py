"""The PHP back end."""

from __future__ import annotations

from typing import Any

from mochi import engine
from mochi.back_end import (
    BackEnd,
    ExportRequest,
    Files,
    InventoryRequest,
    LocksRequest,
    StepPart,
    SuiteRequest,
)
from mochi.digests import renamed
from mochi.php import goals, sources
from mochi.php.goals import directory_of
from mochi.php.sources import PhpProductRequest, build_php
from mochi.php.target_types import PHP, target_types
from mochi.toolchains.tool import Tool

__all__ = ["rules", "target_types"]

_TESTS = "__php_tests.phar"


class PhpSuiteRequest(SuiteRequest):
    pass


class PhpInventoryRequest(InventoryRequest):
    pass


class PhpLocksRequest(LocksRequest):
    pass


class PhpExportRequest(ExportRequest):
    pass


class Php(BackEnd):
    name = PHP
    title = "PHP"
    suite = PhpSuiteRequest
    inventory = PhpInventoryRequest
    locks = PhpLocksRequest
    export = PhpExportRequest


@engine.rule(desc="Build Mochi tests for PHP")
async def build_php_tests(request: PhpSuiteRequest) -> StepPart:
    built = await build_php(PhpProductRequest(request.address, "phar", tests=True))
    return StepPart({"program": _TESTS}, (await renamed(built.digest, _TESTS),), (Tool.PHP,))


@engine.rule(desc="List the third-party PHP in a program")
async def list_php_packages(request: PhpInventoryRequest) -> StepPart:
    """It has none: all that the runtime needs comes with PHP."""
    return StepPart()


@engine.rule(desc="Find what pins a PHP program's packages")
async def find_php_locks(request: PhpLocksRequest) -> StepPart:
    return StepPart()


@engine.rule(desc="Export a program's PHP")
async def export_php(request: PhpExportRequest) -> Files:
    return Files(await directory_of(request.address))


def rules() -> list[Any]:
    return [*engine.collect(globals()), *Php.union_rules(), *sources.rules(), *goals.rules()]
