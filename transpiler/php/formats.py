"""What `mochic` builds through PHP."""

from __future__ import annotations

import os
from functools import partial

from transpiler.driver.cache import KEPT_PROGRAMS, Cache, digest
from transpiler.driver.errors import BuildError
from transpiler.driver.files import Staged, write_tree
from transpiler.driver.request import BuildRequest
from transpiler.php.packaging import phar as archives
from transpiler.php.packaging.composer import Package, packages
from transpiler.php.packaging.program import MAIN, directory_of
from transpiler.php.packaging.servers import bundle
from transpiler.php.packaging.sources import Sources, program_sources
from transpiler.php.toolchain import find_php, run_command


def _sources(request: BuildRequest, form: str = "main") -> Sources:
    if request.library and form != "library":
        raise BuildError("a library for PHP is built with `--target php-composer`.")
    sources = program_sources(request, form)
    assert sources is not None
    return sources


def source(request: BuildRequest, output: str) -> None:
    write_tree(output, directory_of(_sources(request)))


def phar(request: BuildRequest, output: str) -> None:
    archives.write(output, archives.hashed(directory_of(_sources(request))))


def signed_phar(format: str, request: BuildRequest, output: str) -> None:
    """PHP looks for the public key beside the Phar."""
    if format != "php-phar":
        raise BuildError("`--signing-key` is only for `--target php-phar`.")
    unsigned = archives.hashed(directory_of(_sources(request)))
    signed, public_key = archives.signed(unsigned, request.packaging.signing_key or "")
    with Staged(output) as archive, Staged(f"{output}.pubkey") as key:
        archives.write(archive, signed)
        write_tree(os.path.dirname(key), {os.path.basename(key): public_key})


def composer(request: BuildRequest, output: str) -> None:
    given = request.packaging
    if given.package is None:
        raise BuildError("a Composer package needs a name, such as `--package acme/geo`.")
    package = Package(given.package, given.version, given.namespace)
    write_tree(output, packages(package, _sources(request, "library")))


def _bundle(server: str, request: BuildRequest, output: str) -> None:
    write_tree(output, bundle(server, _sources(request)))


frankenphp = partial(_bundle, "frankenphp")
roadrunner = partial(_bundle, "roadrunner")


def command(request: BuildRequest, tests: bool) -> list[str] | None:
    """What runs the program, or its tests if it has any. Its files stay in the cache."""
    sources = program_sources(request, "test" if tests else "main")
    if sources is None:
        return None
    find_php()
    files = directory_of(sources, tests)
    home = Cache().entry(
        "php-programs", digest(files), lambda it: write_tree(it, files), KEPT_PROGRAMS
    )
    return run_command(f"{home}/{MAIN}")
