"""Checks the arguments of a Java call, and chooses among its overloads."""

from __future__ import annotations

from transpiler.check.java import fit, results
from transpiler.check.java.inference import Inference
from transpiler.check.java.types import JavaTypes, Values
from transpiler.check.model import lattice
from transpiler.check.model.context import BUILTINS, Body, Refusal
from transpiler.check.model.host import ForeignSymbol
from transpiler.check.model.lattice import UNKNOWN
from transpiler.check.model.symbols import FunSymbol
from transpiler.check.scoping import functions
from transpiler.check.scoping.names import symbol_of
from transpiler.check.typing import resolution
from transpiler.check.typing.conversions import open_value
from transpiler.ir import foreign
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, UNIT, Type
from transpiler.java_api import signatures as sig
from transpiler.java_api.members import MemberView
from transpiler.syntax import tree

# A method has 255 slots for parameters, and an int takes two.
MAX_ARGUMENTS = 120
_MAX_LISTED = 24
# Java has no `Object` parameter for a key or an element but to let any value be looked for. An int
# must still become an `Integer` there, if that is what the collection holds.
_LOOKUPS = {"get", "getOrDefault", "containsKey", "contains", "remove", "indexOf", "lastIndexOf"}


class Argument:
    """A function is checked only once the overload is chosen, so it has no `value` yet. Its `type`
    has what is written of it, and is `None` for a name that could take any number of arguments."""

    __slots__ = ("node", "type", "value")

    def __init__(self, node: tree.Expr, type: Type | None, value: ir.Expr | None = None) -> None:
        self.node = node
        self.type = type
        self.value = value


class Match:
    """An overload, as it would take a number of arguments. With `gathers`, the last ones are the
    elements of its array."""

    def __init__(
        self, java: JavaTypes, method: MemberView, known: Values, count: int, gathers: bool
    ) -> None:
        self.method = method
        self.gathers = gathers
        self.inference = Inference(java, known, method.bounds)
        self.params = _spread(method.params, count) if gathers else list(method.params)
        self.erased = [sig.erase(param, method.bounds) for param in self.params]
        if method.name in _LOOKUPS and self.params[:1] == [sig.OBJECT]:
            self._look_up_as_held(java)

    def _look_up_as_held(self, java: JavaTypes) -> None:
        ancestors = java.path.ancestors(self.method.seen_from)
        container = ancestors.get("java/util/Map") or ancestors.get("java/util/Collection")
        held = container.arguments[0] if container and container.arguments else None
        if held is not None and not self.inference.is_free(held):
            type_ = self.inference.apply(held)
            if foreign.name_of(type_) in foreign.BOXES or isinstance(type_, ty.NamedType):
                self.params[0] = held


def _spread(params: list[sig.JavaType], count: int) -> list[sig.JavaType]:
    *fixed, array = params
    assert isinstance(array, sig.Array)
    return fixed + [array.element] * (count - len(fixed))


def matches(java: JavaTypes, methods: list[MemberView], known: Values, count: int) -> list[Match]:
    found = [Match(java, m, known, count, False) for m in methods if len(m.params) == count]
    variadic = [m for m in methods if m.is_variadic and len(m.params) <= count + 1]
    return found + [Match(java, method, known, count, True) for method in variadic]


def check_arguments(cx: Body, nodes: list[tree.Expr], guides: list[Match]) -> list[Argument]:
    """Where all the overloads want the same, that guides a generic call in the argument."""
    if len(nodes) > MAX_ARGUMENTS:
        message = f"a Java call can have {MAX_ARGUMENTS} arguments at most"
        raise cx.refuse(nodes[MAX_ARGUMENTS], message, "pass a list instead")
    arguments = []
    for position, node in enumerate(nodes):
        argument = _function(cx, node)
        agreed = len({guide.params[position] for guide in guides}) == 1
        if argument is None:
            want = None
            if agreed and isinstance(node, tree.Call):
                want = guides[0].inference.apply(guides[0].params[position])
            is_generic = isinstance(want, ty.ForeignType) and want.parts
            value = results.uncopied(open_value(cx, node, want if is_generic else None))
            argument = Argument(node, value.type, value)
        if agreed and argument.type is not None:
            guides[0].inference.learn_argument(guides[0].params[position], argument.type)
        arguments.append(argument)
    return arguments


def _function(cx: Body, node: tree.Expr) -> Argument | None:
    if isinstance(node, tree.Lambda):
        place = cx.unit, cx.origin, cx.scope
        params = [resolution.resolve(*place, p.type) if p.type else UNKNOWN for p in node.params]
        result = resolution.resolve_result(*place, node.result)
        body = node.body
        gives = not isinstance(body, tree.Block) or functions.returned_values(body)
        return Argument(
            node, ty.function_of(params, UNKNOWN if gives and not node.result else result)
        )
    symbol = symbol_of(cx, node)
    if symbol is None:
        waits = isinstance(node, tree.Name) and node.name in BUILTINS
    elif isinstance(symbol, ForeignSymbol):
        waits = symbol.is_function
    else:
        waits = isinstance(symbol, FunSymbol) and bool(symbol.type_params)
    return Argument(node, None) if waits else None


def cheapest(java: JavaTypes, candidates: list[Match], arguments: list[Argument]) -> list[Match]:
    """More than one, if the arguments cannot tell them apart."""
    costs = {match: _cost(java, match, arguments) for match in candidates}
    least = min((cost for cost in costs.values() if cost is not None), default=None)
    tied = [match for match, cost in costs.items() if cost is not None and cost == least]
    return [
        match
        for match in tied
        if not any(_is_narrower(java, o, match) and not _is_narrower(java, match, o) for o in tied)
    ]


def _is_narrower(java: JavaTypes, first: Match, second: Match) -> bool:
    if first.gathers and second.gathers:
        # With no argument for the array, its type still counts.
        count = max(len(first.method.params), len(second.method.params))
        shapes = [_spread(list(match.method.erased_params), count) for match in (first, second)]
        return all(map(java.path.is_subtype, *shapes))
    return all(map(java.path.is_subtype, first.erased, second.erased))


def _cost(java: JavaTypes, match: Match, arguments: list[Argument]) -> float | None:
    method = match.method
    if method.is_variadic and not match.gathers and not _is_spread(method, arguments[-1].type):
        return None
    for param, argument in zip(match.params, arguments, strict=True):
        if argument.type is not None:
            match.inference.learn_argument(param, argument.type)
    total: float = fit.VARIADIC if match.gathers else 0
    for param, argument in zip(match.params, arguments, strict=True):
        formals = [match.inference.apply(param)]
        if isinstance(param, sig.TypeVariable) and match.inference.is_free(param):
            # It was inferred from the value, so only its bounds say how well that suits.
            bounds = method.bounds[param] or (sig.OBJECT,)
            formals += [java.resolve(sig.erase(bound, method.bounds), {}) for bound in bounds]
        costs = [_argument_cost(java, argument, formal) for formal in formals]
        if None in costs:
            return None
        total += costs[-1] or 0
    return round(total, 6)


def _is_spread(method: MemberView, last: Type | None) -> bool:
    """Whether the last argument can stand for all the rest. `Object...` could equally take a list
    as one value, and does unless the list is of mixed values."""
    last = last and lattice.present(last)
    if isinstance(last, ty.ListType):
        return method.params[-1] != sig.Array(sig.OBJECT) or last.element in (ANY, UNKNOWN)
    return last is not None and foreign.is_array(last)


def _argument_cost(java: JavaTypes, argument: Argument, formal: Type) -> float | None:
    if argument.type is None:
        return None if fit.function_of(java, formal) is None else fit.CONTAINER
    cost = fit.cost(java, argument.type, formal)
    if cost is None:
        return None
    if type(argument.value) is ir.Constant and not fit.constant_fits(argument.value.value, formal):
        return None if isinstance(argument.value.value, str) else cost + fit.CHECKED
    if argument.value is None and _may_give(argument.type):
        # Its result is not known yet, so an overload that would take any result comes first.
        function = fit.function_of(java, formal)
        return cost + (function is not None and foreign.is_primitive(function[2]))
    return cost


def _may_give(function: Type) -> bool:
    return isinstance(function, ty.FunctionType) and function.result is not UNIT


def no_match(
    cx: Body, node: tree.Node, name: str, methods: list[MemberView], arguments: list[Argument]
) -> Refusal:
    message = f"`{name}` cannot be called with {_described(arguments)}"
    return cx.refuse(node, message, listing("the candidates are:", methods))


def ambiguity(
    cx: Body, node: tree.Node, name: str, tied: list[Match], arguments: list[Argument]
) -> Refusal:
    message = f"more than one `{name}` can be called with {_described(arguments)}"
    heading = "give the arguments their types, as with `as`, to choose among these candidates:"
    return cx.refuse(node, message, listing(heading, [match.method for match in tied]))


def _described(arguments: list[Argument]) -> str:
    names = {None: "a function", lattice.NONE: "none"}
    types = ", ".join(names.get(each.type) or str(each.type) for each in arguments)
    return f"({types})" if types else "no arguments"


def listing(heading: str, methods: list[MemberView]) -> str:
    lines = [str(m) for m in sorted(methods, key=lambda method: (len(method.params), str(method)))]
    if len(lines) > _MAX_LISTED:
        lines[_MAX_LISTED:] = [f"and {len(lines) - _MAX_LISTED} more"]
    return "\n  ".join([heading, *lines])
