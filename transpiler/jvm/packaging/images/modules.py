"""Chooses the JDK modules with which a jar does all that it does on the whole JDK."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from zipfile import ZipFile

from transpiler.driver.errors import BuildError
from transpiler.jvm.packaging.images.tools import QUICK_START, run_tool
from transpiler.jvm.toolchain.jdk import Jdk

# A jar has this class of the runtime only if its program calls Java.
_CALLS_JAVA = "dev/mochi/runtime/interop/JavaCalls.class"
# Java code arrives at these without naming them, as a service or through a name that is data:
# a locale, a charset, a cipher, a `jar:` or `dns:` address, an MBean. Nothing in a jar says which
# it will want, and a missing one is often no error, only another answer. With what they require,
# they are the whole JDK but for its development tools and the desktop.
_FOUND_AT_RUN_TIME = {
    *("java.instrument", "java.management.rmi", "java.net.http", "java.prefs", "java.scripting"),
    *("java.smartcardio", "java.sql.rowset", "java.xml.crypto", "jdk.charsets", "jdk.dynalink"),
    *("jdk.crypto.cryptoki", "jdk.crypto.ec", "jdk.httpserver", "jdk.internal.le"),
    *("jdk.jdwp.agent", "jdk.localedata", "jdk.management.agent", "jdk.management.jfr"),
    *("jdk.naming.dns", "jdk.naming.rmi", "jdk.net", "jdk.nio.mapmode", "jdk.random", "jdk.sctp"),
    *("jdk.security.auth", "jdk.security.jgss", "jdk.unsupported", "jdk.xml.dom", "jdk.zipfs"),
}
# What else a class of the JDK looks for, once it is used.
_BEHIND_CLASSES = {
    "java.net.http.HttpClient": ("jdk.charsets", "jdk.crypto.ec"),
    "javax.tools.JavaCompiler": ("jdk.compiler",),
    "javax.tools.DocumentationTool": ("jdk.javadoc",),
    "java.util.spi.ToolProvider": ("jdk.compiler", "jdk.jartool", "jdk.javadoc", "jdk.jdeps"),
}
# Without its module, the JVM does not start with such an option, or ignores it.
_BEHIND_OPTIONS = {
    "-javaagent:": "java.instrument",
    "-agentlib:jdwp": "jdk.jdwp.agent",
    "-Xrunjdwp": "jdk.jdwp.agent",
    "-XX:StartFlightRecording": "jdk.jfr",
    "-XX:FlightRecorderOptions": "jdk.jfr",
    "-XX:+EnableJVMCI": "jdk.internal.vm.ci",
    "-Dcom.sun.management": "jdk.management.agent",
    "-splash:": "java.desktop",
}
# A class path does not see an incubator unless it is asked for, and a JDK without `jmods` refuses
# to link its own linker.
_ONLY_ON_REQUEST = ("jdk.incubator.", "jdk.jlink", "jdk.jpackage")
# A class, as a constant pool, a string for `Class.forName` or a configuration file spells it.
_CLASS_NAME = re.compile(rb"(?:com|javax?|jdk|netscape|org|sun)(?:[./][a-z]\w*)+[./][A-Z]\w*")
_LARGEST_CONFIGURATION = 1 << 20


def needed_modules(
    jdk: Jdk, jar: str, jvm_options: Sequence[str], extra: Sequence[str]
) -> list[str]:
    """jlink adds what these require."""
    owners, available = _contents(jdk)
    if unknown := sorted(set(extra) - available):
        raise BuildError(
            f"JDK {jdk.version} has no module {' or '.join(unknown)}. Take `extra_modules` "
            "(mochic: --extra-modules) from what `java --list-modules` prints."
        )
    with ZipFile(jar) as archive:
        modules = set(_FOUND_AT_RUN_TIME) if _CALLS_JAVA in archive.namelist() else set()
        for name in _class_names(archive):
            owner = owners.get(name.rpartition(".")[0], "java.base")
            if not owner.startswith(_ONLY_ON_REQUEST):
                modules.update((owner, *_BEHIND_CLASSES.get(name, ())))
    modules.update(_of_options(jvm_options))
    return sorted({"java.base", *extra} | (modules & available))


def _contents(jdk: Jdk) -> tuple[dict[str, str], set[str]]:
    """The module of each package, and all the modules."""
    image = os.path.join(jdk.home, "lib", "modules")
    _, *parts = run_tool([jdk.tool("jimage"), *QUICK_START, "list", image]).split("\nModule: ")
    owners, available = {}, set()
    for module, *files in map(str.split, parts):
        available.add(module)
        for file in files:
            if file.endswith(".class"):
                owners[file.rpartition("/")[0].replace("/", ".")] = module
    return owners, available


def _class_names(archive: ZipFile) -> set[str]:
    found: set[bytes] = set()
    for entry in archive.infolist():
        if entry.filename.endswith(".class") or entry.file_size <= _LARGEST_CONFIGURATION:
            found.update(_CLASS_NAME.findall(archive.read(entry)))
    return {name.decode().replace("/", ".") for name in found}


def _of_options(options: Sequence[str]) -> Iterator[str]:
    for option in options:
        yield from (module for start, module in _BEHIND_OPTIONS.items() if option.startswith(start))
        # `--add-modules`, `--add-opens` and their kin, whose value may be a word of its own.
        yield from re.findall(r"[\w.]+", option)
