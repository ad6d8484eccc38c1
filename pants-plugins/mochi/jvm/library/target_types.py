"""The `mochi_jvm_library` and `mochi_android_library` targets."""

from __future__ import annotations

import re
from typing import Any

from pants.core.goals.package import OutputPathField
from pants.engine.target import (
    COMMON_TARGET_FIELDS,
    BoolField,
    DictStringToStringField,
    InvalidFieldException,
    StringField,
    StringSequenceField,
    Target,
)
from pants.util.strutil import softwrap

from mochi.target_types import CODE_FIELDS, BasePackageField, MochiNoMainField

_COORDINATES = re.compile(r"(\w[\w-]*(?:\.[\w-]+)*):(\w[\w.-]*):(\w[\w.+-]*)", re.ASCII)


class CoordinatesField(StringField):
    alias = "coordinates"
    required = True
    help = "The artifact's `group:artifact:version`, such as `com.acme:geo:1.2.3`."


def coordinates_of(target: Target) -> tuple[str, ...]:
    text = target[CoordinatesField].value or ""
    match = _COORDINATES.fullmatch(text)
    if not match:
        raise InvalidFieldException(
            f"The `coordinates` of {target.address} are {text!r}. Write them as "
            "`group:artifact:version`, such as `com.acme:geo:1.2.3`."
        )
    return match.groups()


class HomePageField(StringField):
    alias = "url"
    help = "The project's home page, for the POM. The target's `description` goes there too."


class LicenseField(StringField):
    alias = "license"
    help = "The licence in the POM, such as `Apache-2.0`."


class ScmField(StringField):
    alias = "scm"
    help = "The URL of the Git repository, for the POM."


class DevelopersField(StringSequenceField):
    alias = "developers"
    help = "The names of the developers, for the POM."


class RepositoriesField(DictStringToStringField):
    alias = "repositories"
    help = softwrap(
        """
        Where `publish` uploads, as a URL for each name: `{"releases": "https://..."}`. The login
        for `releases` is in `MAVEN_RELEASES_USERNAME` and `MAVEN_RELEASES_PASSWORD`, or in
        `MAVEN_RELEASES_TOKEN`.
        """
    )


class SignField(BoolField):
    alias = "sign"
    default = False
    help = softwrap(
        """
        If true, `publish` signs each file with `gpg`. `MAVEN_GPG_KEY_FINGERPRINT` chooses the key,
        and `MAVEN_GPG_PASSPHRASE` unlocks it.
        """
    )


class AndroidField(MochiNoMainField):
    pass


_LIBRARY_FIELDS = (*COMMON_TARGET_FIELDS, *CODE_FIELDS, BasePackageField, OutputPathField)


class MochiJvmLibraryTarget(Target):
    alias = "mochi_jvm_library"
    core_fields = (
        *_LIBRARY_FIELDS,
        MochiNoMainField,
        CoordinatesField,
        HomePageField,
        LicenseField,
        ScmField,
        DevelopersField,
        RepositoriesField,
        SignField,
    )
    help = softwrap(
        """
        A Maven artifact of the Mochi libraries in `dependencies` or, if there are none, of those
        in its own directory.

        `package` writes a Maven repository: the jar, its POM, sources, Javadoc and checksums, and
        `dev.mochi:mochi-runtime`. `publish` uploads that.
        """
    )


class MochiAndroidLibraryTarget(Target):
    alias = "mochi_android_library"
    core_fields = (*_LIBRARY_FIELDS, AndroidField)
    help = softwrap(
        """
        An Android archive of the Mochi libraries in `dependencies` or, if there are none, of those
        in its own directory. It holds all that they need, and runs on Android 13 and later.
        """
    )


def target_types() -> list[Any]:
    return [MochiJvmLibraryTarget, MochiAndroidLibraryTarget]
