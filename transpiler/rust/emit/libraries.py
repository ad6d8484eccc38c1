"""Lowers a library to the items of its module."""

from __future__ import annotations

from transpiler.analysis.measure import measure
from transpiler.ir.program import Function
from transpiler.ir.types import ANY
from transpiler.rust.emit import tree as rust
from transpiler.rust.emit.constants import empty_value
from transpiler.rust.emit.crates import lower_crate_function
from transpiler.rust.emit.declarations import declare_type
from transpiler.rust.emit.large_programs import keep_signature
from transpiler.rust.emit.modules import Module
from transpiler.rust.emit.printer import comment_text, quote
from transpiler.rust.emit.scope import Scope, is_reference
from transpiler.rust.emit.statements import Body
from transpiler.rust.emit.survey import symbol_of


def lower_module(module: Module, tests: dict[str, Function]) -> list[rust.Item]:
    """`tests` has the functions of `test` blocks to include, by their names in Rust."""
    items = [item for type_ in module.declared for item in declare_type(type_, module)]
    if module.library.globals:
        items.append(rust.Braced("rt::globals!", _globals(module)))
    functions = {module.functions[function.name]: function for function in module.library.functions}
    for name, function in (functions | tests).items():
        items.append((_foreign if function.c_symbol else _function)(module, name, function))
    for file, name in module.site_functions.items():
        site = rust.Call("Site::new", rust.Unary("&", rust.Atom(quote(file))), rust.Atom("line"))
        body = rust.Block([], rust.Atom("Site::CALLER") if module.crate.is_standard else site)
        items.append(rust.Function(f"const fn {name}", ["line: u32"], "Site", body, "#[inline]"))
    return [imports(module), *items]


def imports(module: Module) -> rust.Item:
    lines = ["use mochi_runtime::{self as rt, prelude::*};"]
    return rust.Lines(*lines, *(f"use super::{name};" for name in sorted(module.imports)))


def _globals(module: Module) -> list[str]:
    lines = []
    for variable in module.library.globals:
        spelling, empty = module.spell(variable.type), empty_value(variable.type)
        declaration = f"{spelling} = {empty}" if empty else f"Option<{spelling}> = None"
        lines.append(f"pub static {module.globals[variable.name]}: {declaration};")
    return lines


def _function(module: Module, name: str, function: Function) -> rust.Item:
    scope = Scope(module, function)
    is_recursive = symbol_of(function) in module.crate.survey.recursive_functions
    patterns, body = Body(scope, function).lower(checks_stack=is_recursive)
    keep_signature(name, function, body)
    parameters = [
        f"{pattern}: {'&' if is_reference(parameter) else ''}{module.spell(parameter.type)}"
        for pattern, parameter in zip(patterns, function.params, strict=True)
    ]
    parameters += [f"{scope.caller}: Site"] if scope.caller else []
    origin = f"// {comment_text(function.file)}:{scope.first_line + function.line}"
    result = module.spell_result(function.result)
    in_line = module.crate.is_standard and _gives_any_briefly(function, is_recursive)
    attributes = ["#[inline(always)]"] if in_line else []
    return rust.Function(f"pub fn {name}", parameters, result, body, origin, *attributes)


def _gives_any_briefly(function: Function, is_recursive: bool) -> bool:
    """An `any` comes back through memory, and the processor stalls on copying it from there."""
    return function.result is ANY and measure(function.body)[0] < (30 if is_recursive else 150)


def _foreign(module: Module, name: str, function: Function) -> rust.Item:
    if function.crate:
        return lower_crate_function(module, name, function)
    names = Scope(module, function).names
    parameters = ", ".join(
        f"{names.claim(p.name)}: {module.spell(p.type)}" for p in function.params
    )
    result = module.spell_result(function.result)
    signature = f"pub fn {name}({parameters}){f' -> {result}' if result else ''}"
    return rust.Macro("rt::c_function!", f"{signature} = {quote(function.c_symbol)}")
