"""The targets that become PHP."""

from __future__ import annotations

from typing import Any

from pants.core.goals.package import OutputPathField
from pants.core.goals.run import RestartableField
from pants.engine.target import COMMON_TARGET_FIELDS, BoolField, StringField, Target
from pants.util.strutil import softwrap

from mochi.target_types import CODE_FIELDS, MochiMainField, MochiOptionalMainField

PHP = "php"


class PhpMainField(MochiMainField):
    back_end = PHP
    required = True


class NoMainField(MochiOptionalMainField):
    alias = "_main"
    back_end = PHP
    help = "A package is a library, and has no program."


class SignedField(BoolField):
    alias = "signed"
    default = False
    help = softwrap(
        """
        If true, `package` signs the Phar with `[mochi-php].signing_key`. It writes the public key
        beside it as `NAME.phar.pubkey`, without which PHP does not run it.
        """
    )


class ServerField(StringField):
    alias = "server"
    required = True
    valid_choices = ("frankenphp", "roadrunner")
    help = "What runs it. The script of `frankenphp` also serves under PHP-FPM and `php -S`."


class PackageField(StringField):
    alias = "package"
    required = True
    help = "Its name in Composer, such as `acme/geo`."


class VersionField(StringField):
    alias = "version"
    default = "0.1.0"
    help = "Its version in Composer."


class NamespaceField(StringField):
    alias = "namespace"
    help = softwrap(
        r"""
        The namespace of its classes. Defaults to the vendor's name, so that the library `geo` of
        `acme/geo` is the class `Acme\Geo`.
        """
    )


class MochiPhpPharTarget(Target):
    alias = "mochi_php_phar"
    core_fields = (
        *COMMON_TARGET_FIELDS,
        *CODE_FIELDS,
        PhpMainField,
        SignedField,
        OutputPathField,
        RestartableField,
    )
    help = "A Mochi program as an executable Phar, for PHP 8.4. It is the same bytes everywhere."


class MochiPhpServerTarget(Target):
    alias = "mochi_php_server"
    core_fields = (*COMMON_TARGET_FIELDS, *CODE_FIELDS, PhpMainField, ServerField, OutputPathField)
    help = softwrap(
        """
        A Mochi program that calls `http.serve`, as a directory of PHP with the worker script and
        the configuration of a PHP application server.
        """
    )


class MochiComposerPackageTarget(Target):
    alias = "mochi_composer_package"
    core_fields = (
        *COMMON_TARGET_FIELDS,
        *CODE_FIELDS,
        NoMainField,
        PackageField,
        VersionField,
        NamespaceField,
        OutputPathField,
    )
    help = softwrap(
        """
        A Composer package, beside the runtime as another. It offers the exports of the Mochi
        libraries in `dependencies` or, if there are none, of those in its own directory.
        """
    )


def target_types() -> list[Any]:
    return [MochiPhpPharTarget, MochiPhpServerTarget, MochiComposerPackageTarget]
