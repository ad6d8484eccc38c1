"""The standard library, as a module of the runtime's crate."""

from __future__ import annotations

from collections.abc import Sequence

from transpiler.ir.intrinsics import INTRINSICS
from transpiler.ir.program import Function, Library
from transpiler.rust.emit import roots
from transpiler.rust.emit import tree as rust
from transpiler.rust.emit.libraries import lower_module
from transpiler.rust.emit.modules import Crate, Module
from transpiler.rust.emit.names import STANDARD, entry_name
from transpiler.rust.emit.printer import print_file
from transpiler.rust.emit.scope import is_reference

# The end of the runtime's `lib.rs`. Generated code names the runtime as any other crate would.
DECLARATION = f"""
#[cfg(feature = "std")]
extern crate self as mochi_runtime;
#[cfg(feature = "std")]
#[doc(hidden)]
pub mod {STANDARD};
"""


def generate_standard(libraries: Sequence[Library]) -> dict[str, str]:
    """By path from the runtime's `src`."""
    crate = Crate(libraries, with_tests=False)
    crate.is_standard = True
    modules = [*crate.modules.values(), *([crate.structural] if crate.structural.declared else [])]
    files = {f"{module.name}.rs": print_file(lower_module(module, {})) for module in modules}
    root = Module(crate, "", Library(STANDARD, [], []))
    functions = {(f.library, f.name): f for library in libraries for f in library.functions}
    entries = [
        _entry(root, op, functions[operation.standard])
        for op, operation in INTRINSICS.items()
        if operation.standard
    ]
    head = [rust.Lines(*roots.ALLOWED_LINTS), roots.declare_modules(modules, "mod")]
    files["mod.rs"] = print_file([*head, rust.Lines("use crate::prelude::*;"), *entries])
    return {f"{STANDARD}/{path}": text for path, text in files.items()}


def _entry(root: Module, op: str, function: Function) -> rust.Item:
    """It owns its arguments, whichever of them the function turns out to borrow."""
    names = [f"operand{position}" for position in range(len(function.params))]
    pairs = list(zip(names, function.params, strict=True))
    parameters = [f"{name}: {root.spell(param.type)}" for name, param in pairs]
    arguments = [rust.Atom("&" * is_reference(param) + name) for name, param in pairs]
    body = rust.Block(
        [rust.MethodCall(rust.Atom("site"), "calls")],
        rust.Call(root.function_path(function), *arguments),
    )
    result = root.spell_result(function.result)
    return rust.Function(f"pub fn {entry_name(op)}", [*parameters, "site: Site"], result, body)
