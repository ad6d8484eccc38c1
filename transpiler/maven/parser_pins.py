"""The libraries with which the JVM runtime parses JSON and YAML, and their download.

usage: parser_pins.py DIRECTORY

The launcher and the build of the PEX run this file by its path, so it needs only Python 3.9.
"""

from __future__ import annotations

import os
import sys

# For each format that an operation may need: a Maven coordinate, and its jar's SHA-256.
PINS = {
    "json": (
        "com.fasterxml.jackson.core:jackson-core:2.21.10",
        "2b6b26c0191ec1f6c65229cbaadc14714066f1602b619420d9d619e42ffb68b7",
    ),
    "yaml": (
        "org.snakeyaml:snakeyaml-engine:3.2",
        "88d816316a19c6e7c48b04dc7374522ad436fa51ab105407e95b991f86d21167",
    ),
}
_VARIABLE = "MOCHI_PARSER_REPOSITORY"
_CENTRAL = "https://repo.maven.apache.org/maven2"
_SYSTEM_AUTHORITIES = ("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt")
_MOST_BYTES = 16 << 20


class DownloadError(Exception):
    """The message says what to do."""


def file_name(parser: str) -> str:
    _, artifact, version = PINS[parser][0].split(":")
    return f"{artifact}-{version}.jar"


def download(parser: str, directory: str) -> None:
    from hashlib import sha256
    from http.client import HTTPException

    coordinate, pinned = PINS[parser]
    group, artifact, version = coordinate.split(":")
    repository = (os.environ.get(_VARIABLE) or _CENTRAL).rstrip("/")
    place = "/".join([repository, *group.split("."), artifact, version, file_name(parser)])
    advice = f"Set {_VARIABLE} to the URL or the directory of a Maven repository that has it."
    try:
        jar = _read(place)
    except (OSError, ValueError, HTTPException) as error:
        raise DownloadError(f"cannot get {coordinate}: {error}. {advice}") from None
    if (found := sha256(jar).hexdigest()) != pinned:
        raise DownloadError(f"{coordinate} has SHA-256 {found}, and not {pinned}. {advice}")
    with open(os.path.join(directory, file_name(parser)), "wb") as file:
        file.write(jar)


def _read(place: str) -> bytes:
    if "://" not in place:
        with open(place, "rb") as file:
            return file.read(_MOST_BYTES)
    import ssl
    from urllib.request import urlopen

    context = ssl.create_default_context()
    # A Python that brings its own OpenSSL knows nothing of a company's authority.
    for bundle in filter(os.path.isfile, _SYSTEM_AUTHORITIES):
        context.load_verify_locations(bundle)
    with urlopen(place, timeout=60, context=context) as reply:
        return bytes(reply.read(_MOST_BYTES))


if __name__ == "__main__":
    try:
        for each in PINS:
            download(each, sys.argv[1])
    except DownloadError as failure:
        sys.exit(f"error: {failure}")
