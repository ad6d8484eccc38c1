"""Puts a toolchain on this machine's disk, from conda-forge's packages or from an archive.

The rules run `main` in a process of its own, on Pants' Python.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
import stat
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mochi.errors import MochiError
from mochi.toolchains import trees
from mochi.toolchains.conda_client import exit_after, install
from mochi.toolchains.recipes import RECIPES, Recipe
from mochi.toolchains.tool import Tool


def _published(prefix: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Each package's directory in rattler's cache, with each entry of its list of files."""
    for record in sorted(prefix.glob("conda-meta/*.json")):
        package = Path(json.loads(record.read_bytes())["extracted_package_dir"])
        for entry in json.loads((package / "info/paths.json").read_bytes())["paths"]:
            yield package, entry


def _copy_files(recipe: Recipe, prefix: Path, tree: Path) -> None:
    keep, drop = re.compile(recipe.keep), re.compile(recipe.drop)
    for package, entry in _published(prefix):
        name, kind = entry["_path"], entry["path_type"]
        if kind == "directory" or not keep.fullmatch(name) or drop.fullmatch(name):
            continue
        source, copy = package / name, tree / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.unlink(missing_ok=True)
        if source.is_symlink():
            copy.symlink_to(source.readlink())
        elif hashlib.sha256(data := source.read_bytes()).hexdigest() == entry["sha256"]:
            copy.write_bytes(data)
            copy.chmod(0o755 if source.stat().st_mode & stat.S_IXUSR else 0o644)
        else:
            raise MochiError(f"{source} is not as it was published.")


def _zip_standard_library(tree: Path) -> None:
    """A worker then lays out one file, and never finds bytecode stale for its source's time."""
    [library] = tree.glob("lib/python3.*")
    with zipfile.ZipFile(library.with_name(f"{library.name.replace('.', '')}.zip"), "w") as archive:
        for path in sorted(library.rglob("*.pyc")):
            module = path.parent.with_name(f"{path.name.partition('.')[0]}.pyc")
            archive.writestr(zipfile.ZipInfo(str(module.relative_to(library))), path.read_bytes())
    for path in library.iterdir():
        if path.name != "lib-dynload":
            shutil.rmtree(path)


def _make_gcc_ordinary(tree: Path) -> None:
    """Its programs get their usual names. zlib is static, so a native image runs without it."""
    [gcc] = tree.glob("bin/*-gcc")
    triple = gcc.name.removesuffix("-gcc")
    for program in list(tree.glob("bin/*")):
        program.with_name(program.name.removeprefix(f"{triple}-")).symlink_to(program.name)
    (tree / "bin/cc").symlink_to(gcc.name)
    system = tree / triple / "sysroot/usr"
    (tree / "lib/libz.a").rename(system / "lib64/libz.a")
    for header in list(tree.glob("include/*")):
        header.rename(system / "include" / header.name)


def _name_zig(tree: Path) -> None:
    [zig] = tree.glob("bin/*-zig")
    zig.rename(tree / "bin/zig")


_FINISH = {Tool.PYTHON: _zip_standard_library, Tool.CC: _make_gcc_ordinary, Tool.ZIG: _name_zig}


def from_packages(recipe: Recipe, platform: str, channel: str, tree: Path) -> None:
    def attempt(prefix: Path, cache: Path) -> None:
        install(channel, str(recipe.pins(platform)), str(prefix), str(cache))
        _copy_files(recipe, prefix, tree)

    cache = Path(os.environ["RATTLER_CACHE_DIR"])
    was_kept = cache.exists()
    try:
        attempt(tree.with_name("first"), cache)
    except Exception:
        if not was_kept:
            raise
        # The packages that were kept may be damaged, and other builds may be reading them.
        attempt(tree.with_name("second"), tree.with_name("downloads"))
    if finish := _FINISH.get(recipe.tool):
        finish(tree)
    for link in [path for path in tree.rglob("*") if not path.exists()]:
        link.unlink()


def from_archive(path: str, tree: Path) -> None:
    if tarfile.is_tarfile(path):
        with tarfile.open(path) as archive:
            # Its pinned SHA-256 vouches for the members.
            archive.extraction_filter = lambda member, _: member
            archive.extractall(tree)
    elif zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as zipped:
            for member in zipped.infolist():
                file, mode = Path(zipped.extract(member, tree)), member.external_attr >> 16
                if stat.S_ISLNK(mode):
                    file.unlink()
                    file.symlink_to(os.fsdecode(zipped.read(member)))
                elif mode & stat.S_IXUSR:
                    file.chmod(0o755)
    else:
        raise MochiError("It is not a tar or zip archive.")


def main(order: dict[str, Any]) -> None:
    def fill(tree: Path) -> None:
        if "archive" in order:
            from_archive(order["archive"], tree)
        else:
            [recipe] = (each for each in RECIPES if each.pin_file == order["recipe"])
            from_packages(recipe, order["platform"], order["channel"], tree)

    os.environ.update(order["environment"])
    exit_after(lambda: trees.make(Path(order["tree"]), fill))
