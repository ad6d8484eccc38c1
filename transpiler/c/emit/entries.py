"""The ways into a library: its top level, `main`, its tests, and the standard operations."""

from __future__ import annotations

from transpiler.c.emit.functions import lower_function
from transpiler.c.emit.intrinsics import function_for, kept_by
from transpiler.c.emit.layout import is_counted, suffix
from transpiler.c.emit.names import symbol
from transpiler.c.emit.tree import quote
from transpiler.c.emit.unit import Unit
from transpiler.ir import types as ty
from transpiler.ir.intrinsics import INTRINSICS


def add_plain_function(unit: Unit, head: str, *body: str) -> None:
    """One that no Mochi line stands for."""
    unit.add("entries", "", f"{head} {{", *(f"    {line}" for line in body), "}")


def start_of(unit: Unit, library: str) -> str:
    """The function that runs a library's top level, once, after those of its imports."""
    name = f"{symbol(library)}____start"
    if ("start", library) not in unit.made:
        unit.made["start", library] = name
        unit.add("declarations", f"void {name}(void);")
    return name


def add_start(unit: Unit) -> None:
    library = unit.library
    calls = [start_of(unit, each) for each in library.imports]
    calls += map(unit.function_name, library.top_level)
    add_plain_function(
        unit,
        f"void {start_of(unit, library.name)}(void)",
        *("static bool has_started;", "if (has_started) return;", "has_started = true;"),
        *(f"{each}();" for each in calls),
    )


def add_main(unit: Unit, with_tests: bool) -> None:
    library = unit.library
    runner, argument = "mochi_main", start_of(unit, library.name)
    if with_tests:
        rows = [f'{{"top level", {quote(library.files[0])}, 1, {argument}}},']
        for test in library.tests:
            function, name = test.function, unit.claim(f"test {test.title[:40]}")
            unit.add("declarations", f"static void {name}(void);")
            lower_function(unit, function, name)
            rows.append(
                f"{{{quote(test.title)}, {quote(function.file)}, {function.line}, {name}}},"
            )
        runner, argument = "mochi_test_main", unit.claim("tests")
        table = (f"    {row}" for row in [*rows, "{0},"])
        unit.add("data", f"static const mochi_test {argument}[] = {{", *table, "};")
    add_plain_function(
        unit, "int main(int _count, char **_words)", f"return {runner}(_count, _words, {argument});"
    )


def add_operations(unit: Unit) -> None:
    """Each takes its operands as the IR gives them, whichever its function turns out to borrow."""
    functions = {(each.library, each.name): each for each in unit.library.functions}
    for op, operation in INTRINSICS.items():
        if not (operation.standard and (function := functions.get(operation.standard))):
            continue
        parameters, arguments, body = [], [], []
        for position, parameter in enumerate(function.params):
            name, is_given = f"_{position}", position in kept_by(operation)
            parameters.append(unit.declare(parameter.type, name))
            if is_counted(parameter.type) and is_given and parameter.borrowed:
                body.append(f"mochi_own({name});")
            elif is_counted(parameter.type) and not is_given and not parameter.borrowed:
                name = f"mochi_share{suffix(parameter.type)}({name})"
            arguments.append(name)
        call = f"{unit.function_name(function)}({', '.join([*arguments, 'site'])});"
        head = unit.signature(function, function_for(op), [*parameters, "mochi_site site"])
        add_plain_function(
            unit, head, *body, call if function.result is ty.UNIT else f"return {call}"
        )
