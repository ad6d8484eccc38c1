"""The function that stands for an `extern rust fun`."""

from __future__ import annotations

from transpiler.ir import types
from transpiler.ir.program import Function
from transpiler.rust.emit import tree as rust
from transpiler.rust.emit.modules import Module
from transpiler.rust.emit.names import KEYWORDS
from transpiler.rust.emit.printer import comment_text
from transpiler.rust.emit.scope import Scope, is_reference

# It ends the line of the call, so that an error of rustc's there can be given its Mochi line.
CALL_NOTE = " // extern at "
_PASSED: dict[types.Type, str] = {
    types.INT: "rt::crates::whole({}, site)",
    types.STRING: "{}.as_str()",
    types.list_of(types.INT): "{}.as_slice()",
}


def extern_name(crate: str) -> str:
    """The runtime depends on the crate under this name, and passes it on."""
    return f"crate_{crate.replace('-', '_')}"


def lower_crate_function(module: Module, name: str, function: Function) -> rust.Item:
    assert function.crate
    given = {f"given{at}": each.type for at, each in enumerate(function.params)}
    steps = (f"r#{step}" if step in KEYWORDS else step for step in function.c_symbol.split("."))
    path = "::".join(["rt", extern_name(function.crate[0]), *steps])
    arguments = ", ".join(_PASSED.get(type_, "{}").format(each) for each, type_ in given.items())
    lists = [each for each, type_ in given.items() if isinstance(type_, types.ListType)]
    place = f"{comment_text(function.file)}:{function.line}"
    lets: list[rust.Node] = [rust.Let("site", "", Scope(module, function).site(function.line))]
    lets += (rust.Let(it, "", rust.Atom(f"rt::crates::bytes(&{it}, site)")) for it in lists)
    call = rust.Atom(f"rt::crates::call(site, || {path}({arguments})){CALL_NOTE}{place}")
    parameters = [
        f"{each}: {'&' * is_reference(parameter)}{module.spell(parameter.type)}"
        for each, parameter in zip(given, function.params, strict=True)
    ]
    result = module.spell_result(function.result)
    return rust.Function(f"pub fn {name}", parameters, result, rust.Block(lets, call))
