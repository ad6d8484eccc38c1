"""The `mochi_rust_crate` target."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Optional

from pants.core.goals.package import OutputPathField
from pants.core.goals.run import RestartableField
from pants.engine.addresses import Address
from pants.engine.target import (
    COMMON_TARGET_FIELDS,
    BoolField,
    InvalidFieldException,
    StringField,
    StringSequenceField,
    Target,
)
from pants.util.strutil import softwrap

from mochi.target_types import CODE_FIELDS, ExecutableOnlyField, MochiOptionalMainField

HOST = "host"
WASI = "wasm32-wasip1"
_TRIPLES = {
    HOST: HOST,
    "linux-x64": "x86_64-unknown-linux-musl",
    "linux-arm64": "aarch64-unknown-linux-musl",
    WASI: WASI,
}
_TRIPLE = re.compile(r"\w+(-[\w.]+){2,3}", re.ASCII)


def triple_of(platform: str) -> str:
    return _TRIPLES.get(platform, platform)


class RustMainField(MochiOptionalMainField):
    back_end = "rust"
    help = softwrap(
        """
        The file whose top level is the program, relative to the BUILD file. It needs no
        `mochi_library` to own it, and may have one.

        Without it the crate is a library. It offers the exports of the Mochi libraries in
        `dependencies` or, if there are none, of those in its own directory.
        """
    )


class CrateNameField(StringField):
    alias = "crate_name"
    help = "The package's name in `Cargo.toml`, and the executable's. Defaults to the target's."


class CrateVersionField(StringField):
    alias = "version"
    default = "0.1.0"
    help = "The version in `Cargo.toml`. The target's `description` goes there too."


class CrateLicenseField(StringField):
    alias = "license"
    help = "The licence in `Cargo.toml`, as an SPDX expression such as `MIT OR Apache-2.0`."


class PlatformsField(StringSequenceField):
    alias = "platforms"
    default = (HOST,)
    help = softwrap(
        """
        What to build executables for: `host`, `linux-x64` and `linux-arm64` (static, on musl),
        `wasm32-wasip1`, or any target triple of rustc.

        The host's goes to `bin/NAME` and the others' to `bin/PLATFORM/NAME`. Each needs its
        standard library in the Rust toolchain.
        """
    )

    # `help` evaluates these annotations, and Python 3.9 has no `|` between types.
    @classmethod
    def compute_value(
        cls,
        raw_value: Optional[Iterable[str]],  # noqa: UP045
        address: Address,
    ) -> Optional[tuple[str, ...]]:  # noqa: UP045
        value: tuple[str, ...] | None = super().compute_value(raw_value, address)
        for platform in value or ():
            if platform not in _TRIPLES and not _TRIPLE.fullmatch(platform):
                raise InvalidFieldException(
                    f"The `{cls.alias}` of {address} has {platform!r}, which is not a platform. "
                    f"Use {', '.join(_TRIPLES)}, or a triple such as aarch64-unknown-linux-gnu."
                )
        return value and tuple(dict.fromkeys(value))


class SourceOnlyField(BoolField):
    alias = "source_only"
    default = False
    help = "If true, `package` writes the crate and builds no executable, so it needs no Rust."


class MochiRustCrateTarget(Target):
    alias = "mochi_rust_crate"
    core_fields = (
        *COMMON_TARGET_FIELDS,
        *CODE_FIELDS,
        RustMainField,
        CrateNameField,
        CrateVersionField,
        CrateLicenseField,
        PlatformsField,
        SourceOnlyField,
        ExecutableOnlyField,
        OutputPathField,
        RestartableField,
    )
    help = softwrap(
        """
        A Rust crate made from Mochi code, which `cargo build --locked` builds wherever it is
        copied. With a `main`, `package` also builds its release executable.

        The crate and the executable are the same bytes on every machine with the same toolchain.
        """
    )
