"""The classes of Java 21, from the same places in which javac finds them."""

from __future__ import annotations

import marshal
import os
from collections.abc import Iterable
from functools import cached_property
from io import BufferedReader

from transpiler.driver.cache import Cache, digest
from transpiler.driver.errors import BuildError
from transpiler.driver.files import read_bytes, write_tree
from transpiler.java_api import RELEASE
from transpiler.java_api.class_file import exported_packages
from transpiler.java_api.class_path import ClassSource
from transpiler.java_api.errors import ClassFileError
from transpiler.java_api.names import inner_packages
from transpiler.jvm.toolchain.jdk import Jdk

TYPE_CHECKING = False
if TYPE_CHECKING:
    import subprocess
    from zipfile import ZipFile

# How `ct.sym` names a release: 8, 9, A, B and so on.
_RELEASE_LETTER = chr(ord("A") + RELEASE - 10)
# javac resolves such a module only when it is asked to.
_INCUBATOR = "jdk.incubator."
_TOOL = os.path.join(os.path.dirname(__file__), "JdkPackages.java")


def jdk_classes(jdk: Jdk, cache: Cache) -> ClassSource:
    if jdk.feature == RELEASE:
        return _OwnRelease(jdk, cache)
    return _EarlierRelease(jdk)


class _Release:
    origin = "the JDK"

    def __init__(self, jdk: Jdk) -> None:
        self._jdk = jdk

    def source_of(self, name: str) -> str | None:
        entry = self._sources and self._sources[1].get(f"{name.partition('$')[0]}.java")
        return self._sources[0].read(entry).decode() if self._sources and entry else None

    @cached_property
    def _sources(self) -> tuple[ZipFile, dict[str, str]] | None:
        """`src.zip` holds `MODULE/CLASS.java`. Not every JDK has it."""
        from zipfile import ZipFile, is_zipfile

        if not is_zipfile(path := os.path.join(self._jdk.home, "lib", "src.zip")):
            return None
        archive = ZipFile(path)
        return archive, {entry.partition("/")[2]: entry for entry in archive.namelist()}


class _EarlierRelease(_Release):
    """`ct.sym` is a zip of `RELEASES/MODULE/CLASS.sig`, which are class files without code."""

    def __init__(self, jdk: Jdk) -> None:
        from zipfile import ZipFile

        super().__init__(jdk)
        self._archive = ZipFile(os.path.join(jdk.home, "lib", "ct.sym"))
        self._entries: dict[tuple[str, str], str] = {}
        # By package, the module of each class.
        self._packages: dict[str, dict[str, str]] = {}
        self._exported: dict[str, set[str]] = {}
        for entry in self._archive.namelist():
            if entry.endswith(".sig") and _RELEASE_LETTER in entry.partition("/")[0]:
                _, module, name = entry.removesuffix(".sig").split("/", 2)
                package, _, simple = name.rpartition("/")
                self._entries[module, name] = entry
                if package:
                    self._packages.setdefault(package, {})[simple] = module

    def read(self, name: str) -> bytes | None:
        package, _, simple = name.rpartition("/")
        return self._read(self._packages.get(package, {}).get(simple, ""), name)

    def exports(self, package: str) -> bool:
        modules = {
            m for m in self._packages.get(package, {}).values() if not m.startswith(_INCUBATOR)
        }
        for module in modules - self._exported.keys():
            declaration = self._read(module, "module-info")
            self._exported[module] = exported_packages(declaration) if declaration else set()
        return any(package in self._exported[module] for module in modules)

    def classes_in(self, package: str) -> Iterable[str]:
        return self._packages.get(package, {})

    def packages_in(self, package: str) -> Iterable[str]:
        return inner_packages(package, filter(self.exports, self._packages))

    def _read(self, module: str, name: str) -> bytes | None:
        entry = self._entries.get((module, name))
        return self._archive.read(entry) if entry else None


class _OwnRelease(_Release):
    """`ct.sym` lacks these, so the JDK is asked for each package, once on a machine."""

    def __init__(self, jdk: Jdk, cache: Cache) -> None:
        super().__init__(jdk)
        self._cache = cache
        self._key = digest(jdk.identity(), read_bytes(_TOOL))
        self._tool: subprocess.Popen[bytes] | None = None
        self._answers: dict[str, dict[str, bytes]] = {}
        self._modules = self._answer("")

    def read(self, name: str) -> bytes | None:
        package, _, simple = name.rpartition("/")
        return self.classes_in(package).get(simple)

    def exports(self, package: str) -> bool:
        module = self._modules.get(package, b"").decode()
        return module.startswith("+") and not module.startswith(_INCUBATOR, 1)

    def classes_in(self, package: str) -> dict[str, bytes]:
        module = self._modules.get(package)
        return self._answer(f"{module[1:].decode()}/{package}") if module else {}

    def packages_in(self, package: str) -> Iterable[str]:
        return inner_packages(package, filter(self.exports, self._modules))

    def _answer(self, question: str) -> dict[str, bytes]:
        def keep(home: str) -> None:
            write_tree(home, {"answer": marshal.dumps(self._ask(question))})

        if question not in self._answers:
            try:
                home = self._cache.entry("jdk-packages", digest(self._key, question), keep)
                self._answers[question] = marshal.loads(read_bytes(f"{home}/answer"))
            except (BuildError, OSError):
                # Checking writes nothing else, so it also works where no cache can be kept.
                self._answers[question] = self._ask(question)
        return self._answers[question]

    def _ask(self, question: str) -> dict[str, bytes]:
        from transpiler.jvm.toolchain.javac.job import read_classes

        tool = self._tool = self._tool or self._start()
        assert tool.stdin is not None and isinstance(tool.stdout, BufferedReader)
        try:
            os.write(tool.stdin.fileno(), f"{question}\n".encode())
            return read_classes(tool.stdout)
        except (EOFError, BrokenPipeError):
            message = f"{self._jdk.tool('java')} stopped before it had listed its classes"
            raise ClassFileError(message, "install the JDK again") from None

    def _start(self) -> subprocess.Popen[bytes]:
        import subprocess
        import weakref

        from transpiler.jvm.toolchain.javac.session import ENVIRONMENT, JVM_OPTIONS

        command, pipe = [self._jdk.tool("java"), *JVM_OPTIONS, _TOOL], subprocess.PIPE
        tool = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=ENVIRONMENT)
        # It ends with its input.
        weakref.finalize(self, tool.communicate)
        return tool
