"""The backend's entry point: `backend_packages = ["mochi"]`."""

from __future__ import annotations

from typing import Any

from pants.jvm.target_types import JvmArtifactTarget

from mochi import steps
from mochi import target_types as core_targets
from mochi.compile import check, javac, transpile
from mochi.goals import check as check_goal
from mochi.goals import coverage, export_codegen, fmt, lint, tailor, test, test_selection
from mochi.inference import blocks, dependencies, graph, problems, program, scan
from mochi.jvm import binary, classpath, jar
from mochi.jvm import target_types as jvm_targets
from mochi.maven import register as maven
from mochi.mixed import register as mixed
from mochi.native import bundled_jvm, image
from mochi.native import target_types as native_targets
from mochi.reproduce import goal as reproduce
from mochi.rust import crate, executable, platform_tools
from mochi.rust import goals as rust_goals
from mochi.rust import inference as rust_inference
from mochi.rust import target_types as rust_targets
from mochi.supply_chain import audit, crates, sbom
from mochi.toolchains import compiler
from mochi.toolchains import rules as toolchains


def target_types() -> list[Any]:
    return [
        *core_targets.target_types(),
        *jvm_targets.target_types(),
        *native_targets.target_types(),
        *rust_targets.target_types(),
        JvmArtifactTarget,
    ]


def rules() -> list[Any]:
    return [
        *toolchains.rules(),
        *compiler.rules(),
        *steps.rules(),
        *scan.rules(),
        *blocks.rules(),
        *graph.rules(),
        *problems.rules(),
        *program.rules(),
        *dependencies.rules(),
        *check.rules(),
        *transpile.rules(),
        *javac.rules(),
        *classpath.rules(),
        *maven.rules(),
        *mixed.rules(),
        *jar.rules(),
        *binary.rules(),
        *bundled_jvm.rules(),
        *image.rules(),
        *rust_inference.rules(),
        *crate.rules(),
        *platform_tools.rules(),
        *executable.rules(),
        *rust_goals.rules(),
        *crates.rules(),
        *sbom.rules(),
        *audit.rules(),
        *check_goal.rules(),
        *export_codegen.rules(),
        *fmt.rules(),
        *lint.rules(),
        *tailor.rules(),
        *reproduce.rules(),
        *test_selection.rules(),
        *test.rules(),
        *coverage.rules(),
    ]
