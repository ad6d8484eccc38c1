"""`import rust` and `extern rust fun`. Only rustc can tell whether a function fits its crate's."""

from __future__ import annotations

from transpiler.check.model.context import Unit, refusal
from transpiler.check.model.symbols import FunSymbol, Origin, Scope
from transpiler.check.scoping import functions
from transpiler.check.typing import resolution
from transpiler.ir import types as ty
from transpiler.ir.program import Function
from transpiler.syntax import tree
from transpiler.syntax.crates import parse_crate

_SCALARS = (ty.INT, ty.FLOAT, ty.BOOL, ty.STRING)


def check_import(origin: Origin, node: tree.Import) -> None:
    if not parse_crate(node.path):
        hint = 'write `import rust "hex@0.4.3"`, or with features `import rust "uuid@1.18.1[v4]"`'
        raise refusal(origin, node, "a crate is imported by its name and its whole version", hint)


def declare_function(
    unit: Unit, origin: Origin, scope: Scope, file: tree.File, node: tree.ExternFun
) -> FunSymbol:
    root, *inside = node.path.split(".")
    imported = [each for each in file.imports if each.language == "rust" and each.binds() == root]
    if not (imported and inside and node.path.isascii()):
        message = f"`{node.path}` is no function of a crate that this file imports"
        hint = 'write `import rust "hex@0.4.3"`, and then `extern rust fun hex.encode(...)`'
        raise refusal(origin, node, message, hint)
    params = functions.parameters(unit, origin, scope, node.params)
    result = resolution.resolve_result(unit, origin, scope, node.result)
    for param in params:
        if param.type not in (*_SCALARS, ty.list_of(ty.INT)):
            hint = "use `int`, `float`, `bool`, `string`, or `list<int>` for bytes"
            raise refusal(origin, node, f"`{param.type}` cannot be passed to a crate", hint)
    if result is not ty.UNIT and not _can_return(result):
        hint = "use `int`, `float`, `bool` or `string`, or lists and optionals of those"
        raise refusal(origin, node, f"`{result}` cannot come from a crate", hint)
    path, line = origin.source.path, origin.source.line(node.start)
    function = Function(unit.library.name, unit.unique(node.name), params, result, path, line)
    function.c_symbol, function.crate = ".".join(inside), parse_crate(imported[0].path)
    unit.library.functions.append(function)
    return functions.ready_made(node.name, function, origin)


def _can_return(type_: ty.Type) -> bool:
    holds_one = isinstance(type_, ty.ListType | ty.OptionalType)
    return _can_return(type_.parts[0]) if holds_one else type_ in _SCALARS
