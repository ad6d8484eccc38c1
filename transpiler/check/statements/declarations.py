"""Giving names to functions and types."""

from __future__ import annotations

from transpiler.check.model.context import Body, Refusal, Unit, refusal
from transpiler.check.model.symbols import (
    Broken,
    FunSymbol,
    Instance,
    Local,
    Origin,
    Scope,
    TypeDecl,
    TypeSymbol,
    VariantSymbol,
)
from transpiler.check.scoping import functions
from transpiler.check.typing import resolution
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.program import Function
from transpiler.source import SourceFile
from transpiler.syntax import tree
from transpiler.syntax.parser import parse

# No directory can give a library this name.
PRELUDE = "/"
PRELUDE_TEXT = """
type Option<T> = None | Some(value: T)
type Result<T, E> = Ok(value: T) | Err(error: E)
"""
_C_TYPES = (ty.INT, ty.FLOAT, ty.BOOL, ty.UNIT)


def prelude() -> Scope:
    scope, origin = Scope(None), Origin(PRELUDE, SourceFile("<prelude>", PRELUDE_TEXT))
    for node in parse(origin.source).statements:
        assert isinstance(node, tree.UnionDecl)
        name_type(scope, TypeSymbol(node.name, node, scope, origin))
    return scope


def name_type(scope: Scope, symbol: TypeSymbol) -> None:
    scope.types[symbol.name] = symbol
    if isinstance(symbol.declaration, tree.UnionDecl):
        for variant in symbol.declaration.variants:
            name_variant(scope, variant.name, symbol)


def name_variant(scope: Scope, name: str, union: TypeSymbol) -> None:
    known = scope.values.get(name)
    others = [known, *known.others] if isinstance(known, VariantSymbol) else []
    scope.values[name] = VariantSymbol(name, union, others)


def complete_type(unit: Unit, symbol: TypeSymbol) -> list[Instance | Local]:
    """Resolves a type, and gives the functions that belong to it."""
    uses: list[Instance | Local] = []
    try:
        arguments: list[ty.Type] = [ty.ANY for _ in symbol.type_params]
        type_ = resolution.instantiate(unit, symbol, arguments)
        traits = None if arguments else unit.traits.get(type_)
        if traits is None or unit.type_symbols[type_] is not symbol:
            return uses
    except Refusal as refused:
        unit.report(refused)
        return uses
    for method in (*traits.methods.values(), *traits.helpers.values()):
        try:
            if not method.type_params:
                uses.append(functions.instance_of(unit, method, []))
        except Refusal as refused:
            unit.report(refused)
    for name, method in traits.methods.items():
        if () in method.instances and isinstance(type_, ty.RecordType):
            function = method.instances[()].function
            function.receiver, function.method_name = type_, name
    return uses


def type_statement(cx: Body, node: TypeDecl, out: list[ir.Stmt]) -> None:
    if cx.scope is cx.file_level:
        return
    if node.exported:
        raise cx.refuse(node, "only a type at the top level can be exported")
    unit, key = cx.unit, (node, cx.attempt.instance)
    symbol = unit.local_types.get(key)
    if symbol is None:
        written = cx.origin
        origin = Origin(unit.library.name, written.source, written.strict_int, written.template)
        symbol = unit.local_types[key] = TypeSymbol(node.name, node, cx.scope, origin)
        symbol.symbol = unit.symbols.claim(node.name)
    name_type(cx.scope, symbol)
    cx.attempt.uses += complete_type(unit, symbol)


def declare_extern(unit: Unit, origin: Origin, scope: Scope, node: tree.ExternFun) -> FunSymbol:
    back_end = unit.options.target.title
    if node.language is not None:
        message = f"`extern {node.language} fun` is not available on {back_end}"
        raise refusal(origin, node, message)
    if "c" not in unit.options.target.foreign:
        message = f"`extern fun`, which binds C, is not available on {back_end}"
        raise refusal(
            origin, node, message, "build it for Rust, C or PHP, or use `extern java fun`"
        )
    params = functions.parameters(unit, origin, scope, node.params)
    result = resolution.resolve_result(unit, origin, scope, node.result)
    if not (node.name.isascii() and node.name.isidentifier()):
        raise refusal(origin, node, f"`{node.name}` cannot be the name of a C function")
    for type_ in (result, *(param.type for param in params)):
        if type_ not in _C_TYPES:
            message = f"`{type_}` cannot be passed to or from C"
            raise refusal(origin, node, message, "use `int`, `float` or `bool`")
    path, line = origin.source.path, origin.source.line(node.start)
    function = Function(unit.library.name, unit.unique(node.name), params, result, path, line)
    function.c_symbol = node.name
    unit.library.functions.append(function)
    return functions.ready_made(node.name, function, origin)


def extern_statement(
    cx: Body, node: tree.ExternFun | tree.ExternJavaFun | tree.ExternOther, out: list[ir.Stmt]
) -> None:
    if isinstance(node, tree.ExternOther):
        cx.scope.values.setdefault(node.name.partition(".")[0], Broken())
        back_end = cx.unit.options.target.title
        raise cx.refuse(node, f"`extern {node.kind}` is not available on {back_end}")
    if cx.scope is not cx.file_level:
        raise cx.refuse(node, "`extern` belongs at the top level of a file")


def test_statement(cx: Body, node: tree.Test, out: list[ir.Stmt]) -> None:
    if cx.scope is not cx.file_level:
        raise cx.refuse(node, "a `test` belongs at the top level of a file")
    if cx.unit.options.tests:
        words = "".join(c if c.isalnum() else " " for c in node.name[:60]).split()
        name, nothing = "_".join(["test", *words]), tree.NamedType(0, 0, ["unit"], [])
        declaration = tree.FunDecl(
            node.start, node.end, name, node.start, [], [], nothing, node.body, False
        )
        symbol = FunSymbol(name, declaration, cx.scope, cx.origin)
        cx.unit.tests.append((node.name, functions.instance_of(cx.unit, symbol, [])))
