"""Writes all the Java files of a library."""

from __future__ import annotations

from transpiler.analysis.change import is_agent
from transpiler.ir import types as ty
from transpiler.ir.program import Function, Library
from transpiler.jvm.emit import tree
from transpiler.jvm.emit.layout import Layout, Part
from transpiler.jvm.emit.literals import java_string, new_string
from transpiler.jvm.emit.modules import has_own_class
from transpiler.jvm.emit.names import (
    INITIALIZE,
    Names,
    facade_name,
    implementation_class,
)
from transpiler.jvm.emit.output import JavaOptions, JavaOutput, LineMap
from transpiler.jvm.emit.scope import Scope
from transpiler.jvm.emit.statements import Statements
from transpiler.jvm.emit.types import Classes, Types, is_shared
from transpiler.jvm.emit.unit import Unit
from transpiler.source import is_standard

_FINAL_CLASS = "public final class"
_INITIALIZED = "initialized$"


class LibraryWriter:
    __slots__ = ("bridges", "classes", "layout", "library", "names", "options")

    def __init__(self, library: Library, options: JavaOptions) -> None:
        self.library = library
        self.options = options
        self.names = Names(options.base_package)
        self.classes = Classes(self.names, library)
        self.layout = Layout(library, self.names)
        # The classes through which its code calls Java.
        self.bridges: list[Unit] = []

    def write(self) -> JavaOutput:
        code = [self._code(part) for part in self.layout.parts]
        self._entry_points(code[0])
        output = JavaOutput(code[0].unit.qualified_name, self._stubs)
        units = [types.unit for types in code] + self.bridges
        if self.library.tests:
            units.append(self._tests())
            output.test_class = units[-1].qualified_name
        if surface := self.library.surface:
            from transpiler.jvm.emit.api.files import api_units, glue

            offered = api_units(self.layout, self.classes, surface)
            output.api = [unit.path for unit in offered]
            units += [*offered, glue(self.layout, self.classes, surface)] if offered else []
        if self.library.types or self.classes.structural:
            from transpiler.jvm.emit.declarations import declare_structural, declare_types

            units += declare_types(self.layout, self.classes)
            for type_, unit in declare_structural(self.classes).items():
                files = output.shared if is_shared(type_) else output.sources
                files[unit.path] = unit.print(frozenset())[0]
        for unit, text, lines in self._print(units, self.library.types):
            output.sources[unit.path] = text
            output.parsers |= unit.parsers
            if unit.mochi_file:
                output.line_maps[unit.path] = LineMap(unit.mochi_file, lines)
        return output

    def _print(
        self, units: list[Unit], own_types: list[ty.NamedType]
    ) -> list[tuple[Unit, str, list[int]]]:
        own = [self.classes.of(each) for each in own_types]
        own += (unit.qualified_name for unit in units)
        neighbours = frozenset(
            (*(n.rpartition(".")[2] for n in own), facade_name(self.library.name))
        )
        return [(unit, *unit.print(neighbours)) for unit in units]

    def _code(self, part: Part) -> Types:
        comment = f"The code of {part.file or self.library.name}."
        unit = Unit(part.class_name, _FINAL_CLASS, comment)
        unit.is_code = True
        # Without Mochi lines, a panic in the standard library is reported at its caller's.
        unit.mochi_file = "" if is_standard(part.file) else part.file
        types = Types(self.classes, unit)
        fields = [self.layout.place(variable)[1] for variable in part.globals]
        for name in ("args", *fields):
            unit.claim(name)
        for variable, name in zip(part.globals, fields, strict=True):
            modifiers = "public static" if variable.exported else "static"
            unit.members.append(tree.Field(modifiers, types.java(variable.type), name))
        if part.template and unit.mochi_file:
            arguments = [java_string(part.class_name), java_string(":".join(part.template))]
            unit.members.append(
                tree.Initializer([tree.Do(unit.call("Failures.classInstantiates", arguments))])
            )

        scope = Scope(self.names, unit, fields)
        lowering = Statements(self.layout, types, scope, line_offset=1 if part.template else 0)
        unit.members += [each for f in part.functions for each in lowering.methods(f)]
        if lowering.bridges:
            self.bridges.append(lowering.bridges.unit)
        return types

    def _entry_points(self, types: Types) -> None:
        unit = types.unit
        name = unit.declaration.name
        unit.members += [
            self._export(types, function, forward=True)
            for function in self._imported_functions()
            if not has_own_class(function) and self.layout.place(function)[0] != unit.qualified_name
        ]
        if not self.options.runnable:
            return
        launch = unit.call("Program.launch", [tree.New(name, []), tree.Atom("args")])
        unit.declaration.implements.append(unit.name_of("java.lang.Runnable"))
        unit.constant_fields.append(tree.Field("private static", "boolean", _INITIALIZED))
        unit.members += [
            tree.Method("public static", "void", INITIALIZE, [], self._initialize(unit)),
            tree.Method("public", "void", "run", [], [tree.Do(tree.Call(None, INITIALIZE, []))]),
            _main(unit, [tree.Do(launch)]),
        ]

    def _imported_functions(self) -> list[Function]:
        """Those that other libraries call."""
        surface = self.library.surface
        for_java = surface.instances() if surface else set()
        return [each for each in self.library.functions if each.exported and each not in for_java]

    def _initialize(self, unit: Unit) -> list[tree.Stmt]:
        """Not a static initialiser: HotSpot runs a class slowly until that has ended."""
        library = self.library
        calls = [unit.call("Host.shareWithJava", [])] if self.bridges else []
        if any(map(is_agent, ty.reachable(self.classes.boxed))):
            calls.append(unit.call("concurrent.Turn.alwaysAlone", []))
        for key, line in sorted(library.template_lines.items()):
            arguments = [java_string(f"{library.name}:{key}"), tree.Atom(str(line))]
            calls.append(unit.call("Failures.templateStartsAt", arguments))
        for imported in library.imports:
            owner = unit.name_of(implementation_class(imported, self.options.base_package))
            calls.append(tree.Call(tree.Atom(owner), INITIALIZE, []))
        calls += [self._call(unit, function, []) for function in library.top_level]
        flag = tree.Atom(_INITIALIZED)
        body = [tree.assign(flag, tree.TRUE), *map(tree.Do, calls)]
        return [tree.If(tree.Unary("!", flag), body, [])]

    def _call(self, unit: Unit, function: Function, arguments: list[tree.Expr]) -> tree.Call:
        owner, name = self.layout.place(function)
        target = None if owner == unit.qualified_name else tree.Atom(unit.name_of(owner))
        return tree.Call(target, name, arguments)

    def _export(self, types: Types, function: Function, forward: bool) -> tree.Member:
        """The method that other libraries call: a forwarder, or a stub."""
        scope = Scope(self.names, types.unit, [])
        names = [scope.fresh(variable.name) for variable in function.params]
        parameters = [
            f"{types.java(v.type)} {n}" for v, n in zip(function.params, names, strict=True)
        ]
        result, name = types.java(function.result), self.layout.place(function)[1]
        if not forward:
            return tree.Method("public static native", result, name, parameters, None)
        call = self._call(types.unit, function, [tree.Atom(name) for name in names])
        body: list[tree.Stmt] = (
            [tree.Do(call)] if function.result is ty.UNIT else tree.returning(call)
        )
        return tree.Method("public static", result, name, parameters, body)

    def _tests(self) -> Unit:
        library, main = self.library, self.layout.parts[0].class_name
        unit = Unit(f"{main}Tests", _FINAL_CLASS, f"Runs the tests of {library.name}.")
        runner, tests = unit.runtime("TestRun"), tree.Atom("tests")
        arguments = [java_string(library.tests[0].function.file), tree.New(unit.name_of(main), [])]
        body: list[tree.Stmt] = [tree.Local(runner, "tests", tree.New(runner, arguments))]
        for test in library.tests:
            function = test.function
            run = tree.Lambda([], [tree.Do(self._call(unit, function, []))])
            place = [java_string(function.file), tree.Atom(str(function.line))]
            body.append(
                tree.Do(tree.Call(tests, "add", [new_string(unit, test.title), *place, run]))
            )
        body.append(tree.Do(tree.Call(tests, "launch", [tree.Atom("args")])))
        unit.members.append(_main(unit, body))
        return unit

    def _stubs(self) -> dict[str, str]:
        from transpiler.jvm.emit.declarations import declare_structural, declare_stubs

        library, classes = self.library, Classes(self.names, self.library)
        unit = Unit(self.layout.parts[0].class_name, _FINAL_CLASS)
        types = Types(classes, unit)
        for variable in sorted(library.globals, key=lambda variable: variable.name):
            if variable.exported:
                name = self.layout.place(variable)[1]
                unit.members.append(tree.Field("public static", types.java(variable.type), name))
        exported = sorted(self._imported_functions(), key=lambda f: f.name)
        units = [unit]
        for function in exported:
            holder = types
            if has_own_class(function):
                holder = Types(classes, Unit(self.layout.place(function)[0], _FINAL_CLASS))
                units.append(holder.unit)
            holder.unit.members.append(self._export(holder, function, forward=False))
        unit.members.append(tree.Method("public static native", "void", INITIALIZE, [], None))
        units += declare_stubs(self.layout, classes)
        if library.surface:
            from transpiler.jvm.emit.api.files import api_stubs

            units += api_stubs(self.layout, classes, library.surface)
        visible = [each for each in library.types if each.exported]
        stubs = {unit.path: text for unit, text, _ in self._print(units, visible)}
        structural = declare_structural(classes).values()
        return stubs | {unit.path: unit.print(frozenset())[0] for unit in structural}


def _main(unit: Unit, body: list[tree.Stmt]) -> tree.Member:
    parameter = f"{unit.name_of('java.lang.String')}[] args"
    return tree.Method("public static", "void", "main", [parameter], body)
