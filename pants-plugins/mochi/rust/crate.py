"""Generates a target's crate. The Rust back end takes the whole program at once."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from pants.engine.addresses import Address
from pants.engine.fs import Digest, PathGlobs, RemovePrefix
from pants.engine.target import DescriptionField
from pants.util.frozendict import FrozenDict

from mochi import engine
from mochi.compile.standard_library import standard_library_mount
from mochi.inference.graph import c_sources, library_sources, runtimes_holding
from mochi.inference.program import (
    find_programs,
    target_at,
)
from mochi.rust.extension_target import ModuleField
from mochi.rust.lockfile import LOCKFILE
from mochi.rust.target_types import (
    WASI,
    CrateLicenseField,
    CrateNameField,
    CrateVersionField,
    PlatformsField,
)
from mochi.steps import Step, frozen, run_step
from mochi.target_types import (
    MochiFileField,
    MochiSourceField,
    StrictIntField,
)

_OUTPUT = "__crate"
Imported = tuple[FrozenDict[str, Any], str]


@dataclass(frozen=True)
class CrateRequest:
    """For a `mochi_rust_crate` or a Python extension, or for the tests of any file."""

    address: Address
    tests: bool = False


@dataclass(frozen=True)
class Crate:
    # With `Cargo.toml` at its root.
    digest: Digest
    # The runtime's features that it uses.
    features: tuple[str, ...]
    # Where each C function is declared.
    externs: FrozenDict[str, str]
    # The crates that it imports, by name, and their lockfile.
    imported: Imported


@engine.rule(desc="Generate a Rust crate")
async def generate_crate(request: CrateRequest) -> Crate:
    target = await target_at(request.address)
    programs = await find_programs(target)
    libraries = list({each.files: each for p in programs for each in p.libraries}.values())
    lockfile = await engine.capture(PathGlobs([LOCKFILE]))
    step = Step(
        "rust_crate",
        {
            "libraries": [library.to_json() for library in libraries],
            "exported": sorted({program.entry.name for program in programs}),
            "form": "test"
            if request.tests
            else "main"
            if target[MochiFileField].value
            else "library",
            "strict_int": target[StrictIntField].value and not target.has_field(MochiSourceField),
            "wasi": WASI in (target.get(PlatformsField).value or ()),
            "python_module": target[ModuleField].value if target.has_field(ModuleField) else None,
            "default_name": target.address.target_name,
            "name": target.get(CrateNameField).value,
            "version": target.get(CrateVersionField).value,
            "description": target[DescriptionField].value,
            "license": target.get(CrateLicenseField).value,
            "output": _OUTPUT,
        },
        f"Generate the crate of {target.address}",
        inputs=[await library_sources(libraries), await c_sources(libraries), lockfile],
        output_directories=[_OUTPUT],
        runtimes=["rust", *runtimes_holding(libraries)],
        mounts=await standard_library_mount("rust"),
        is_frequent=True,
    )
    output = await run_step(step)
    facts = json.loads(output.stdout)
    return Crate(
        await engine.remove_prefix(RemovePrefix(output.digest, _OUTPUT)),
        tuple(facts["features"]),
        FrozenDict(facts["externs"]),
        frozen(facts["imported"]),
    )


def rules() -> list[Any]:
    return engine.collect(globals())
