"""Writes a Mochi call to every public member of some classes, and has javac compile the result.

    python -m tests.transpiler.java.every_member [--class-path JAR]... PACKAGE...

The arguments have the types that the member declares, so the checker should accept nearly all.
Whatever it accepts, javac must.
"""

import argparse
import random
from collections import Counter

from transpiler.compiler import LibrarySource, Options, check_library, compile_library
from transpiler.diagnostics import CompileError
from transpiler.driver.cache import Cache
from transpiler.driver.stack import on_deep_stack
from transpiler.ir.foreign import PRIMITIVES
from transpiler.java_api import signatures as sig
from transpiler.java_api.class_file import ABSTRACT, CONSTRUCTOR, FINAL
from transpiler.java_api.errors import ClassFileError
from transpiler.java_api.members import Members
from transpiler.jvm.emit import JavaOptions, generate
from transpiler.jvm.packaging.runtime import cached_runtime_jar
from transpiler.jvm.target import JVM
from transpiler.jvm.toolchain.java_classes import JavaClasses
from transpiler.jvm.toolchain.javac.job import JavacError, Job
from transpiler.jvm.toolchain.javac.session import Javac
from transpiler.jvm.toolchain.jdk import find_jdk
from transpiler.source import SourceFile


class Calls:
    """One function a line, so that a refusal names the line to leave out."""

    def __init__(self, paths, seed=0):
        self.paths = list(paths)
        self.classes = JavaClasses(self.paths)
        self.path = self.classes()
        self.members = Members(self.path)
        self.random = random.Random(seed)
        self.aliases = {}
        self.lines = []

    def add_class(self, name):
        java_class = self.path.find(name)
        if java_class is None or self.path.obstacle(java_class):
            return
        names = {*self.members.names(java_class, True), *self.members.names(java_class, False)}
        if not java_class.flags & ABSTRACT and not java_class.is_inner:
            names.add(CONSTRUCTOR)
        for member in sorted(names):
            for method in self.members.methods(java_class, member):
                if method.owner.name != sig.OBJECT.name:
                    self._call(method)
            if field := self.members.field(java_class, member):
                self._field(field)

    def _alias(self, name):
        return self.aliases.setdefault(name, f"C{len(self.aliases)}")

    def _type(self, erased):
        if isinstance(erased, sig.Primitive):
            return PRIMITIVES[erased.keyword].key
        if isinstance(erased, sig.Array):
            return f"list<{self._type(erased.element)}>"
        found = self.path.find(erased.name)
        return self._alias(erased.name) if found and not self.path.obstacle(found) else "any"

    def _argument(self, name, erased):
        found = isinstance(erased, sig.ClassType) and self.path.find(erased.name)
        function = found and self.members.function(found)
        if not function or self.random.random() < 0.5:
            return name
        params = ", ".join(f"p{position}" for position in range(len(function.params)))
        return f"fun({params}) {'{}' if function.result == sig.VOID else '=> anything'}"

    def _add(self, member, erased_params, statement):
        own = self._alias(member.seen_from.name)
        params = [f"a{at}: {self._type(param)}" for at, param in enumerate(erased_params)]
        params = ", ".join([f"own: {own}", "anything: any", *params])
        target = own if member.is_static or member.name == CONSTRUCTOR else "own"
        body = statement.replace("TARGET", target)
        place = f"{member.seen_from.name}: {member}"
        self.lines.append(f"fun f{len(self.lines)}({params}) {{ {body} }} // {place}")

    def _call(self, method):
        arguments = [self._argument(f"a{at}", each) for at, each in enumerate(method.erased_params)]
        if method.is_variadic and self.random.random() < 0.5:
            arguments[-1] = f"{arguments[-1]}[0], {arguments[-1]}[1]"
        callee = "TARGET" if method.name == CONSTRUCTOR else f"TARGET.{method.name}"
        self._add(method, method.erased_params, f"print({callee}({', '.join(arguments)}))")

    def _field(self, field):
        store = "" if field.flags & FINAL else f"; TARGET.{field.name} = a0"
        self._add(
            field, [sig.erase(field.result, field.bounds)], f"print(TARGET.{field.name}){store}"
        )

    def compile(self, javac):
        """Gives the checker's refusals, by line. Raises `JavacError` if javac has any."""
        imports = [f'import "java/{name}" as {alias}' for name, alias in self.aliases.items()]
        lines, refusals = [*imports, *self.lines], {}
        options = Options(JVM, java_classes=self.classes, optimise=False)

        def source():
            kept = ("" if line in refusals else line for line in lines)
            return LibrarySource("calls", [SourceFile("calls.mochi", "\n".join(kept))], {})

        try:
            on_deep_stack(lambda: check_library(source(), {}, options))
        except CompileError as error:
            refusals = {lines[d.source.line(d.start) - 1]: d.message for d in error.diagnostics}
        library = on_deep_stack(lambda: compile_library(source(), {}, options).library)
        java = on_deep_stack(lambda: generate(library, JavaOptions()))
        sources = java.sources | java.shared
        javac.compile(Job(sources, class_path=[cached_runtime_jar(javac), *self.paths]))
        return refusals


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--class-path", action="append", default=[])
    parser.add_argument("packages", nargs="+")
    options = parser.parse_args()
    totals = Counter()
    with Javac(find_jdk(), Cache()) as javac:
        for package in options.packages:
            calls, package = Calls(options.class_path), package.replace(".", "/")
            for name in calls.path.classes_in(package):
                try:
                    calls.add_class(f"{package}/{name}")
                except ClassFileError as error:
                    print(f"{package}/{name}: {error}")
            try:
                refusals = calls.compile(javac)
            except JavacError as error:
                print(error)
                totals["packages that javac refused"] += 1
                continue
            for line, message in refusals.items():
                print(f"{line.rpartition('// ')[2]}: {message}")
            totals.update(calls=len(calls.lines), refused=len(refusals))
    print(dict(totals))
    return bool(totals["packages that javac refused"])


if __name__ == "__main__":
    raise SystemExit(main())
