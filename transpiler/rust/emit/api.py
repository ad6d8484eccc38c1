"""The functions of a library crate: `&str` and slices in, `String` and `Vec` out."""

from __future__ import annotations

from collections.abc import Sequence

from transpiler.ir import types
from transpiler.ir.nodes import Variable
from transpiler.ir.program import Function, Library
from transpiler.rust.emit import tree as rust
from transpiler.rust.emit.constants import empty_value
from transpiler.rust.emit.modules import Module
from transpiler.rust.emit.mutation import Mutations
from transpiler.rust.emit.names import KEYWORDS, RESERVED_VALUES, Namespace
from transpiler.rust.emit.plain_types import PlainTypes, from_mochi, is_slice, to_mochi
from transpiler.rust.emit.printer import comment_text, quote
from transpiler.rust.emit.scope import is_reference

_BY_VALUE = frozenset((*types.PRIMITIVES, types.STRING, types.TIME, types.DURATION))
_REEXPORTS = rust.Lines(
    "/// The types of `any`, functions, big numbers, times and channels.",
    "pub use mochi_runtime as runtime;",
)


def lower_api(
    root: Module, exported: Sequence[Module], top_level: list[rust.Node]
) -> list[rust.Item]:
    """One library's exports are at the root. Several have a module each."""
    api = _Api(root, [module.library for module in exported])
    items = [_REEXPORTS, *api.types.declarations(), *api.methods()]
    if len(exported) == 1:
        items += api.functions(exported[0].library, root.values)
    else:
        for module in exported:
            functions = api.functions(module.library, Namespace(RESERVED_VALUES, root.values))
            uses = rust.Lines("use super::*;", *api.reexports(module.library))
            items.append(rust.Group(f"pub mod {module.name}", [uses, *functions]))
    return [*items, *api.initializer(top_level)]


def present_value(root: Module, variable: Variable) -> rust.Expr:
    value = rust.MethodCall(rust.Atom(root.global_path(variable)), "read")
    return value if empty_value(variable.type) else rust.Call("rt::assigned", value)


def _offered(library: Library) -> list[Function]:
    return [f for f in library.functions if f.exported and f.template is None]


class _Api:
    __slots__ = ("_flag", "_libraries", "_mutations", "_root", "_start", "types")

    def __init__(self, root: Module, libraries: list[Library]) -> None:
        self._root = root
        self._libraries = libraries
        used: list[types.Type] = []
        for library in libraries:
            used += (declared for declared in library.types if declared.exported)
            used += (part for function in _offered(library) for part in function.type.parts)
            used += (variable.type for variable in library.globals if variable.exported)
        self.types = PlainTypes(root, used)
        modules = root.crate.modules.values()
        functions = (function for module in modules for function in module.library.functions)
        self._mutations = Mutations(functions, root.crate.survey.reachable(used).keys())
        self._start = root.values.claim("initialize_mochi")
        self._flag = root.values.claim("IS_MOCHI_INITIALIZED")

    def reexports(self, library: Library) -> list[str]:
        names = (self.types.names.get(t.key) for t in library.types if t.exported)
        return [f"pub use super::{name};" for name in names if name]

    def functions(self, library: Library, names: Namespace) -> list[rust.Item]:
        items = [
            self._function(names.claim(function.name), function, is_method=False)
            for function in _offered(library)
            if not self._owner(function)
        ]
        variables = (variable for variable in library.globals if variable.exported)
        return items + [self._reader(names.claim(each.name), each) for each in variables]

    def methods(self) -> list[rust.Item]:
        by_owner: dict[str, list[Function]] = {}
        for library in self._libraries:
            for function in filter(self._owner, _offered(library)):
                by_owner.setdefault(self._owner(function), []).append(function)
        items: list[rust.Item] = []
        for owner, functions in by_owner.items():
            claim = Namespace(KEYWORDS).claim
            members = [self._function(claim(f.method_name), f, is_method=True) for f in functions]
            items.append(rust.Group(f"impl {owner}", members))
        return items

    def initializer(self, top_level: list[rust.Node]) -> list[rust.Item]:
        flag = rust.Atom(self._flag)
        start = rust.MethodCall(flag, "write", rust.Atom("true"))
        run = rust.Call("rt::call", rust.Closure("", rust.Block(top_level)))
        body = rust.If(rust.Unary("!", rust.MethodCall(flag, "read")), rust.Block([start, run]))
        summary = "/// Runs the top level, once in each thread. Every other function calls this."
        return [
            rust.Braced("rt::globals!", [f"static {self._flag}: bool = false;"]),
            rust.Function(f"pub fn {self._start}", [], "", rust.Block([body]), summary),
        ]

    def _owner(self, function: Function) -> str:
        return self.types.names.get(function.receiver.key, "") if function.receiver else ""

    def _function(self, name: str, function: Function, is_method: bool) -> rust.Item:
        names = Namespace(RESERVED_VALUES, self._root.values)
        given = [names.claim(parameter.name) for parameter in function.params]
        given[: int(is_method)] = ["self"] * is_method
        declared: list[str] = []
        arguments: list[rust.Expr] = []
        before: list[rust.Node] = []
        after: list[rust.Node] = []
        for parameter, outer in zip(function.params, given, strict=True):
            type_, is_changed = parameter.type, self._mutations.may_change(parameter)
            is_changed = is_changed and (
                not isinstance(type_, types.SetType) or self._resizes(type_)
            )
            receiver = "&mut self" if is_changed else "&self"
            declared.append(
                receiver if outer == "self" else f"{outer}: {self._parameter(type_, is_changed)}"
            )
            copy = rust.Atom(names.claim(f"mochi_{outer}"))
            source = rust.Unary("&*" if is_changed else "&", rust.Atom(outer))
            before.append(rust.Let(copy.text, self._root.spell(type_), to_mochi(source)))
            steps = len(after)
            if is_changed:
                after.append(_copy_back(rust.Atom(outer), copy, self._is_mutable_slice(type_)))
            elif self._mutations.is_handed_to_rust(parameter):
                compared = rust.Unary("&", copy), rust.Unary("&", to_mochi(source))
                label = rust.Atom(quote(parameter.name))
                after.append(rust.Call("rt::require_unchanged", *compared, label))
            if is_reference(parameter):
                arguments.append(rust.Unary("&", copy))
            else:
                arguments.append(rust.MethodCall(copy, "clone") if len(after) > steps else copy)
        value: rust.Expr = rust.Call(self._root.function_path(function), *arguments)
        if after:
            before.append(rust.Let(result := names.claim("result"), "", value))
            value = rust.Atom(result)
        summary = f"/// Declared at `{comment_text(function.file)}:{function.line}`."
        return self._entry(name, declared, function.result, [*before, *after], value, summary)

    def _reader(self, name: str, variable: Variable) -> rust.Item:
        value = present_value(self._root, variable)
        summary = "/// The present value of this top-level variable."
        return self._entry(name, [], variable.type, [], value, summary)

    def _entry(
        self,
        name: str,
        parameters: list[str],
        result: types.Type,
        statements: list[rust.Node],
        value: rust.Expr,
        summary: str,
    ) -> rust.Item:
        has_result = result is not types.UNIT
        work = rust.Block(statements, from_mochi(value) if has_result else value)
        body = rust.Block([rust.Call(self._start)], rust.Call("rt::call", rust.Closure("", work)))
        returns = self.types.spell(result) if has_result else ""
        return rust.Function(f"pub fn {name}", parameters, returns, body, summary)

    def _resizes(self, type: types.Type) -> bool:
        return type.key in self._root.crate.survey.resized

    def _is_mutable_slice(self, type: types.Type) -> bool:
        """A list that may change its length is passed as a `Vec`."""
        return isinstance(type, types.ListType) and not self._resizes(type)

    def _parameter(self, type: types.Type, is_changed: bool) -> str:
        if is_changed and self._is_mutable_slice(type):
            return f"&mut [{self.types.element(type, 'String')}]"
        if is_changed:
            return f"&mut {self.types.spell(type)}"
        if is_slice(type):
            return f"&[{self.types.element(type, '&str')}]"
        plain = self.types.spell(type, "&str")
        return plain if type in _BY_VALUE or isinstance(type, types.OptionalType) else f"&{plain}"


def _copy_back(target: rust.Expr, copy: rust.Expr, is_slice: bool) -> rust.Node:
    if is_slice:
        return rust.Call("rt::copy_back", target, rust.Unary("&", copy))
    return rust.Binary(rust.Unary("*", target), "=", from_mochi(copy))
