"""The root module of a crate: its `main`, or its API."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from transpiler.ir.program import Function, Library
from transpiler.rust.emit import tree as rust
from transpiler.rust.emit.api import lower_api
from transpiler.rust.emit.libraries import imports
from transpiler.rust.emit.modules import COMPILED, Crate, LibraryRoot, Module
from transpiler.rust.emit.printer import comment_text, quote

# Mochi allows all of these, and its programs keep their own names.
ALLOWED_LINTS = (
    "#![allow(dead_code, unreachable_code, unused_assignments, unused_imports)]",
    "#![allow(unused_macros, unused_mut, unused_variables, unconditional_recursion)]",
    "#![allow(invalid_nan_comparisons, unused_comparisons, nonstandard_style, clippy::all)]",
    "#![allow(bindings_with_variant_name)]",
)
# Gives the items of a library's root for a host that is not Rust, from that and the top level.
Api = Callable[[Module, list[rust.Node]], list[rust.Item]]
USE_RUNTIME = rust.Lines("use mochi_runtime as rt;")
ALLOCATOR = rust.Lines("#[global_allocator]", "static ALLOCATOR: rt::Pool = rt::Pool;")


def heading(entry: Module) -> list[rust.Item]:
    origin = f"//! Compiled from the Mochi library `{comment_text(entry.library.name)}`."
    return [rust.Lines(origin), rust.Lines("#![forbid(unsafe_code)]", *ALLOWED_LINTS)]


def declare_modules(modules: Iterable[Module], keyword: str) -> rust.Item:
    return rust.Lines(*(f"{keyword} {module.name};" for module in modules))


def _top_level(root: Module) -> list[rust.Node]:
    return [
        rust.Call(root.function_path(function))
        for module in root.crate.modules.values()
        for function in module.library.top_level
    ]


def _start(crate: Crate) -> rust.Expr:
    return rust.Closure("", rust.Block(_top_level(Module(crate, "", Library("", [], [])))))


def lower_main(crate: Crate) -> rust.Item:
    return _main(rust.Call("rt::run", _start(crate)))


def lower_library(crate: Crate, exported: list[Module], api: Api | None) -> list[rust.Item]:
    root = LibraryRoot(crate, "", Library("", [], []))
    if api:
        return [rust.Lines(f"mod {COMPILED};"), imports(root), *api(root, _top_level(root))]
    hidden = rust.Lines("#[doc(hidden)]", f"pub mod {COMPILED};")
    return [hidden, imports(root), *lower_api(root, exported, _top_level(root))]


def lower_test_main(entry: Module, tests: dict[str, Function]) -> rust.Item:
    cases: list[rust.Expr] = []
    for test, name in zip(entry.library.tests, tests, strict=True):
        fields = {
            "title": quote(test.title),
            "file": quote(test.function.file),
            "line": str(test.function.line),
            "body": f"{entry.name}::{name}",
        }
        cases.append(
            rust.StructLiteral(
                "rt::Test", [(key, rust.Atom(value)) for key, value in fields.items()]
            )
        )
    file = rust.Atom(quote(entry.library.files[0]))
    start = _start(entry.crate)
    return _main(rust.Call("rt::run_tests", file, start, rust.Unary("&", rust.Array(cases))))


def lower_batch(names: Iterable[str]) -> list[rust.Item]:
    """A `main` that runs the program that the environment names."""
    modules: list[str] = []
    arms: list[tuple[str, rust.Expr]] = []
    for number, name in enumerate(names):
        modules += (f'#[path = "p{number}/main.rs"]', f"mod p{number};")
        arms.append((f"Ok({quote(name)})", rust.Call(f"p{number}::main")))
    arms.append(("_", rust.Call("panic!", rust.Atom('"MOCHI_PROGRAM names no program here"'))))
    chosen = rust.MethodCall(rust.Call("std::env::var", rust.Atom('"MOCHI_PROGRAM"')), "as_deref")
    return [
        rust.Lines(*modules),
        USE_RUNTIME,
        ALLOCATOR,
        _main(rust.Match(chosen, arms)),
    ]


def _main(work: rust.Expr) -> rust.Item:
    return rust.Function("pub fn main", [], "", rust.Block([work]))
