"""The process, its files and its failures."""

from __future__ import annotations

from transpiler.check.builtins.text import text_of
from transpiler.check.expressions.builtin_table import Use, builtin, plain
from transpiler.check.model import build
from transpiler.check.model.lattice import UNKNOWN
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import INT, STRING, UNIT
from transpiler.syntax import tree

_STRINGS = ty.list_of(STRING)

plain("input", "input", STRING)
plain("args", "args", _STRINGS)
plain("env", "env", ty.optional_of(STRING), STRING)
plain("exit", "exit", UNIT, INT)
plain("readFile", "file.read", STRING, STRING)
plain("lines", "file.lines", _STRINGS, STRING)
plain("writeFile", "file.write", UNIT, STRING, STRING)
plain("appendFile", "file.append", UNIT, STRING, STRING)
plain("loadCSV", "csv.read", ty.list_of(_STRINGS), STRING)
plain("saveCSV", "csv.write", UNIT, STRING, ty.list_of(_STRINGS))


@builtin("panic error", 1, 2)
def panic(use: Use) -> ir.Expr:
    at = use.at
    if use.args[1:]:
        return at.op("panic", UNKNOWN, use.typed(0, INT), use.typed(1, STRING))
    value = use.operand(0)
    if value.type is INT:
        return at.op("panic", UNKNOWN, value, build.text(""))
    return at.op("panic", UNKNOWN, build.integer(1), text_of(at, value))


@builtin("httpGet fetch", 1, 2)
def fetch(use: Use) -> ir.Expr:
    options = use.args[1] if use.args[1:] else None
    return use.cx.raw(tree.Fetch(use.node.start, use.node.end, use.args[0], options), use.want)
