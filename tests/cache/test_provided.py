"""The toolchains that the rules download, and the identity of those that are installed."""

import hashlib
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from pathlib import Path

import pytest

from mochi.toolchains import pins, trees
from mochi.toolchains.installed import find
from mochi.toolchains.machine import Machine
from mochi.toolchains.recipes import RECIPES, recipe_for
from mochi.toolchains.releases import official_archives
from mochi.toolchains.tool import Tool
from tests.cache.machines import append, moved
from tests.maven_repository import Repository
from tests.plugin.harness import CHECKOUT

HERE = "linux_x86_64"
PACKAGE = "linux-64/rust-1.0-0.tar.bz2"
_ASSEMBLE = """
import json, sys
from pathlib import Path
from mochi.toolchains import assemble, pins
order = json.loads(sys.argv[1])
pins.DIRECTORY = Path(order.get("pins", pins.DIRECTORY))
assemble.main(order)
"""


def assemble(tree, environment=None, **order):
    """Returns what it complains of."""
    order = {"tree": tree, "platform": HERE, "environment": environment or {}, **order}
    [rattler] = re.findall("'(.*)'", os.environ["PANTS_PYTHONPATH"])
    done = subprocess.run(
        [os.environ["MOCHI_PANTS_PYTHON"], "-c", _ASSEMBLE, json.dumps(order, default=str)],
        env={**os.environ, "PYTHONPATH": f"{CHECKOUT}/pants-plugins:{rattler}"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert bool(done.returncode) == bool(done.stderr) and "Traceback" not in done.stderr
    return done.stderr


def package(program):
    entry = {"_path": "bin/rustc", "path_type": "hardlink", "size_in_bytes": len(program)}
    paths = [{**entry, "sha256": hashlib.sha256(program).hexdigest()}]
    index = {"name": "rust", "version": "1.0", "build": "0", "build_number": 0}
    files = {
        "info/index.json": json.dumps(index).encode(),
        "info/paths.json": json.dumps({"paths": paths, "paths_version": 1}).encode(),
        "bin/rustc": program,
    }
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:bz2") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(content), 0o755
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


@pytest.fixture
def mirror(tmp_path):
    """It wants a login. Its `provide` makes `tmp_path / "tree"` from its one package."""
    for directory in ("mirror", "pins"):
        (tmp_path / directory / "linux-64").mkdir(parents=True)
    (tmp_path / "mirror" / PACKAGE).write_bytes(pinned := package(b"pinned"))
    (tmp_path / "pins/linux-64/rust.txt").write_text(
        f"{hashlib.sha256(pinned).hexdigest()} {PACKAGE}"
    )
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login me password hunter2")
    with Repository(tmp_path / "mirror").served(login="me:hunter2") as server:

        def provide(channel=server.url, netrc="netrc"):
            variables = {"RATTLER_CACHE_DIR": tmp_path / "downloads", "NETRC": tmp_path / netrc}
            order = {"recipe": "rust", "channel": channel, "pins": tmp_path / "pins"}
            return assemble(tmp_path / "tree", variables, **order)

        server.provide = provide
        yield server


def test_a_mirror_is_asked_once_with_the_users_login(mirror, tmp_path):
    assert "401" in mirror.provide(netrc="absent") and not (tmp_path / "tree").exists()
    mirror.requests.clear()
    assert mirror.provide() == mirror.provide() == ""
    assert mirror.requests == [f"/{PACKAGE}"]
    assert trees.files_if_whole(tmp_path / "tree") == ["bin/rustc"]


def test_other_bytes_than_the_pinned_are_refused_and_no_login_is_shown(mirror, tmp_path):
    (tmp_path / "mirror" / PACKAGE).write_bytes(package(b"other"))
    error = mirror.provide(mirror.url.replace("//", "//me:hunter2@"), netrc="absent")
    assert "hash" in error.lower() and "hunter2" not in error
    assert not (tmp_path / "tree").exists()


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"broken")])
def test_a_damaged_toolchain_is_made_again_and_so_is_its_package(mirror, tmp_path, damage):
    mirror.provide()
    for path in (tmp_path / "tree/bin/rustc", *tmp_path.glob("downloads/pkgs/*/bin/rustc")):
        damage(path)
    assert not trees.files_if_whole(tmp_path / "tree")
    assert mirror.provide() == ""
    assert (tmp_path / "tree/bin/rustc").read_bytes() == b"pinned"


def test_a_zip_keeps_its_programs_and_links_and_another_file_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name, mode, content in (("bin/gcc", 0o100755, "program"), ("bin/cc", 0o120777, "gcc")):
            member = zipfile.ZipInfo(name)
            member.external_attr = mode << 16
            archive.writestr(member, content)
    assert assemble(tmp_path / "tree", archive=tmp_path / "a.zip") == ""
    cc = tmp_path / "tree/bin/cc"
    assert cc.is_symlink() and os.access(cc, os.X_OK) and cc.read_text() == "program"
    assert "not a tar or zip" in assemble(tmp_path / "other", archive=__file__)


def test_which_toolchains_are_pinned_where():
    pinned = {
        platform: {
            tool.value
            for tool in (Tool.PYTHON, Tool.JDK, Tool.RUST, Tool.CC, Tool.GRAALVM)
            if recipe_for(tool, platform, None) or official_archives(tool.value, platform)
        }
        for platform in pins.PLATFORMS
    }
    assert pinned == {
        "linux_x86_64": {"python", "jdk", "rust", "cc", "graalvm"},
        "linux_arm64": {"python", "jdk", "rust", "cc", "graalvm"},
        "macos_x86_64": {"python", "jdk", "rust"},
        "macos_arm64": {"python", "jdk", "rust", "graalvm"},
    }
    # A jar or a crate is the same bytes on every platform only if these are one version.
    jdk = recipe_for(Tool.JDK, HERE, None).version(HERE)
    assert {version for each in pinned for version in official_archives("jdk", each)} == {jdk}
    assert len({recipe_for(Tool.RUST, each, None).version(each) for each in pinned}) == 1
    assert official_archives("jdk", "macos_arm64", "https://m.test/gh/")[jdk]["url"] == (
        "https://m.test/gh/adoptium/temurin21-binaries/releases/download/jdk-21.0.10%2B7/"
        "OpenJDK21U-jdk_aarch64_mac_hotspot_21.0.10_7.tar.gz"
    )
    assert recipe_for(Tool.JDK, HERE, "25").version(HERE).startswith("25.")
    assert len({each.identity(HERE) for each in RECIPES}) == len(RECIPES)


def test_the_launcher_has_the_same_c_compiler_and_the_same_client():
    cc, rust = (pins.read(recipe_for(tool, HERE, None).pins(HERE)) for tool in (Tool.CC, Tool.RUST))
    assert set(cc) < set(rust)
    [client] = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert f"\n{client} " in (CHECKOUT / "3rdparty/pins/pypi/rattler.txt").read_text()


@pytest.mark.parametrize(
    ("tool", "program", "path", "parts"),
    [
        (Tool.JDK, "javac", "lib/jvm", ["lib/jvm/conf/security/java.security", "lib/libz.so.1"]),
        (Tool.RUST, "rustc", "", ["lib/rustlib/x86*/bin/gcc-ld/ld.lld"]),
        (Tool.CC, "cc", "bin/cc", ["x86*/sysroot/usr/include/stdint.h", "lib/libzstd.so.1"]),
        (Tool.PYTHON, None, "bin/python3", ["lib/python3.11/zipfile.py"]),
    ],
)
def test_any_part_of_an_installed_toolchain_is_in_its_identity(
    tmp_path, tool, program, path, parts
):
    prefix = sys.base_prefix
    if program:
        prefix = next(p for p in Path(shutil.which(program)).parents if (p / "conda-meta").exists())
    copy = moved(prefix, tmp_path / "copy")
    # Reading these for each identity would take most of the test's time.
    for large in [each for each in copy.rglob("*") if each.lstat().st_size > 30e6]:
        if large.suffix in (".rmeta", ".zip", "") and large.name not in ("cc1", "cargo"):
            large.unlink()

    def identity():
        return find(tool, Machine(tmp_path / "cache", os.environ), str(copy / path)).identity

    seen = [identity()]
    for part in parts:
        [file] = copy.glob(part)
        append(file.resolve(), b"\n")
        seen.append(identity())
    assert len(set(seen)) == len(seen)
