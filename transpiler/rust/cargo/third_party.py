"""The crates behind the runtime's features: fetched once, then checked against their SHA-256."""

from __future__ import annotations

import json
import os
import shutil
import tarfile
from collections.abc import Callable, Mapping
from functools import partial
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from transpiler.driver.errors import BuildError
from transpiler.driver.files import write_tree
from transpiler.rust.cargo.runtime_crate import NAME, Locked, RuntimeCrate
from transpiler.rust.cargo.toolchain import Rust, run_tool


def write_runtime_alone(runtime: RuntimeCrate, directory: str, with_sources: bool = True) -> None:
    version = runtime.package["version"]
    files = runtime.files(NAME, version) if with_sources else {"src/lib.rs": ""}
    # Its own workspace, whatever directory it is in.
    manifest = f"{runtime.manifest(NAME, version)}\n[workspace]\n"
    lockfile = runtime.lockfile(NAME, version)
    write_tree(directory, {**files, "Cargo.toml": manifest, "Cargo.lock": lockfile})


def exactly(runtime: RuntimeCrate) -> list[str]:
    """A repository's lockfile may have more edges than one program's crates need."""
    return [] if runtime.imported else ["--locked"]


def _home(environment: Mapping[str, str]) -> str:
    return environment.get("CARGO_HOME") or f"{environment.get('HOME', Path.home())}/.cargo"


def run_online(
    rust: Rust, arguments: list[str], directory: str, environment: Mapping[str, str], aim: str
) -> None:
    home = _home(environment)
    variables = {**environment, "CARGO_HOME": home, "RUSTC": rust.rustc}
    done = run_tool([rust.cargo, *arguments, "--quiet"], directory, variables)
    if done.returncode:
        raise BuildError(
            f"cargo could not {aim}. Check the network, "
            f"or the mirror in {home}/config.toml.\n{done.stderr}".rstrip()
        )


def fetch(rust: Rust, runtime: RuntimeCrate, output: str, environment: Mapping[str, str]) -> None:
    """Copies the `.crate` files to `output`. Cargo runs in the user's `environment`."""

    def download() -> None:
        with TemporaryDirectory() as scratch:
            write_runtime_alone(runtime, scratch, with_sources=False)
            aim = "download the crates that this program needs"
            run_online(rust, ["fetch", *exactly(runtime)], scratch, environment, aim)

    copy_downloads(runtime.third_party(), download, output, environment)


def copy_downloads(
    packages: list[Locked],
    download: Callable[[], None],
    output: str,
    environment: Mapping[str, str],
) -> None:
    """From Cargo's own cache. `download` is called only if that lacks one."""
    home = _home(environment)

    def downloaded(package: Locked) -> Path | None:
        copies = Path(home, "registry/cache").glob(f"*/{_file_name(package)}")
        return next((path for path in copies if _sha256(path) == package["checksum"]), None)

    if not all(map(downloaded, packages)):
        download()
    os.makedirs(output, exist_ok=True)
    for package in packages:
        path = downloaded(package)
        if path is None:
            raise BuildError(
                f"{home}/registry/cache has no {_file_name(package)} with the SHA-256 "
                f"{package['checksum']}. Delete any copy there, and build again."
            )
        shutil.copyfile(path, os.path.join(output, _file_name(package)))


def vendor(packages: list[Locked], crates: str, output: str) -> None:
    """Unpacks the files that `fetch` gave into a directory that Cargo takes for the registry."""
    os.makedirs(output)
    for package in packages:
        path = Path(crates, _file_name(package))
        if (found := _sha256(path)) != package["checksum"]:
            raise BuildError(
                f"{path.name} is not the crate that the runtime's Cargo.lock pins.\n"
                f"  locked: {package['checksum']}\n  found:  {found}\n"
                f"Delete {crates}, and build again."
            )
        with tarfile.open(path) as archive:
            archive.extraction_filter = partial(_inside, path.stem)
            archive.extractall(output)
        checksums = json.dumps({"files": {}, "package": found})
        Path(output, path.stem, ".cargo-checksum.json").write_text(checksums, encoding="utf-8")


def _inside(directory: str, member: tarfile.TarInfo, _: str) -> tarfile.TarInfo | None:
    """A crate has plain files in one directory, and cargo unpacks nothing else."""
    is_inside = os.path.normpath(member.name).startswith(f"{directory}/")
    return member if is_inside and member.isfile() else None


def _file_name(package: Locked) -> str:
    return f"{package['name']}-{package['version']}.crate"


def _sha256(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()
