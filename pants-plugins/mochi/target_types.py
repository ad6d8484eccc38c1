"""Libraries and tests. Each back end defines its own targets."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from typing import Any

from pants.core.goals.test import (
    RuntimePackageDependenciesField,
    TestExtraEnvVarsField,
    TestTimeoutField,
)
from pants.engine.target import (
    COMMON_TARGET_FIELDS,
    BoolField,
    InvalidFieldException,
    MultipleSourcesField,
    OptionalSingleSourceField,
    OverridesField,
    StringField,
    StringSequenceField,
    Target,
    TargetFilesGenerator,
    TriBoolField,
    generate_file_based_overrides_field_help_message,
    generate_multiple_sources_field_help_message,
)
from pants.jvm.target_types import JvmDependenciesField, JvmResolveField
from pants.util.strutil import softwrap

from mochi.engine import EnvironmentField

EXTENSION = ".mochi"
TEST_SUFFIX = "_test.mochi"
DEFAULT_BACK_END = "jvm"


class MochiFileField(OptionalSingleSourceField):
    """The Mochi file of any target that has one."""

    expected_file_extensions = (EXTENSION,)
    uses_source_roots = False
    # What `check` compiles it for.
    back_end = DEFAULT_BACK_END

    @property
    def path(self) -> str:
        """From the repository's root. Empty if the field is not set."""
        return posixpath.normpath(self.file_path) if self.file_path else ""

    def missing(self) -> InvalidFieldException:
        return InvalidFieldException(
            f"The `{self.alias}` of {self.address} is {self.path}, which does not exist. "
            f"Set `{self.alias}` to a {EXTENSION} file, relative to the BUILD file."
        )

    def validate_resolved_files(self, files: Sequence[str]) -> None:
        if self.value is not None and not files:
            raise self.missing()
        super().validate_resolved_files(files)


class MochiSourceField(MochiFileField):
    """A file that others can import."""

    required = True


class MochiTestSourceField(MochiFileField):
    required = True


class MochiMainField(MochiFileField):
    alias = "main"
    # For the packaged program, when it is a resource of Python code.
    uses_source_roots = True
    help = softwrap(
        """
        The file whose top level is the program, relative to the BUILD file. It needs no
        `mochi_library` to own it, and may have one.
        """
    )


class MochiOptionalMainField(MochiMainField):
    """Without it, the target is a library for another language."""


class MochiNoMainField(MochiOptionalMainField):
    """Of a target that is always a library. The goals find a target's back end by this field."""

    alias = "_main"


class MochiJvmMainField(MochiMainField):
    required = True


class MochiDependenciesField(JvmDependenciesField):
    pass


class StrictIntField(BoolField):
    alias = "strict_int"
    default = False
    help = softwrap(
        """
        Make `int` overflow panic with code 6 instead of wrapping. On a library it applies to
        that library. On a program or a test it also applies to every library that it imports.
        """
    )


class ExecutableOnlyField(TriBoolField):
    alias = "executable_only"
    help = softwrap(
        """
        Whether the package leaves out the generated sources. By default `package` writes them, and
        another target, such as an `archive` or a `docker_image`, gets a program's executables
        alone.
        """
    )


class BasePackageField(StringField):
    alias = "base_package"
    help = "The Java package under which generated classes go. Defaults to `[mochi].base_package`."


class SkipFormatField(BoolField):
    alias = "skip_mochi_fmt"
    default = False
    help = "If true, do not format this target's Mochi code."


class SkipLintField(BoolField):
    alias = "skip_mochi_lint"
    default = False
    help = "If true, do not lint this target's Mochi code."


class SkipCheckField(BoolField):
    alias = "skip_mochi_check"
    default = False
    help = "If true, the `check` goal passes over this target."


class JvmOptionsField(StringSequenceField):
    alias = "jvm_options"
    help = softwrap(
        """
        Options for the JVM, such as `-Xmx2g`, for `run`, for `test`, and for the launcher of a
        `jlink` or `jpackage` image. A jar carries those that a manifest can, such as `--add-opens`.
        """
    )


class MochiTestTimeoutField(TestTimeoutField):
    pass


class MochiTestExtraEnvVarsField(TestExtraEnvVarsField):
    pass


class MochiTestBackendsField(StringSequenceField):
    alias = "backends"
    help = softwrap(
        """
        Where the tests run: any of `"jvm"`, `"rust"`, `"c"` and `"php"`. Defaults to
        `[mochi-test-runner].backends`.
        """
    )


class SkipTestsField(BoolField):
    alias = "skip_tests"
    default = False
    help = "If true, do not run this target's tests."


# Every target with a Mochi file has these.
CODE_FIELDS = (
    MochiDependenciesField,
    JvmResolveField,
    StrictIntField,
    SkipFormatField,
    SkipLintField,
    SkipCheckField,
    SkipTestsField,
    EnvironmentField,
)
# A library may have `test` blocks too.
_TEST_FIELDS = (
    *CODE_FIELDS,
    MochiTestBackendsField,
    MochiTestTimeoutField,
    MochiTestExtraEnvVarsField,
    JvmOptionsField,
    RuntimePackageDependenciesField,
)


class MochiSourceTarget(Target):
    alias = "mochi_source"
    core_fields = (*COMMON_TARGET_FIELDS, *_TEST_FIELDS, MochiSourceField)
    help = "A single Mochi file that other Mochi code can import."


class MochiLibrarySourcesField(MultipleSourcesField):
    default = (f"*{EXTENSION}", f"!*{TEST_SUFFIX}")
    expected_file_extensions = (EXTENSION,)
    uses_source_roots = False
    help = generate_multiple_sources_field_help_message(
        "Example: `sources=['point.mochi', 'shapes/*.mochi', '!scratch.mochi']`"
    )


class MochiLibraryOverridesField(OverridesField):
    help = generate_file_based_overrides_field_help_message(
        MochiSourceTarget.alias, 'overrides={"money.mochi": {"strict_int": True}}'
    )


class MochiLibraryTarget(TargetFilesGenerator):
    alias = "mochi_library"
    core_fields = (*COMMON_TARGET_FIELDS, MochiLibrarySourcesField, MochiLibraryOverridesField)
    generated_target_cls = MochiSourceTarget
    copied_fields = COMMON_TARGET_FIELDS
    moved_fields = _TEST_FIELDS
    help = softwrap(
        """
        Mochi code that other targets can import. It generates a `mochi_source` for each file.

        Dependencies are inferred from `import`. The files of a directory that have the same
        `package` clause are compiled together. `test` runs the `test` blocks that they have.
        """
    )


class MochiTestTarget(Target):
    alias = "mochi_test"
    core_fields = (*COMMON_TARGET_FIELDS, *_TEST_FIELDS, MochiTestSourceField)
    help = softwrap(
        """
        A single Mochi file with `test` blocks.

        With the `package` clause of its neighbours it is compiled with them, and sees their
        private names. Data files come from `file` targets in `dependencies`.
        """
    )


class MochiTestsSourcesField(MultipleSourcesField):
    default = (f"*{TEST_SUFFIX}",)
    expected_file_extensions = (EXTENSION,)
    uses_source_roots = False
    help = generate_multiple_sources_field_help_message(
        "Example: `sources=['*_test.mochi', '!slow_test.mochi']`"
    )


class MochiTestsOverridesField(OverridesField):
    help = generate_file_based_overrides_field_help_message(
        MochiTestTarget.alias, 'overrides={"slow_test.mochi": {"timeout": 120}}'
    )


class MochiTestsTarget(TargetFilesGenerator):
    alias = "mochi_tests"
    core_fields = (*COMMON_TARGET_FIELDS, MochiTestsSourcesField, MochiTestsOverridesField)
    generated_target_cls = MochiTestTarget
    copied_fields = COMMON_TARGET_FIELDS
    moved_fields = _TEST_FIELDS
    help = "Mochi files with `test` blocks. It generates a `mochi_test` for each file."


def target_types() -> list[Any]:
    return [MochiSourceTarget, MochiLibraryTarget, MochiTestTarget, MochiTestsTarget]
