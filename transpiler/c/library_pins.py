"""The C libraries for big numbers, JSON and YAML: which of their files are used, and their digest.

usage: library_pins.py DIRECTORY

It runs by itself, also for the launcher and the PEX, and so imports nothing of the compiler.
"""

from __future__ import annotations

import io
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import urllib.request
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

# A directory that this script has filled.
VARIABLE = "MOCHI_C_LIBRARIES"
_DEBIAN_SUITE = "trixie"
_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
_TOMMATH_PARTS = """
    cutoffs mp_2expt mp_abs mp_add mp_add_d mp_clamp mp_clear mp_clear_multi mp_cmp mp_cmp_d
    mp_cmp_mag mp_copy mp_count_bits mp_div mp_div_2 mp_div_2d mp_div_d mp_exch mp_expt_n
    mp_get_mag_u64 mp_grow mp_init mp_init_copy mp_init_multi mp_init_set mp_init_size mp_lshd
    mp_mod_2d mp_mul mp_mul_2 mp_mul_2d mp_mul_d mp_neg mp_radix_smap mp_read_radix mp_rshd mp_set
    mp_set_i64 mp_set_u64 mp_sqr mp_sub mp_sub_d mp_zero s_mp_add s_mp_balance_mul s_mp_div_3
    s_mp_karatsuba_mul s_mp_karatsuba_sqr s_mp_mul_digs s_mp_mul_digs_fast s_mp_sqr s_mp_sqr_fast
    s_mp_sub s_mp_toom_mul s_mp_toom_sqr
"""


class Pin(NamedTuple):
    name: str
    version: str
    licence: str
    # Its makers' archive. Where apt has a mirror of Debian, the source package comes from that.
    url: str
    # Each file that is made, and the files of the release that are joined into it, unchanged.
    files: dict[str, list[str]]
    sha256: str

    @property
    def release(self) -> tuple[str, str]:
        """Its repository and its tag, by which OSV knows it."""
        repository, _, archive = self.url.partition("/archive/refs/tags/")
        return f"{repository}.git", archive.removesuffix(".tar.gz")


def _kept(*paths: str) -> dict[str, list[str]]:
    return {os.path.basename(path): [path] for path in paths}


# By the part of the runtime that needs each.
PINS = {
    "bigint": Pin(
        "libtommath",
        "1.3.0",
        "Unlicense",
        "https://github.com/libtom/libtommath/archive/refs/tags/v1.3.0.tar.gz",
        {
            **_kept("LICENSE", "tommath.h"),
            **_kept(*(f"tommath_{it}.h" for it in ("private", "class", "superclass", "cutoffs"))),
            "tommath.c": [f"bn_{name}.c" for name in _TOMMATH_PARTS.split()],
        },
        "2b09413264f3ca9af05fc1b5e812a80fc643f595a5075bfd0fc3385180f0109a",
    ),
    "json": Pin(
        "yyjson",
        "0.10.0",
        "MIT",
        "https://github.com/ibireme/yyjson/archive/refs/tags/0.10.0.tar.gz",
        _kept("LICENSE", "src/yyjson.h", "src/yyjson.c"),
        "f839e2bbafb42a840a1a2cba82e88e2fa1b27854d28a209a2ba428d6df3df007",
    ),
    "yaml": Pin(
        "libyaml",
        "0.2.5",
        "MIT",
        "https://github.com/yaml/libyaml/archive/refs/tags/0.2.5.tar.gz",
        _kept(
            *("License", "include/yaml.h", "src/yaml_private.h"),
            *(f"src/{name}.c" for name in ("api", "reader", "scanner", "parser")),
        ),
        "3536ab8705ee3e390b261d7a0ed0b2f42bef3234aa47d27aafefe0b74b14e8ce",
    ),
}


class DownloadError(Exception):
    pass


def digest(files: dict[str, bytes]) -> str:
    listed = "".join(f"{sha256(files[name]).hexdigest()}  {name}\n" for name in sorted(files))
    return sha256(listed.encode()).hexdigest()


def verified(pin: Pin, files: dict[str, bytes], origin: str) -> dict[str, bytes]:
    if (found := digest(files)) != pin.sha256:
        raise DownloadError(
            f"{origin} does not have the {pin.name} {pin.version} that is pinned.\n"
            f"  pinned: {pin.sha256}\n  found:  {found}"
        )
    return files


def read(pin: Pin, directory: str) -> dict[str, bytes]:
    paths = (Path(directory, pin.name, name) for name in pin.files)
    return verified(
        pin, {path.name: path.read_bytes() for path in paths if path.is_file()}, directory
    )


def _from_debian(scratch: Path) -> list[Path]:
    """With lists of apt's own, so that no file of the system changes."""

    def apt(*arguments: str) -> str:
        done = subprocess.run(
            ["apt-get", *arguments], cwd=scratch, capture_output=True, text=True, check=False
        )
        return "" if done.returncode else done.stdout

    listed = apt("indextargets", "--no-release-info", "--format=$(REPO_URI)").split()
    mirror = next((each for each in listed if Path(each).name == "debian"), None)
    for name in ("lists/partial", "cache", "none"):
        (scratch / name).mkdir(parents=True)
    (scratch / "status").touch()
    (scratch / "sources.list").write_text(
        f"deb-src [signed-by={_KEYRING}] {mirror} {_DEBIAN_SUITE} main\n"
    )
    places = {"Etc::sourcelist": "sources.list", "Etc::sourceparts": "none", "Cache": "cache"}
    places |= {"State::lists": "lists", "State::status": "status"}
    options = [f"--option=Dir::{setting}={scratch / name}" for setting, name in places.items()]
    if mirror and apt(*options, "update"):
        apt(*options, "source", "--download-only", *(pin.name for pin in PINS.values()))
    return sorted(scratch.glob("*.orig.tar.?z"))


def _unpacked(pin: Pin, archive: bytes) -> dict[str, bytes]:
    wanted = {path for paths in pin.files.values() for path in paths}
    found = {}
    with tarfile.open(fileobj=io.BytesIO(archive)) as members:
        for member in members:
            path = member.name.partition("/")[2]
            if path in wanted and (content := members.extractfile(member)):
                found[path] = content.read()
    return {name: b"".join(found.get(it, b"") for it in paths) for name, paths in pin.files.items()}


def _download(pin: Pin, packages: list[Path]) -> dict[str, bytes]:
    for package in packages:
        if re.match(re.escape(f"{pin.name}_{pin.version}") + r"\D", package.name):
            return verified(pin, _unpacked(pin, package.read_bytes()), f"Debian's {package.name}")
    try:
        with urllib.request.urlopen(pin.url, timeout=60) as response:
            return verified(pin, _unpacked(pin, response.read()), pin.url)
    except (OSError, tarfile.TarError) as error:
        raise DownloadError(
            f"cannot download {pin.name} {pin.version} from {pin.url}: {error}. Check the network, "
            f"or set {VARIABLE} to a directory that `{Path(__file__).name} DIRECTORY` has filled."
        ) from None


def provide(directory: str) -> None:
    """Gives each library a directory of its name."""
    ready = os.environ.get(VARIABLE)
    with tempfile.TemporaryDirectory() as scratch:
        packages = _from_debian(Path(scratch)) if not ready and shutil.which("apt-get") else []
        for pin in PINS.values():
            files = read(pin, ready) if ready else _download(pin, packages)
            Path(directory, pin.name).mkdir(parents=True, exist_ok=True)
            for name, content in files.items():
                Path(directory, pin.name, name).write_bytes(content)


if __name__ == "__main__":
    try:
        provide(sys.argv[1])
    except DownloadError as failure:
        sys.exit(f"error: {failure}")
