"""The PHP back end: from one library to its classes, a file for each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from transpiler.analysis.reference_cycles import may_close_cycle
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.program import Library
from transpiler.ir.walk import walk
from transpiler.php.emit.classes import classes_of
from transpiler.php.emit.code import in_comment, indented, quote
from transpiler.php.emit.file import docblock, path_of
from transpiler.php.emit.functions import lower_function
from transpiler.php.emit.names import MODULE, RULES
from transpiler.php.emit.unit import INSTANCE, START, TESTS, Notes, Unit

__all__ = ["generate", "generate_standard"]


def generate(library: Library, notes: Notes, foreign: Mapping[str, str]) -> dict[str, str]:
    """By the path of each class. `foreign` has the shared library of a Mochi file's C, if any."""
    unit = Unit(library, notes)
    members = [_global(unit, variable) for variable in library.globals]
    if any(map(unit.is_private, library.globals)) or any(map(unit.is_private, library.functions)):
        members.insert(0, [f"private static ?self ${INSTANCE} = null;"])
    members.append(_start(unit))
    members += (
        lower_function(unit, function, unit.name_of(function), foreign.get(function.file, ""))
        for function in library.functions
    )
    members += _tests(unit)
    head = [f"/** Compiled from the Mochi library {in_comment(library.name)}. */"]
    files = {path_of(unit.file.name): unit.file.text([*head, f"final class {MODULE}"], members)}
    for type_ in ty.reachable(_types_in(library)):
        if isinstance(type_, ty.NamedType) and (type_.structural or type_.library == library.name):
            is_fixed = not (getattr(type_, "mutable", True) or type_ in unit.emptied)
            files |= classes_of(unit.file.root, type_, is_fixed)
    return files


def generate_standard(libraries: Sequence[Library]) -> dict[str, str]:
    notes: Notes = defaultdict(dict)
    files: dict[str, str] = {}
    for library in libraries:
        files |= generate(library, notes, {})
    return files


def _types_in(library: Library) -> Iterator[ty.Type]:
    yield from library.types
    yield from (variable.type for variable in library.globals)
    for function in library.all_functions():
        yield function.type
        for node in walk(function.body):
            if isinstance(node, ir.Expr):
                yield node.type


def _global(unit: Unit, variable: ir.Variable) -> list[str]:
    access = "private" if unit.is_private(variable) else "public static"
    line = f"{access} {unit.hint(variable)} ${unit.name_of(variable)};"
    return [*docblock(unit.tags("var", variable)), line]


def _start(unit: Unit) -> list[str]:
    """It runs the top level, once, after those of the imports."""
    library = unit.library
    if unit.file.root == RULES:
        return []
    has_cycles = may_close_cycle(walk(it for each in library.all_functions() for it in each.body))
    calls = [f"{unit.file.runtime('Program::collectCycles')}();"] * has_cycles
    calls += (f"{unit.module(each)}::{START}();" for each in library.imports)
    calls += [f"self::${INSTANCE} = new self();"] * bool(library.top_level)
    calls += (f"self::${INSTANCE}->{unit.name_of(each)}();" for each in library.top_level)
    body = [f"if ({unit.file.runtime('Program::starts')}(self::class)) {{", *indented(calls), "}"]
    return [f"public static function {START}(): void", "{", *indented(body), "}"]


def _tests(unit: Unit) -> Iterator[list[str]]:
    rows = []
    for test in unit.library.tests:
        function, name = test.function, unit.methods.claim(f"test {test.title[:40]}")
        yield lower_function(unit, function, name, is_test=True)
        place = f"{quote(function.file)}, {function.line}"
        rows.append(
            f"new {unit.file.runtime('Test')}({quote(test.title)}, {place}, self::{name}(...)),"
        )
    if rows:
        body = ["return [", *indented(rows), "];"]
        head = f"public static function {TESTS}(): array"
        yield [f"/** @return list<{unit.file.runtime('Test')}> */", head, "{", *indented(body), "}"]
