"""The JVM back end."""

from __future__ import annotations

from typing import Any

from pants.jvm.target_types import JvmArtifactTarget

from mochi.back_end import BackEnd
from mochi.jvm import (
    binary,
    classpath,
    export,
    foreign,
    jar,
    javac,
    repack,
    runtime,
    testing,
    third_party,
    transpile,
)
from mochi.jvm import target_types as own_targets
from mochi.jvm.library import android, contents, publish, repository
from mochi.jvm.library import target_types as library_targets
from mochi.jvm.mixed import register as mixed
from mochi.jvm.native import bundled_jvm, image
from mochi.jvm.native import target_types as native_targets


class Jvm(BackEnd):
    name = "jvm"
    title = "the JVM"
    suite = testing.JvmSuiteRequest
    inventory = third_party.JarInventoryRequest
    locks = third_party.JvmLocksRequest
    export = export.JavaExportRequest
    host = classpath.JavaHostRequest
    lines = testing.JvmLinesRequest
    program = own_targets.MochiJvmBinaryTarget


def target_types() -> list[Any]:
    modules = (own_targets, native_targets, library_targets)
    return [*(kind for module in modules for kind in module.target_types()), JvmArtifactTarget]


def rules() -> list[Any]:
    modules = (
        *(transpile, javac, classpath, foreign, repack, mixed, jar, binary, bundled_jvm, image),
        *(runtime, testing, export, third_party),
        *(contents, repository, publish, android),
    )
    return [*Jvm.union_rules(), *(rule for module in modules for rule in module.rules())]
