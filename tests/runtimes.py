"""Writes each runtime with its standard library, so that its own tools can check it.

python -m tests.runtimes DIRECTORY
"""

import shutil
import sys
from pathlib import Path

from transpiler.c.building.runtime import Runtime
from transpiler.driver.files import RUST_RUNTIME, write_tree
from transpiler.driver.standard_library import standard_files
from transpiler.jvm.packaging.runtime import runtime_sources, write_parser_sources
from transpiler.maven.parser_pins import PINS
from transpiler.php.packaging.runtime import whole_runtime
from transpiler.rust.emit.standard import generate_standard
from transpiler.rust.target import RUST


def write_rust_runtime(directory):
    """Gives its manifest."""
    shutil.copytree(RUST_RUNTIME, directory, ignore=shutil.ignore_patterns("target"))
    write_tree(f"{directory}/src", standard_files(RUST, generate_standard))
    return Path(directory, "Cargo.toml")


if __name__ == "__main__":
    write_tree(f"{sys.argv[1]}/jvm", runtime_sources())
    write_parser_sources(f"{sys.argv[1]}/jvm", PINS)
    write_rust_runtime(f"{sys.argv[1]}/rust")
    write_tree(f"{sys.argv[1]}/php", whole_runtime())
    runtime = Runtime()
    write_tree(f"{sys.argv[1]}/c", runtime.with_third_party(runtime.files))
