"""`package` and `run` for the targets that become PHP."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from typing import Any

from pants.base.build_root import BuildRoot
from pants.core.goals.package import (
    BuiltPackage,
    BuiltPackageArtifact,
    OutputPathField,
    PackageFieldSet,
)
from pants.core.goals.run import RunFieldSet, RunInSandboxBehavior, RunRequest
from pants.engine.addresses import Address
from pants.engine.fs import CreateDigest, Digest, RemovePrefix
from pants.engine.process import ProcessCacheScope
from pants.engine.target import Target
from pants.engine.unions import UnionRule

from mochi import engine
from mochi.directory_package import directory_package
from mochi.errors import MochiError
from mochi.inference.program import target_at
from mochi.php.sources import PRODUCT, PhpProductRequest, build_php
from mochi.php.target_types import PackageField, ServerField, SignedField
from mochi.steps import Step, run_step
from mochi.supply_chain.sbom import SbomRequest, with_sbom
from mochi.toolchains.rules import bring_toolchain
from mochi.toolchains.subsystems import PhpSubsystem
from mochi.toolchains.tool import Need, Tool

_SIGNED = "__signed"
_JIT = ("-dopcache.enable_cli=1", "-dopcache.jit=tracing", "-dopcache.jit_buffer_size=64M")


@dataclass(frozen=True)
class PharFieldSet(PackageFieldSet, RunFieldSet):
    required_fields = (SignedField,)
    run_in_sandbox_behavior = RunInSandboxBehavior.RUN_REQUEST_HERMETIC

    signed: SignedField
    output_path: OutputPathField
    environment: engine.EnvironmentField


@dataclass(frozen=True)
class PhpDirectoryFieldSet(PackageFieldSet):
    required_fields = (OutputPathField,)

    output_path: OutputPathField
    environment: engine.EnvironmentField

    @classmethod
    def opt_out(cls, tgt: Target) -> bool:
        return not (tgt.has_field(ServerField) or tgt.has_field(PackageField))


async def directory_of(address: Address) -> Digest:
    """What the target is as files: for a Phar, those that it holds."""
    target = await target_at(address)
    server = target[ServerField].value if target.has_field(ServerField) else None
    kind = "composer" if target.has_field(PackageField) else server or "source"
    built = await build_php(PhpProductRequest(address, kind))
    return await engine.remove_prefix(RemovePrefix(built.digest, PRODUCT))


async def _signed(address: Address, phar: Digest, key: str) -> Digest:
    """The step reads the key where it is, on this machine, and its result is never kept."""
    step = Step(
        "php_sign",
        {"phar": PRODUCT, "key": key, "output": _SIGNED},
        f"Sign {address}",
        inputs=[phar],
        output_files=[_SIGNED, f"{_SIGNED}.pubkey"],
        tools=[Tool.PHP],
        runtimes=["php"],
        on_client=True,
        cache_scope=ProcessCacheScope.PER_SESSION,
    )
    return (await run_step(step)).digest


@engine.rule(desc="Package a Phar")
async def package_phar(target: PharFieldSet, php: PhpSubsystem, root: BuildRoot) -> BuiltPackage:
    if target.signed.value and not php.signing_key:
        raise MochiError(
            f"{target.address} is to be signed, and there is no key. Set `[mochi-php].signing_key` "
            "or PANTS_MOCHI_PHP_SIGNING_KEY to the path of an RSA private key."
        )
    digest, stem = (await build_php(PhpProductRequest(target.address, "phar"))).digest, PRODUCT
    if target.signed.value and php.signing_key:
        key = os.path.join(root.path, os.path.expanduser(php.signing_key))
        digest, stem = await _signed(target.address, digest, key), _SIGNED
    path = target.output_path.value_or_default(file_ending="phar")
    files = [replace(it, path=path + it.path[len(stem) :]) for it in await engine.entries(digest)]
    artifacts = tuple(BuiltPackageArtifact(each.path) for each in files)
    archive = BuiltPackage(await engine.create(CreateDigest(files[:1])), artifacts[:1])
    listed = await with_sbom(SbomRequest(archive, target.address))
    whole = await engine.create(CreateDigest([*await engine.entries(listed.digest), *files[1:]]))
    return BuiltPackage(whole, (*listed.artifacts, *artifacts[1:]))


@engine.rule(desc="Package a directory of PHP")
async def package_php_directory(target: PhpDirectoryFieldSet) -> BuiltPackage:
    built = await directory_package(target.output_path, [await directory_of(target.address)], ())
    return await with_sbom(SbomRequest(built, target.address))


@engine.rule(desc="Prepare to run a Phar")
async def run_phar(target: PharFieldSet) -> RunRequest:
    phar, php = await engine.concurrently(
        build_php(PhpProductRequest(target.address, "phar")),
        bring_toolchain(Need(Tool.PHP, on_client=True)),
    )
    return RunRequest(
        digest=phar.digest,
        args=[f"{{chroot}}/{php.home}/bin/php", *_JIT, f"{{chroot}}/{PRODUCT}"],
        immutable_input_digests=php.mounts,
        append_only_caches=php.caches,
    )


def rules() -> list[Any]:
    return [
        *engine.collect(globals()),
        *PharFieldSet.rules(),
        UnionRule(PackageFieldSet, PharFieldSet),
        UnionRule(PackageFieldSet, PhpDirectoryFieldSet),
    ]
