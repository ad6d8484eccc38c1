"""`package` and `run` for `mochi_jvm_binary`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pants.core.goals.package import (
    BuiltPackage,
    BuiltPackageArtifact,
    OutputPathField,
    PackageFieldSet,
)
from pants.core.goals.run import (
    RunDebugAdapterRequest,
    RunFieldSet,
    RunInSandboxBehavior,
    RunRequest,
)
from pants.core.subsystems.debug_adapter import DebugAdapterSubsystem
from pants.engine.unions import UnionRule

from mochi import engine
from mochi.digests import renamed
from mochi.inference.program import target_at
from mochi.jvm.jar import JarRequest, build_jar
from mochi.jvm.native.bundled_jvm import (
    JlinkRequest,
    JpackageRequest,
    package_installer,
    package_jlink,
)
from mochi.jvm.options import jvm_flags, wait_for_debugger
from mochi.jvm.target_types import FormatField
from mochi.supply_chain.sbom import SbomRequest, with_sbom
from mochi.target_types import MochiJvmMainField
from mochi.toolchains.rules import bring_toolchain
from mochi.toolchains.tool import Need, Tool


@dataclass(frozen=True)
class JvmBinaryFieldSet(PackageFieldSet, RunFieldSet):
    required_fields = (MochiJvmMainField,)
    run_in_sandbox_behavior = RunInSandboxBehavior.RUN_REQUEST_HERMETIC
    supports_debug_adapter = True

    format: FormatField
    output_path: OutputPathField
    environment: engine.EnvironmentField


@engine.rule(desc="Package a Mochi program")
async def package_binary(binary: JvmBinaryFieldSet) -> BuiltPackage:
    if binary.format.value == "jlink":
        return await package_jlink(JlinkRequest(binary.address))
    if binary.format.value == "jpackage":
        return await package_installer(JpackageRequest(binary.address))
    jar = await build_jar(JarRequest(binary.address))
    path = binary.output_path.value_or_default(file_ending="jar")
    built = BuiltPackage(await renamed(jar.digest, path), (BuiltPackageArtifact(path),))
    return await with_sbom(SbomRequest(built, binary.address))


@engine.rule(desc="Prepare to run a Mochi program")
async def run_binary(binary: JvmBinaryFieldSet) -> RunRequest:
    jar, jdk = await engine.concurrently(
        build_jar(JarRequest(binary.address)), bring_toolchain(Need(Tool.JDK, on_client=True))
    )
    flags = jvm_flags(await target_at(binary.address))
    return RunRequest(
        digest=jar.digest,
        args=[f"{{chroot}}/{jdk.home}/bin/java", *flags, "-jar", f"{{chroot}}/{jar.path}"],
        immutable_input_digests=jdk.mounts,
        append_only_caches=jdk.caches,
    )


@engine.rule(desc="Prepare to debug a Mochi program")
async def debug_binary(
    binary: JvmBinaryFieldSet, debugger: DebugAdapterSubsystem
) -> RunDebugAdapterRequest:
    plain = await run_binary(binary)
    java, *arguments = plain.args
    return RunDebugAdapterRequest(
        digest=plain.digest,
        args=[java, wait_for_debugger(debugger), *arguments],
        immutable_input_digests=plain.immutable_input_digests,
        append_only_caches=plain.append_only_caches,
    )


def rules() -> list[Any]:
    return [
        *engine.collect(globals()),
        *JvmBinaryFieldSet.rules(),
        UnionRule(PackageFieldSet, JvmBinaryFieldSet),
    ]
