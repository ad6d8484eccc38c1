"""The `mochi_c_binary` target, and its options."""

from __future__ import annotations

from typing import Any

from pants.core.goals.package import OutputPathField
from pants.core.goals.run import RestartableField
from pants.engine.target import COMMON_TARGET_FIELDS, BoolField, StringSequenceField, Target
from pants.option.option_types import DictOption
from pants.option.subsystem import Subsystem
from pants.util.strutil import softwrap

from mochi.target_types import CODE_FIELDS, ExecutableOnlyField, MochiOptionalMainField

HOST = "host"


class CSubsystem(Subsystem):
    options_scope = "mochi-c"
    help = "How `mochi_c_binary` targets are built. `[mochi-cc]` chooses the host's compiler."

    cross_compilers = DictOption[str](
        advanced=True,
        help="Maps any of `platforms` to a C compiler to use in place of Zig, by path or by name.",
    )


class CMainField(MochiOptionalMainField):
    back_end = "c"
    help = softwrap(
        """
        The file whose top level is the program, relative to the BUILD file. It needs no
        `mochi_library` to own it, and may have one.

        Without it the target is a static library with headers. It offers the exports of the Mochi
        libraries in `dependencies` or, if there are none, of those in its own directory.
        """
    )


class CPlatformsField(StringSequenceField):
    alias = "platforms"
    default = (HOST,)
    valid_choices = (
        *(HOST, "linux-x64", "linux-arm64", "macos-x64", "macos-arm64", "windows-x64"),
        "wasm32-wasip1",
    )
    help = softwrap(
        """
        What to build for. The host's executable goes to `bin/NAME` and the others' to
        `bin/PLATFORM/NAME`, and libraries likewise to `lib/`. Each but the host is compiled by
        Zig, unless it is in `[mochi-c].cross_compilers`.
        """
    )


class CFlagsField(StringSequenceField):
    alias = "cflags"
    help = softwrap(
        """
        Flags for the C compiler, as `CFLAGS` gives them to the Makefile. They replace the default,
        which optimises and hardens.
        """
    )


class LinkFlagsField(StringSequenceField):
    alias = "ldflags"
    help = "More flags for the linker, such as the `-l` of a library that an `extern fun` calls."


class CSourceOnlyField(BoolField):
    alias = "source_only"
    default = False
    help = "If true, `package` writes the sources and the Makefile, and needs no C compiler."


class MochiCBinaryTarget(Target):
    alias = "mochi_c_binary"
    core_fields = (
        *COMMON_TARGET_FIELDS,
        *CODE_FIELDS,
        CMainField,
        CPlatformsField,
        CFlagsField,
        LinkFlagsField,
        CSourceOnlyField,
        ExecutableOnlyField,
        OutputPathField,
        RestartableField,
    )
    help = softwrap(
        """
        An executable or a static library made from Mochi code through C. Beside it are its sources
        and a Makefile, which build wherever they are copied.

        All of it is the same bytes on every machine with the same compiler.
        """
    )


def target_types() -> list[Any]:
    return [MochiCBinaryTarget]
