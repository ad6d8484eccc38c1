"""Gives a platform's tag to a `python_distribution` whose wheel has Mochi's machine code."""

from __future__ import annotations

from typing import Any

from pants.backend.python.target_types import GenerateSetupField
from pants.backend.python.util_rules.package_dists import (
    DistBuildEnvironment,
    DistBuildEnvironmentRequest,
)
from pants.engine.addresses import Addresses
from pants.engine.fs import EMPTY_DIGEST, CreateDigest, FileContent
from pants.engine.target import Target
from pants.engine.unions import UnionRule

from mochi import engine
from mochi.consumers.program_resources import package_of
from mochi.errors import MochiError
from mochi.target_types import MochiMainField

# By the `e_machine` of an ELF header, and the `cputype` of a Mach-O one.
_LINUX = {62: "linux_x86_64", 183: "linux_aarch64"}
_MACOS = {0x01000007: "macosx_10_12_x86_64", 0x0100000C: "macosx_11_0_arm64"}


class WheelTagRequest(DistBuildEnvironmentRequest):
    @classmethod
    def is_applicable(cls, tgt: Target) -> bool:
        """Whoever writes their own `setup.py` also chooses the tag."""
        return tgt.get(GenerateSetupField).value is not False


def _platform(file: bytes) -> str | None:
    if file.startswith(b"\x7fELF"):
        return _LINUX.get(int.from_bytes(file[18:20], "little"))
    is_mach_o = file.startswith(b"\xcf\xfa\xed\xfe")
    return _MACOS.get(int.from_bytes(file[4:8], "little")) if is_mach_o else None


@engine.rule(desc="Find the platform of a wheel's Mochi executables")
async def tag_wheel(request: WheelTagRequest) -> DistBuildEnvironment:
    platforms: set[str] = set()
    for target in await engine.targets(Addresses(request.target_addresses)):
        if target.has_field(MochiMainField):
            files = await engine.contents((await package_of(target)).digest)
            platforms.update(filter(None, (_platform(each.content) for each in files)))
    if not platforms:
        return DistBuildEnvironment((), EMPTY_DIGEST)
    if len(platforms) > 1:
        raise MochiError(
            f"The wheel of {request.target_addresses[0]} would hold executables for "
            f"{' and '.join(sorted(platforms))}. Make a `python_distribution` for each platform."
        )
    settings = FileContent("setup.cfg", f"[bdist_wheel]\nplat_name = {min(platforms)}\n".encode())
    return DistBuildEnvironment((), await engine.create(CreateDigest([settings])))


def rules() -> list[Any]:
    return [*engine.collect(globals()), UnionRule(DistBuildEnvironmentRequest, WheelTagRequest)]
