"""Talks to conda-forge, or to a mirror of it, through rattler. The launcher runs it too.

usage: python -m mochi.toolchains.conda_client CHANNEL install PIN_FILE PREFIX CACHE
       python -m mochi.toolchains.conda_client CHANNEL solve PLATFORM SPEC...
"""

from __future__ import annotations

import asyncio
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import rattler
from rattler.networking import AuthenticationMiddleware, Client, RetryMiddleware

from mochi.toolchains import pins

# The oldest systems that the pins must run on.
_VIRTUAL_PACKAGES = {
    "linux": {"__unix": "0", "__linux": "4.18", "__glibc": "2.28"},
    "osx": {"__unix": "0", "__osx": "12.0"},
}
_LOGIN_IN_URL = re.compile(r"(?<=://)[^/\s]+@|(?<=/)t/[^/\s]+/")


def _record(package: pins.Package, channel: str) -> rattler.RepoDataRecord:
    platform, file_name = package.path.split("/")
    base = rattler.Channel(channel).base_url
    record = rattler.PackageRecord(
        *package.parts, 0, platform, sha256=bytes.fromhex(package.sha256)
    )
    return rattler.RepoDataRecord(record, file_name, base + package.path, base)


def install(channel: str, pin_file: str, prefix: str, cache: str) -> None:
    """A package is unpacked once, under `cache`, if it has the pinned SHA-256."""
    installation = rattler.install(
        [_record(each, channel) for each in pins.read(Path(pin_file))],
        target_prefix=prefix,
        cache_dir=Path(cache, "pkgs"),
        show_progress=False,
        client=Client([RetryMiddleware(5), AuthenticationMiddleware()]),
    )
    asyncio.run(installation)


def solve(channel: str, platform: str, *specs: str) -> None:
    solution = rattler.solve(
        [rattler.Channel(channel)],
        specs,
        platforms=[platform, "noarch"],
        virtual_packages=[
            rattler.GenericVirtualPackage(rattler.PackageName(name), rattler.Version(version), "0")
            for name, version in _VIRTUAL_PACKAGES[platform.split("-", maxsplit=1)[0]].items()
        ],
    )
    for record in sorted(asyncio.run(solution), key=lambda record: record.file_name):
        print(f"{record.sha256.hex()}  {record.subdir}/{record.file_name}")


def exit_after(work: Callable[[], object]) -> NoReturn:
    status = 0
    try:
        work()
    except Exception as error:  # noqa: BLE001 (rattler's errors share no base class)
        print(_LOGIN_IN_URL.sub("", str(error)), file=sys.stderr)
        status = 1
    # rattler's threads can crash an interpreter that is shutting down.
    sys.stdout.flush()
    os._exit(status)


if __name__ == "__main__":
    _channel, _command, *_arguments = sys.argv[1:]
    exit_after(lambda: (install if _command == "install" else solve)(_channel, *_arguments))
