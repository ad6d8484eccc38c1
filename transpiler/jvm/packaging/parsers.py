"""The jars of the parsers of JSON and YAML, which only a program that reads the format has.

Each is our reader in `runtime/jvm/parsers` and its library, which is moved to a package of ours so
that a program may have any other version of it too.
"""

from __future__ import annotations

import os
from collections.abc import Mapping

from transpiler.driver.cache import Cache, digest
from transpiler.driver.errors import BuildError
from transpiler.driver.files import JVM_RUNTIME, remove_tree, write_tree
from transpiler.jvm.toolchain.java_output import read_java
from transpiler.jvm.toolchain.javac.job import Job
from transpiler.jvm.toolchain.javac.session import Javac
from transpiler.maven.parser_pins import PINS, DownloadError, download, file_name

_HOME = os.path.dirname(JVM_RUNTIME)
# Each library's package, and the one that it becomes.
_MOVES = {
    "json": ("com/fasterxml/jackson/core", "dev/mochi/runtime/json/jackson"),
    "yaml": ("org/snakeyaml/engine", "dev/mochi/runtime/yaml/snakeyaml"),
}
_ORIGIN = """This is {coordinate}, under the Apache License 2.0 in LICENSE.
Its classes were changed only by moving them from {old} to {new}.
"""


def parser_sources(parser: str) -> dict[str, str]:
    sources = read_java(os.path.join(_HOME, "parsers", parser))
    return {f"dev/mochi/runtime/{parser}/{name}": text for name, text in sources.items()}


def write_library_jar(parser: str, cache: Cache, output: str) -> None:
    """Without our reader, and so without javac."""
    _write_jar(output, _library(parser, cache))


def write_parser_jar(parser: str, javac: Javac, runtime_jar: str, output: str) -> None:
    files = _library(parser, javac.cache)
    library = f"{output}.library"
    write_tree(library, files)
    job = Job(parser_sources(parser), class_path=[runtime_jar, library], debug_tables=False)
    _write_jar(output, files | javac.compile(job))
    remove_tree(library)


def cached_parser_jar(parser: str, javac: Javac, runtime_jar: str) -> str:
    name = f"mochi-{parser}.jar"
    home = javac.cache.entry(
        "jvm-parsers",
        digest(runtime_jar, PINS[parser], _MOVES[parser], _ORIGIN, parser_sources(parser)),
        lambda home: write_parser_jar(parser, javac, runtime_jar, f"{home}/{name}"),
        keep=50,
    )
    return f"{home}/{name}"


def _write_jar(output: str, files: Mapping[str, bytes]) -> None:
    from transpiler.jvm.jar.entries import BytesEntry
    from transpiler.jvm.jar.zip_writer import write_zip

    with open(output, "wb") as jar:
        write_zip(jar, ((name, BytesEntry("", files[name])) for name in sorted(files)))


def _published(parser: str, cache: Cache) -> dict[str, bytes]:
    """The PEX carries the library's jar. A checkout downloads it once."""
    from zipfile import ZipFile

    directory = os.path.join(_HOME, "lib")
    if not os.path.isdir(directory):
        try:
            key = digest(PINS[parser])
            directory = cache.entry("jvm-libraries", key, lambda home: download(parser, home))
        except DownloadError as error:
            raise BuildError(str(error)) from None
    with ZipFile(os.path.join(directory, file_name(parser))) as jar:
        return {name: jar.read(name) for name in jar.namelist()}


def _library(parser: str, cache: Cache) -> dict[str, bytes]:
    from transpiler.jvm.jar.class_texts import relocated
    from transpiler.jvm.jar.combine import LEGAL_NOTICE

    old, new = _MOVES[parser]
    coordinate = PINS[parser][0]
    legal = f"META-INF/licenses/mochi-{coordinate.split(':')[1]}/"
    files = {
        # snakeyaml-engine's jar has no copy of its licence, which is also Jackson's.
        f"{legal}LICENSE": _published("json", cache)["META-INF/LICENSE"],
        f"{legal}ORIGIN": _ORIGIN.format(coordinate=coordinate, old=old, new=new).encode(),
    }
    for name, data in _published(parser, cache).items():
        if name.startswith(old) and name.endswith(".class"):
            files[new + name.removeprefix(old)] = relocated(data, old, new)
        elif LEGAL_NOTICE.fullmatch(name):
            files[legal + os.path.basename(name)] = data
    return files
