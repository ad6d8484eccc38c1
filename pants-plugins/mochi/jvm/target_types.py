"""The `mochi_jvm_binary` target."""

from __future__ import annotations

from typing import Any

from pants.core.goals.package import OutputPathField
from pants.core.goals.run import RestartableField
from pants.engine.target import (
    COMMON_TARGET_FIELDS,
    BoolField,
    DictStringToStringField,
    StringField,
    StringSequenceField,
    Target,
)
from pants.util.strutil import softwrap

from mochi.target_types import CODE_FIELDS, BasePackageField, JvmOptionsField, MochiJvmMainField


class FormatField(StringField):
    alias = "format"
    default = "jar"
    valid_choices = ("jar", "jlink", "jpackage")
    help = softwrap(
        """
        What `package` writes: a `jar` that runs with `java -jar`, a `jlink` directory that
        carries its own Java runtime, or a `jpackage` installer.
        """
    )


class GcField(StringField):
    alias = "gc"
    valid_choices = ("serial", "parallel", "g1", "zgc", "shenandoah")
    help = softwrap(
        """
        The garbage collector, for `run` and for the launcher of a `jlink` or `jpackage` image.
        If unset, the JVM chooses.
        """
    )


class ExtraModulesField(StringSequenceField):
    alias = "extra_modules"
    help = softwrap(
        """
        More JDK modules for a `jlink` or `jpackage` runtime. Only a development tool or
        `java.desktop` ever needs listing, and only if nothing in the jar names a class of it.
        """
    )


class InstallerField(StringField):
    alias = "installer"
    valid_choices = ("deb", "rpm", "pkg", "dmg")
    help = "What `jpackage` makes: `deb` (the default) or `rpm` on Linux, `pkg` or `dmg` on macOS."


class VersionField(StringField):
    alias = "version"
    help = softwrap(
        """
        The `Implementation-Version` in the jar's manifest, and the version of a `jpackage`
        installer, which is otherwise `1.0.0`. The target's `description` goes to the installer too.
        """
    )


class ManifestField(DictStringToStringField):
    alias = "manifest"
    help = 'More attributes for the manifest, such as `{"Implementation-Title": "Shop"}`.'


class JpackageArgsField(StringSequenceField):
    alias = "jpackage_args"
    help = 'More arguments for `jpackage`, such as `["--vendor", "Acme"]`.'


class AllowDuplicateClassesField(BoolField):
    alias = "allow_duplicate_classes"
    default = False
    help = "When two jars hold different classes of one name, keep the first instead of failing."


class DuplicateResourcesField(DictStringToStringField):
    alias = "duplicate_resources"
    help = softwrap(
        """
        What to do when two jars hold different files of one name, by glob: keep the `first` or
        the `last`, or `concatenate` them, as in `{"config/*.properties": "first"}`.
        """
    )


class MochiJvmBinaryTarget(Target):
    alias = "mochi_jvm_binary"
    core_fields = (
        *COMMON_TARGET_FIELDS,
        *CODE_FIELDS,
        MochiJvmMainField,
        BasePackageField,
        FormatField,
        GcField,
        JvmOptionsField,
        ExtraModulesField,
        InstallerField,
        VersionField,
        ManifestField,
        JpackageArgsField,
        AllowDuplicateClassesField,
        DuplicateResourcesField,
        OutputPathField,
        RestartableField,
    )
    help = softwrap(
        """
        A Mochi program for the JVM, with everything that it imports.

        `package` writes the same bytes on every machine that has the same JDK.
        """
    )


def target_types() -> list[Any]:
    return [MochiJvmBinaryTarget]
