"""Lowers functions and closures.

PHP's stack grows until memory ends. So the functions of a recursion pass its depth along, and a
closure that could be a part of one counts itself.
"""

from __future__ import annotations

from functools import partial

from transpiler.analysis.measure import measure
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.program import Function
from transpiler.php.emit.code import (
    LOOSE,
    Code,
    in_comment,
    indented,
    listed,
    quote,
    with_line_comments,
)
from transpiler.php.emit.expressions import Expressions
from transpiler.php.emit.file import docblock
from transpiler.php.emit.scope import Scope
from transpiler.php.emit.statements import Statements
from transpiler.php.emit.unit import INSTANCE, Unit
from transpiler.source import is_rule

# As the runtime's `Stack::LIMIT`. A constant of another class would cost each call a look-up.
_DEEPEST = "1_500_000"
# A larger frame counts as several.
_NODES_IN_A_FRAME = 150
_C_TYPES = {"int": "int64_t", "float": "double", "bool": "bool", "unit": "void"}
# Loops of the standard library over bytes, each of which is one call of PHP's. They are slow
# without the JIT.
_SCANS = {
    "characters.end_of": r"\max($known, \strlen($text))",
    "csv.end_of_words": (
        r'$start + \strcspn($text, "\"\r\n" . ($stop < 0 ? "" : \chr($stop)), $start)'
    ),
}


def lower_function(
    unit: Unit, function: Function, name: str, foreign_library: str = "", is_test: bool = False
) -> list[str]:
    """`foreign_library` is the file that has an `extern fun`, if that is not the C library."""
    is_static = function.exported or is_test
    scope = Scope(unit, function, not is_static)
    parameters = _parameters(scope)
    if function in unit.recursion.cycles:
        scope.depth = scope.claim("depth")
        parameters.append(f"int {scope.depth} = 0")
    body = _foreign_call(scope, foreign_library) if function.c_symbol else _body(scope)
    tags = [tag for it in function.params for tag in unit.tags("param", it, scope.declare(it))]
    access = ("public" if function.exported else "private") + " static" * is_static
    return [
        *docblock([f"From {in_comment(function.file)}", *tags, *unit.tags("return", function)]),
        f"{access} function {name}({listed(parameters)}): {unit.hint(function)}",
        *("{", *with_line_comments(indented(body)), "}"),
    ]


def _parameters(scope: Scope) -> list[str]:
    hint, lent = scope.unit.hint, scope.unit.confinement.lent
    return [f"{hint(it)} {'&' * (it in lent)}{scope.declare(it)}" for it in scope.function.params]


def _body(scope: Scope) -> list[str]:
    function = scope.function
    if is_rule(function.file) and (scan := _SCANS.get(f"{function.library}.{function.name}")):
        return [f"return {scan};"]
    if scope.depth:
        starts = scope.unit.recursion.first_calls(function, function.body)
        scope.preludes = dict.fromkeys(starts, _depth_check(scope, scope.depth))
    lines = Statements(Expressions(scope, partial(_lower_closure, scope))).block(function.body)
    if scope.instance in ("", "$this"):
        return lines
    return [f"{scope.instance} = self::${INSTANCE} ??= new self();", *lines]


def _weight(function: Function) -> int:
    return 1 + measure(function.body)[0] // _NODES_IN_A_FRAME


def _depth_check(scope: Scope, depth: str) -> list[str]:
    weight = _weight(scope.function)
    deeper = f"++{depth}" if weight == 1 else f"({depth} += {weight})"
    overflow = scope.call("Stack::overflow", [], scope.function.line)
    return [f"if ({deeper} > {_DEEPEST}) {{", *indented([f"{overflow};"]), "}"]


def _lower_closure(outer: Scope, closure: ir.Closure) -> Code:
    unit, function = outer.unit, closure.function
    scope, uses = Scope(unit, function, outer.instance == "$this", outer), []
    for variable in closure.captures:
        name = scope.variables[variable] = outer.declare(variable)
        scope.names.claim_exactly(name[1:])
        uses.append("&" * outer.is_reference(variable) + name)
    head = "static " * (not scope.instance) + f"function ({listed(_parameters(scope))})"
    head += f" use ({listed(uses)})" * bool(uses) + f": {unit.file.hint(function.result)} {{"
    body = _body(scope)
    if unit.recursion.may_come_back(closure):
        depth = unit.file.runtime("Stack::$depth")
        leave = indented([f"{depth} -= {_weight(function)};"])
        body = [*_depth_check(scope, depth), "try {", *indented(body), "} finally {", *leave, "}"]
    signature = f"#[{unit.file.runtime('Signature')}({unit.file.described(closure.type)})]"
    end = f"{outer.mark(function.line)}}}"
    return Code("\n".join([f"{signature} {head}", *indented(body), end]), LOOSE)


def c_declaration(function: Function, name: str) -> str:
    parameters = listed(f"{_C_TYPES[it.type.key]} _{at}" for at, it in enumerate(function.params))
    return f"{_C_TYPES[function.result.key]} {name}({parameters or 'void'})"


def foreign_symbol(function: Function, library: str) -> str:
    return f"mochi_foreign_{function.c_symbol}" if library else function.c_symbol


def _foreign_call(scope: Scope, library: str) -> list[str]:
    function = scope.function
    symbol = foreign_symbol(function, library)
    arguments = [
        f"__DIR__ . {quote(f'/{library}')}" if library else "null",
        quote(f"{c_declaration(function, symbol)};"),
        quote(symbol),
        f"[{listed(map(scope.declare, function.params))}]",
    ]
    call = scope.call("Foreign::call", arguments, function.line)
    return [f"{call};" if function.result is ty.UNIT else f"return ({function.result}) {call};"]
