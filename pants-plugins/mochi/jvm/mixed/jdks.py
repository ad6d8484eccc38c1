"""Stops a build whose Java could not read Mochi's classes or write a jar, before it tries."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from pants.core.util_rules.source_files import SourceFilesRequest
from pants.engine.target import (
    FieldSet,
    InferDependenciesRequest,
    InferredDependencies,
    SourcesField,
    Target,
)
from pants.engine.unions import UnionRule
from pants.jvm import jdk_rules
from pants.jvm.jdk_rules import JdkEnvironment, JdkRequest
from pants.jvm.resolve import coursier_fetch
from pants.jvm.subsystems import JvmSubsystem
from pants.jvm.target_types import DeployJarTarget, JvmJdkField

from mochi import engine
from mochi.errors import MochiError
from mochi.inference.graph import GraphRequest, resolve_of
from mochi.inference.program import target_at
from mochi.jvm.mixed.jdk_settings import (
    SYSTEM,
    Jdk,
    jar_tool_options,
    lines_to_add,
    release_in_name,
)
from mochi.jvm.mixed.symbols import find_packages
from mochi.maven.reach import is_foreign_source
from mochi.toolchains.rules import OLDEST_JDK

_prepare_jdk = engine.bridge(
    JdkEnvironment, JdkRequest, "pants.jvm.jdk_rules:prepare_jdk_environment"
)

_COMMENT_OR_STRING = re.compile(r'""".*?"""|"(?:\\.|[^"\\\n])*"|//[^\n]*|/\*.*?\*/', re.DOTALL)
_DOTTED_NAME = re.compile(r"\w+(?:\.\w+)+")


@dataclass(frozen=True)
class JdkUserFieldSet(FieldSet):
    required_fields = (JvmJdkField,)

    @classmethod
    def opt_out(cls, target: Target) -> bool:
        return not (is_foreign_source(target) or isinstance(target, DeployJarTarget))


class CheckJdksOfTarget(InferDependenciesRequest):  # type: ignore[type-arg]
    """Inference is the last hook before Pants starts a JVM for a target. This infers nothing."""

    infer_from = JdkUserFieldSet


@dataclass(frozen=True)
class PantsJdksRequest:
    pass


@dataclass(frozen=True)
class PantsJdks:
    options: tuple[str, ...]
    default: Jdk
    tool: Jdk

    def refuse(self, problem: str, jdk: Jdk, new_jdk: bool = False) -> MochiError:
        tool = jdk if new_jdk else self.tool
        lines = lines_to_add(jdk, tool, self.options, new_jdk)
        return MochiError(f"{problem} Add these lines to pants.toml:\n\n{lines}\n")


async def _jdk(setting: str, name: str) -> Jdk:
    """Going by the name where it can, it downloads no JDK only to refuse it."""
    release = release_in_name(name) or (await _prepare_jdk(JdkRequest(name))).jre_major_version
    return Jdk(setting, name, release)


@engine.rule(desc="Find the JDKs of Pants' JVM support")
async def find_pants_jdks(
    _: PantsJdksRequest,
    jvm: JvmSubsystem,
    local: JvmSubsystem.EnvironmentAware,
) -> PantsJdks:
    return PantsJdks(
        tuple(local.global_options),
        await _jdk("`[jvm].jdk`", jvm.jdk),
        await _jdk("`[jvm].tool_jdk`", jvm.tool_jdk),
    )


async def _mochi_class_in(target: Target, jvm: JvmSubsystem) -> str | None:
    """Read from the text, since Pants' parser would need the JVM that is in doubt."""
    resolve = resolve_of(target, jvm)
    sources = await engine.sources(SourceFilesRequest([target[SourcesField]]))
    packages = await find_packages(GraphRequest(resolve))
    for file in await engine.contents(sources.snapshot.digest):
        code = _COMMENT_OR_STRING.sub(" ", file.content.decode(errors="replace"))
        for name in _DOTTED_NAME.findall(code):
            if packages.root.addresses_for_symbol(name):
                return str(name)
    return None


@engine.rule(desc="Check the JDKs of Pants' JVM support")
async def check_jdks(request: CheckJdksOfTarget, jvm: JvmSubsystem) -> InferredDependencies:
    target = await target_at(request.field_set.address)
    jdks = await find_pants_jdks(PantsJdksRequest())
    if isinstance(target, DeployJarTarget):
        if jar_tool_options(jdks.tool, jdks.options):
            problem = f"{jdks.tool}. Pants' jar tool could not write {target.address} on it."
            raise jdks.refuse(problem, jdks.default)
        return InferredDependencies(())
    own = target[JvmJdkField].value
    jdk = await _jdk(f"The `jdk` of {target.address}", own) if own else jdks.default
    if jdk.release < OLDEST_JDK and (name := await _mochi_class_in(target, jvm)):
        problem = (
            f"{jdk}. {target.address} uses `{name}`, and Mochi's classes need {OLDEST_JDK} or "
            f"later.{' Remove that field.' if own else ''}"
        )
        if jdks.default.release >= OLDEST_JDK:
            raise MochiError(problem)
        raise jdks.refuse(problem, Jdk("", SYSTEM, OLDEST_JDK), new_jdk=True)
    return InferredDependencies(())


def rules() -> list[Any]:
    return [
        *engine.collect(globals()),
        *jdk_rules.rules(),  # type: ignore[no-untyped-call]
        *coursier_fetch.rules(),  # type: ignore[no-untyped-call]
        UnionRule(InferDependenciesRequest, CheckJdksOfTarget),
    ]
