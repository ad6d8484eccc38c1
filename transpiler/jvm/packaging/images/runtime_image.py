"""A Java runtime with only the modules that one jar needs."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from tempfile import TemporaryDirectory, gettempdir

from transpiler.driver.files import list_tree
from transpiler.jvm.packaging.images.modules import needed_modules
from transpiler.jvm.packaging.images.tools import QUICK_START, run_tool
from transpiler.jvm.toolchain.jdk import Jdk

# The archive depends on the heap and collector of the JVM that dumps it, which would otherwise
# choose both by the size of the machine.
_DUMP = ("-Xshare:dump", "-XX:+UseG1GC", "-Xms128m", "-Xmx128m")
_COLLECTOR = re.compile(r"-XX:\+Use\w+GC")


@dataclass(frozen=True)
class Application:
    jar: str
    # Of the command that starts it.
    name: str
    jvm_options: Sequence[str] = ()
    # Beside those that `needed_modules` finds.
    extra_modules: Sequence[str] = ()


def link_runtime(jdk: Jdk, application: Application, output: str) -> None:
    if os.path.realpath(output).isascii():
        _link_in_place(jdk, application, output)
        return
    # A JVM whose own path is not ASCII dumps a different archive.
    with TemporaryDirectory(dir=None if gettempdir().isascii() else "/tmp") as scratch:
        _link_in_place(jdk, application, f"{scratch}/runtime")
        shutil.move(f"{scratch}/runtime", output)


def _link_in_place(jdk: Jdk, application: Application, output: str) -> None:
    modules = needed_modules(
        jdk, application.jar, application.jvm_options, application.extra_modules
    )
    run_tool(
        [
            *(jdk.tool("jlink"), *QUICK_START, "--output", output),
            *("--add-modules", ",".join(modules)),
            *("--strip-java-debug-attributes", "--no-header-files", "--no-man-pages"),
        ],
        "Some systems have a JDK's modules in a separate package, with `jmods` in its name.",
    )
    java = os.path.join(output, "bin", "java")
    # Other options may name an agent, a file or a heap that only the user's machine has.
    if collectors := [each for each in application.jvm_options if _COLLECTOR.fullmatch(each)]:
        run_tool([java, *collectors, "-version"], "Choose one collector, which this JDK has.")
    # ZGC reads an archive of its own. `jlink --generate-cds-archive` would write both kinds.
    wide_pointers = ["-XX:-UseCompressedOops"] if "-XX:+UseZGC" in application.jvm_options else []
    run_tool([java, *_DUMP, *wide_pointers])
    _make_plain(output)


def _make_plain(image: str) -> None:
    """Leaves no link and no read-only file, which caches and `rm` treat in different ways."""
    for path in (os.path.join(image, name) for name in list_tree(image)):
        if os.path.islink(path):
            target = os.path.realpath(path)
            os.unlink(path)
            shutil.copy(target, path)
        os.chmod(path, 0o755 if os.stat(path).st_mode & 0o100 else 0o644)
