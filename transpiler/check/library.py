"""Checks a whole library."""

from __future__ import annotations

import re

from transpiler.check import dispatch
from transpiler.check.interface import Interface
from transpiler.check.linking import startup, strays
from transpiler.check.linking.exports import Exports
from transpiler.check.linking.imports import Importer
from transpiler.check.linking.resources import with_resources
from transpiler.check.model.context import Attempt, Body, Hints, Probe, Refusal, Unit, refusal
from transpiler.check.model.host import ForeignSymbol
from transpiler.check.model.symbols import (
    Broken,
    FunSymbol,
    Instance,
    Local,
    Origin,
    Scope,
    TypeDecl,
    TypeSymbol,
)
from transpiler.check.scoping import functions
from transpiler.check.statements import declarations
from transpiler.diagnostics import CompileError, Diagnostic
from transpiler.inputs import LibrarySource, Options
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.program import Function, Library, Test
from transpiler.ir.walk import walk
from transpiler.source import is_rule
from transpiler.syntax import tree
from transpiler.syntax.parser import parse_leniently
from transpiler.syntax.partial import Partial

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from transpiler.check.model.findings import Findings, Word

dispatch.install()

_FUNCTIONS = (tree.FunDecl, tree.ExternFun, tree.ExternJavaFun)


class CheckedLibrary:
    """`dropped` has the instances that were checked only for their errors."""

    def __init__(self, exports: Exports, files: list[tree.File], dropped: list[Function]) -> None:
        self.library = exports.unit.library
        self.interface = exports.interface
        self._exports, self._files, self._dropped = exports, files, dropped

    def describe_surface(self) -> None:
        if any(self._exports.exported.values()) and not any(map(is_rule, self.library.files)):
            from transpiler.check.linking.surface import Describer

            self.library.surface = Describer(self._exports, self._dropped).describe(self._files)


class Analysis:
    """All that could be learned of a library, whatever its errors."""

    def __init__(self, unit: Unit, errors: list[Diagnostic], interface: Interface) -> None:
        assert unit.findings
        self.findings = unit.findings
        self.probe = unit.probe
        self.errors = errors
        self.interface = interface


def check(
    source: LibrarySource, interfaces: dict[str, Interface], options: Options
) -> CheckedLibrary:
    """Raises `CompileError` with every error found."""
    parsed = [parse_leniently(file) for file in source.files]
    return _settled(source, parsed, interfaces, options, lambda _: None).finish()


def analyse(
    source: LibrarySource,
    parsed: list[Partial],
    interfaces: dict[str, Interface],
    options: Options,
    probed: Word | None = None,
) -> Analysis:
    """`parsed` has the library's files. The result keeps the state of the check at `probed`."""
    from transpiler.check.model.findings import Findings

    def new_findings(unit: Unit) -> Findings:
        return Findings(source.name, unit.type_symbols, probed)

    checker = _settled(source, parsed, interfaces, options, new_findings)
    try:
        errors, interface = [], checker.finish().interface()
    except CompileError as error:
        errors, interface = error.diagnostics, checker.exports_despite_errors().interface()
    return Analysis(checker.unit, errors, interface)


def _settled(
    source: LibrarySource,
    parsed: list[Partial],
    interfaces: dict[str, Interface],
    options: Options,
    new_findings: Callable[[Unit], Findings | None],
) -> _Checker:
    """The attempt in which no use widened a variable of the top level."""
    unread: list[Diagnostic] = []
    files = startup.in_running_order(with_resources([it.file for it in parsed], source, unread))
    hints = Hints()
    while True:
        hints.begin()
        checker = _Checker(source, files, interfaces, options, hints)
        checker.allow_for(parsed)
        checker.unit.errors += unread
        checker.unit.findings = new_findings(checker.unit)
        checker.run()
        if not hints.changed:
            hints.settle()
        if not hints.changed:
            return checker


class _Checker:
    """From the outside in, the scopes hold: the prelude, the library's functions and types, its
    top-level variables, and one file's imports."""

    def __init__(
        self,
        source: LibrarySource,
        files: list[tree.File],
        interfaces: dict[str, Interface],
        options: Options,
        hints: Hints,
    ) -> None:
        library = Library(source.name, [file.source.path for file in files], [])
        library.inner_names = list(source.inner_names)
        library.package = next((file.package.name for file in files if file.package), "")
        self.unit = Unit(library, options, hints)
        self.attempt = Attempt(hints)
        prelude = declarations.prelude()
        self.unit.named_types |= {(declarations.PRELUDE, n): s for n, s in prelude.types.items()}
        self.declared = Scope(prelude)
        self.variables = Scope(self.declared)
        self.importer = Importer(self.unit, source, interfaces, prelude)
        self.files = [
            (file, Origin(source.name, file.source, options.strict_int), Scope(self.variables))
            for file in files
        ]
        self._parsed: list[Partial] = []
        self._slip = strays.find_slip(files[0], source.meant_package) if len(files) == 1 else None
        self.unit.strayed_names = [] if self._slip else None

    def allow_for(self, parsed: list[Partial]) -> None:
        self._parsed = [each for each in parsed if each.errors]
        self.unit.lost_names |= {name for each in self._parsed for name in each.lost_names}

    def _errors(self) -> list[Diagnostic]:
        """A statement that has lost a part to a syntax error is likely to have others for it."""
        damaged = [(each.file.source, node) for each in self._parsed for node in each.damaged]
        first = [error for each in self._parsed for error in each.errors]
        if self._slip and self.unit.strayed_names:
            first.append(strays.with_its_cost(self._slip, self.unit.strayed_names))
        return first + [
            error
            for error in self.unit.errors + self.attempt.errors
            if not any(error.source is s and n.start <= error.start <= n.end for s, n in damaged)
        ]

    def run(self) -> None:
        unit = self.unit
        for file, origin, scope in self.files:
            self.importer.bind(file, origin, scope)
            for node in file.statements:
                self._name(node, origin, scope)
        self._give_symbols()
        roots = self._signatures()
        for symbol in self.declared.types.values():
            roots += declarations.complete_type(unit, symbol)
        for file, origin, scope in self.files:
            self._top_level(file, origin, scope)
        if unit.hints.changed:
            return
        roots += [instance for _, instance in unit.tests]
        functions.enqueue(unit, roots + self.attempt.uses)
        functions.check_queued(unit)

    def _name(self, node: tree.Stmt, origin: Origin, scope: Scope) -> None:
        unit, declared = self.unit, self.declared
        if isinstance(node, tree.Let | tree.SupervisorDecl):
            unit.awaited.add(node.name)
        elif isinstance(node, TypeDecl):
            if node.name in declared.types:
                unit.report(refusal(origin, node, f"the type `{node.name}` is declared twice"))
            else:
                declarations.name_type(declared, TypeSymbol(node.name, node, scope, origin))
        elif isinstance(node, tree.FunDecl):
            if isinstance(declared.values.get(node.name), FunSymbol):
                message = f"the function `{node.name}` is declared twice"
                unit.report(refusal(origin, node, message, "give one of them another name"))
            else:
                declared.values[node.name] = FunSymbol(node.name, node, scope, origin)

    def _give_symbols(self) -> None:
        """Exported types go first, since other languages see their symbols."""
        declared = self.declared.types.values()
        types = [each for each in declared if not isinstance(each.declaration, tree.AliasDecl)]
        types.sort(key=lambda each: not (each.declaration and each.declaration.exported))
        self.unit.symbols.avoid(self._java_roots())
        symbols = self.unit.symbols.claim_all([each.name for each in types])
        for each, symbol in zip(types, symbols, strict=True):
            each.symbol = symbol

    def _java_roots(self) -> set[str]:
        """A class would hide a package of its name, and those inside that."""
        roots = set()
        for file, _, scope in self.files:
            for symbol in scope.values.values():
                if isinstance(symbol, ForeignSymbol):
                    roots.add(symbol.root)
            for node in file.statements:
                if isinstance(node, tree.ExternJavaFun):
                    roots.add(node.target.name.partition(".")[0])
        return roots

    def _signatures(self) -> list[Instance | Local]:
        unit, values = self.unit, self.declared.values
        instances: list[Instance | Local] = []
        for file, origin, scope in self.files:
            for node in file.statements:
                try:
                    if isinstance(node, tree.ExternFun):
                        values[node.name] = Broken()
                        values[node.name] = self.importer.extern_function(origin, scope, file, node)
                    elif isinstance(node, tree.ExternJavaFun):
                        values[node.name] = Broken()
                        values[node.name] = self.importer.java_function(origin, scope, node)
                    elif isinstance(node, tree.FunDecl) and not node.type_params:
                        symbol = values[node.name]
                        if isinstance(symbol, FunSymbol) and symbol.declaration is node:
                            values[node.name] = Broken()
                            instances.append(functions.instance_of(unit, symbol, []))
                            values[node.name] = symbol
                except Refusal as refused:
                    unit.report(refused)
                if isinstance(node, _FUNCTIONS) and (notes := unit.notes(origin)):
                    notes.declared(values[node.name], origin, node)
        return instances

    def _top_level(self, file: tree.File, origin: Origin, scope: Scope) -> None:
        library = self.unit.library
        cx = Body(self.unit, origin, scope, self.attempt, ty.UNIT)
        cx.file_level, cx.barrier = scope, "the top level of a file"
        function = cx.function(self.unit.unique("top_level"), [], ty.UNIT, 1)
        earlier = {s.variable for s in self.variables.values.values() if isinstance(s, Local)}
        function.body = cx.statements(file.statements)
        if cx.notes and cx.notes.is_closest(origin, file):
            self.unit.probe = Probe(cx, None)
        for node in walk(function.body) if earlier else ():
            if isinstance(node, ir.Read | ir.Assign) and node.variable in earlier:
                self.unit.make_global(node.variable)
        library.top_level.append(function)
        library.functions.append(function)

    def _check_unused_generics(self) -> list[Function]:
        """With `any` for each type parameter, only to find their errors."""
        unit, library = self.unit, self.unit.library
        symbols = [s for s in self.declared.values.values() if isinstance(s, FunSymbol)]
        for type_, traits in list(unit.traits.items()):
            own = unit.type_symbols[type_].origin.library == library.name
            if own and all(part is ty.ANY for part in type_.parts):
                symbols += traits.methods.values()
        function_count, type_count = len(library.functions), len(library.types)
        for symbol in symbols:
            try:
                if not symbol.instances:
                    arguments: list[ty.Type] = [ty.ANY for _ in symbol.type_params]
                    functions.enqueue(unit, [functions.instance_of(unit, symbol, arguments)])
            except Refusal as refused:
                unit.report(refused)
        functions.check_queued(unit)
        dropped = library.functions[function_count:]
        del library.functions[function_count:], library.types[type_count:]
        return dropped

    def _exports(self) -> Exports:
        return Exports(self.unit, self.importer, self.variables, [(f, s) for f, _, s in self.files])

    def exports_despite_errors(self) -> Exports:
        exports = self._exports()
        found = {*exports.exported["values"], *exports.exported["types"]}
        for each in self._parsed:
            # A syntax error may have dropped a declaration, or put it inside another.
            for kind, name in re.findall(r"\bexport +(\w+) +(\w+)", each.file.source.text):
                if name not in found:
                    exports.lost.update([name], each.lost_names if kind == "type" else ())
        return exports

    def finish(self) -> CheckedLibrary:
        unit, library = self.unit, self.unit.library
        dropped = self._check_unused_generics()
        if errors := self._errors():
            raise CompileError(errors)
        exports = self._exports()
        startup.initialise_globals(unit, self.attempt.uses)
        if unit.errors:
            raise CompileError(unit.errors)
        library.tests = [Test(title, instance.function) for title, instance in unit.tests]
        tests = {test.function for test in library.tests}
        library.functions = [function for function in library.functions if function not in tests]
        return CheckedLibrary(exports, [file for file, _, _ in self.files], dropped)
