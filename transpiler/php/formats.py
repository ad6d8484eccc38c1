"""What `mochic` builds through PHP."""

from __future__ import annotations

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


def write(form: str, output: str, program: Sources, package: Package | None, tests: bool) -> None:
    """`form` is a format without its `php-`. Only Composer's has a `package`."""
    if package:
        write_tree(output, packages(package, program))
    elif form == "phar":
        archives.write(output, archives.hashed(directory_of(program, tests)))
    else:
        write_tree(output, directory_of(program) if form == "source" else bundle(form, program))


def _build(form: str, request: BuildRequest, output: str) -> None:
    given, package = request.packaging, None
    if form == "composer":
        if given.package is None:
            raise BuildError("a Composer package needs a name, such as `--package acme/geo`.")
        package = Package(given.package, given.version, given.namespace)
    elif request.library:
        raise BuildError("a library for PHP is built with `--target php-composer`.")
    program = program_sources(request, "library" if package else "main")
    assert program is not None
    write(form, output, program, package, tests=False)


source, phar, composer, frankenphp, roadrunner = (
    partial(_build, form) for form in ("source", "phar", "composer", "frankenphp", "roadrunner")
)


def signed_phar(format: str, request: BuildRequest, output: str) -> None:
    """PHP looks for the public key beside the Phar."""
    if format != "php-phar":
        raise BuildError("`--signing-key` is only for `--target php-phar`.")
    with Staged(output) as archive, Staged(f"{output}.pubkey") as key:
        phar(request, archive)
        archives.sign(archive, request.packaging.signing_key or "", archive, key)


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
