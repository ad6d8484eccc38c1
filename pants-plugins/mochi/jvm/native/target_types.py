"""The `mochi_native_image` target."""

from __future__ import annotations

from typing import Any

from pants.core.goals.package import OutputPathField
from pants.core.goals.run import RestartableField
from pants.engine.target import (
    COMMON_TARGET_FIELDS,
    AsyncFieldMixin,
    Dependencies,
    IntField,
    MultipleSourcesField,
    StringField,
    StringSequenceField,
    Target,
    ValidNumbers,
)
from pants.util.strutil import softwrap

from mochi.engine import EnvironmentField


class BinaryField(StringField, AsyncFieldMixin):
    alias = "binary"
    required = True
    help = "The address of the `mochi_jvm_binary` whose jar is compiled, such as `:app`."


class NativeDependenciesField(Dependencies):
    pass


class MetadataField(MultipleSourcesField):
    alias = "metadata"
    uses_source_roots = False
    expected_file_extensions = (".json", ".properties")
    help = softwrap(
        """
        More reachability metadata, in files with GraalVM's own names such as
        `reflect-config.json` and `reachability-metadata.json`, relative to the BUILD file.

        It is added to the metadata that is generated from the program, and to what its jars
        ship. A program that calls no Java needs none.
        """
    )


class ResourcesField(StringSequenceField):
    alias = "resources"
    help = softwrap(
        """
        Globs of files in the binary's jar to embed, such as `templates/**`. A file whose name
        the code spells out is embedded without being listed.
        """
    )


class ArgsField(StringSequenceField):
    alias = "args"
    help = "More arguments for `native-image`, such as `-R:MaxHeapSize=1g`. They come last."


class OptimizationField(StringField):
    alias = "optimization"
    default = "2"
    valid_choices = ("0", "1", "2", "3", "b", "s")
    help = softwrap(
        """
        GraalVM's `-O` level: `0` to `3`, `b` for the quickest build, or `s` for the smallest
        executable, which GraalVM 21 lacks.
        """
    )


class MarchField(StringField):
    alias = "march"
    default = "compatibility"
    help = softwrap(
        """
        The oldest CPU that must run the image, such as `x86-64-v3`. The default runs on every
        CPU of the architecture. An image for `native` is never taken from a cache.
        """
    )


class LinkingField(StringField):
    alias = "linking"
    default = "dynamic"
    valid_choices = ("dynamic", "mostly_static", "static")
    help = softwrap(
        """
        On Linux, `mostly_static` leaves only the C library to be loaded at run time, and
        `static` leaves nothing. `static` needs a C compiler for musl in `[mochi-cc].path`.
        """
    )


class BuildMemoryField(IntField):
    alias = "build_memory_gb"
    valid_numbers = ValidNumbers.positive_only
    help = softwrap(
        """
        The image builder's heap in gigabytes: by default 4, or less on a small machine. Builds
        wait for one another when theirs would not fit in memory together.
        """
    )


class MochiNativeImageTarget(Target):
    alias = "mochi_native_image"
    core_fields = (
        *COMMON_TARGET_FIELDS,
        BinaryField,
        NativeDependenciesField,
        MetadataField,
        ResourcesField,
        ArgsField,
        OptimizationField,
        MarchField,
        LinkingField,
        BuildMemoryField,
        OutputPathField,
        RestartableField,
        EnvironmentField,
    )
    help = softwrap(
        """
        A Mochi program compiled by GraalVM to an executable that needs no JDK.

        GraalVM writes different bytes each time. For a reproducible executable, use
        `mochi_rust_crate`.
        """
    )


def target_types() -> list[Any]:
    return [MochiNativeImageTarget]
