"""The standard library, as a module of the runtime's crate."""

from __future__ import annotations

from collections.abc import Sequence

from transpiler.ir import nodes as ir
from transpiler.ir.intrinsics import EFFECT, INTRINSICS
from transpiler.ir.program import Function, Library
from transpiler.ir.walk import walk
from transpiler.rust.emit import roots
from transpiler.rust.emit import tree as rust
from transpiler.rust.emit.entries import STANDARD, entry_name, is_method, is_owned
from transpiler.rust.emit.libraries import lower_module
from transpiler.rust.emit.modules import Crate, Module
from transpiler.rust.emit.printer import print_file
from transpiler.rust.emit.scope import is_reference

_WITH_STD = '#[cfg(feature = "std")]'
_HOSTED = {
    "json.events",
    "yaml.events",
    *(f"float.{it}" for it in ("sqrt", "floor", "ceil", "round", "pow")),
}


def generate_standard(libraries: Sequence[Library]) -> dict[str, str]:
    """By path from the runtime's `src`."""
    crate = Crate(libraries, with_tests=False, is_called=True)
    crate.is_standard = True
    modules = [*crate.modules.values(), *([crate.structural] if crate.structural.declared else [])]
    files = {f"{module.name}.rs": print_file(lower_module(module, {})) for module in modules}

    hosted = _needing_std(libraries)
    items: list[rust.Item] = [rust.Lines(*roots.ALLOWED_LINTS, "#![allow(missing_docs)]")]
    for module in modules:
        condition = [_WITH_STD] if module.library.name in hosted else []
        items.append(rust.Lines(*condition, f"mod {module.name};"))
    items.append(rust.Lines("use crate::{self as rt, prelude::*};"))
    root = Module(crate, "", Library(STANDARD, [], []))
    functions = {(f.library, f.name): f for library in libraries for f in library.functions}
    for op, operation in INTRINSICS.items():
        if operation.standard:
            entry = _entry(root, op, functions[operation.standard])
            entry.preamble = (_WITH_STD if operation.standard[0] in hosted else "#[inline]",)
            items.append(rust.Group("impl Any", [entry]) if is_method(op) else entry)
    files["mod.rs"] = print_file(items)
    return {f"{STANDARD}/{path}": text for path, text in files.items()}


def _needing_std(libraries: Sequence[Library]) -> set[str]:
    """The rest are in the embedded subset too. Each library comes after its imports."""
    hosted: set[str] = set()
    for library in libraries:
        nodes = walk(each for function in library.functions for each in function.body)
        if not hosted.isdisjoint(library.imports) or any(map(_needs_std, nodes)):
            hosted.add(library.name)
    return hosted


def _needs_std(node: ir.Stmt | ir.Expr) -> bool:
    if type(node) is not ir.Intrinsic:
        return type(node) is ir.Try
    is_platform = not INTRINSICS[node.op].standard
    return node.op in _HOSTED or (is_platform and bool(INTRINSICS[node.op].flags & EFFECT))


def _entry(root: Module, op: str, function: Function) -> rust.Function:
    """It takes its arguments as the operation does, whichever the function turns out to borrow."""
    parameters: list[str] = []
    arguments: list[rust.Expr] = []
    for position, parameter in enumerate(function.params):
        is_given = is_owned(op, position, parameter.type)
        reference = "" if is_given else "&"
        if is_method(op) and not position:
            name = "self"
            parameters.append(f"{reference}self")
        else:
            name = f"operand{position}"
            parameters.append(f"{name}: {reference}{root.spell(parameter.type)}")
        if is_reference(parameter):
            arguments.append(rust.Atom(f"&{name}" if is_given else name))
        else:
            arguments.append(rust.Atom(name if is_given else f"{name}.clone()"))
    body = rust.Block(
        [rust.MethodCall(rust.Atom("site"), "calls")],
        rust.Call(root.function_path(function), *arguments),
    )
    result = root.spell_result(function.result)
    return rust.Function(f"pub fn {entry_name(op)}", [*parameters, "site: Site"], result, body)
