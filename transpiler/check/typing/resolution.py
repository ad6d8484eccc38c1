"""From types as written to the IR's types."""

from __future__ import annotations

from itertools import chain

from transpiler.check.model import advice
from transpiler.check.model.context import RECORD_RULES, Refusal, Unit, refusal
from transpiler.check.model.host import ForeignSymbol
from transpiler.check.model.lattice import with_parts
from transpiler.check.model.symbols import (
    Broken,
    FunSymbol,
    GenericRecord,
    GenericUnion,
    Namespace,
    Origin,
    Scope,
    Traits,
    TypeSymbol,
)
from transpiler.diagnostics import did_you_mean
from transpiler.ir import types as ty
from transpiler.ir.types import UNIT, Type
from transpiler.syntax import tree

SCALARS: dict[str, Type] = {
    "int": ty.INT,
    "int64": ty.INT,
    "float": ty.FLOAT,
    "bool": ty.BOOL,
    "string": ty.STRING,
    "bigint": ty.BIGINT,
    "bigrat": ty.BIGRAT,
    "time": ty.TIME,
    "duration": ty.DURATION,
    "any": ty.ANY,
    "unit": UNIT,
    "void": UNIT,
}
_ARITIES = {"list": 1, "set": 1, "map": 2, "omap": 2, "chan": 1, "stream": 1, "sub": 1, "future": 1}
BUILT_IN_TYPES = (*SCALARS, *_ARITIES)
# Both stop generic code that wraps its own type argument for ever.
MAX_GENERIC_DEPTH = 64
MAX_TYPE_TEXT = 100_000
# A Java method has 255 slots for parameters, and an `int` or a `float` takes two.
MAX_MEMBERS = 120


def with_type_arguments(scope: Scope, origin: Origin, names: list[str], args: list[Type]) -> Scope:
    inner = Scope(scope)
    for name, argument in zip(names, args, strict=True):
        symbol = inner.types[name] = TypeSymbol(name, None, scope, origin)
        symbol.instances[()] = argument
    return inner


def resolve(unit: Unit, origin: Origin, scope: Scope, node: tree.Type) -> Type:
    """The type of a value. One that is written `unit` can only be none."""
    type_ = resolve_result(unit, origin, scope, node)
    return ty.ANY if type_ is UNIT else type_


def resolve_result(unit: Unit, origin: Origin, scope: Scope, node: tree.Type | None) -> Type:
    if node is None:
        return UNIT
    if type(node) is tree.NamedType:
        return _named(unit, origin, scope, node)
    if isinstance(node, tree.OptionalType):
        return ty.optional_of(resolve(unit, origin, scope, node.inner))
    if isinstance(node, tree.FunType):
        if len(node.params) > MAX_MEMBERS:
            raise too_many(origin, node.params[MAX_MEMBERS], "parameters")
        params = [resolve(unit, origin, scope, param) for param in node.params]
        if node.result is None and any(map(_is_written_any, node.params)):
            # Older programs write `fun(any)` for a function that is dynamic in its result too.
            return ty.function_of(params, ty.ANY)
        return ty.function_of(params, resolve_result(unit, origin, scope, node.result))
    assert isinstance(node, tree.RecordType)
    fields = resolve_fields(unit, origin, scope, node.fields)
    return ty.anonymous_record({field.name: field.type for field in fields})


def _named(unit: Unit, origin: Origin, scope: Scope, node: tree.NamedType) -> Type:
    outermost = scope.type(node.parts[0])
    if outermost is None and len(node.parts) == 1 and not node.args and node.parts[0] in SCALARS:
        return SCALARS[node.parts[0]]
    arguments = [resolve(unit, origin, scope, argument) for argument in node.args]
    if outermost and isinstance(outermost.foreign, ForeignSymbol):
        if notes := unit.notes(origin):
            first = tree.NamedType(node.start, node.end, node.parts[:1], [])
            notes.written(origin, scope, first, outermost)
        return outermost.foreign.type(unit, origin, node, arguments)
    symbol = find_type(unit, origin, scope, node)
    name = node.parts[-1]
    if symbol is None and name == "Type" and origin.is_standard:
        return ty.TYPE
    if symbol is None and name not in SCALARS and name not in _ARITIES:
        if unit.is_explained(name):
            raise Refusal
        known = chain(scope.type_names(), BUILT_IN_TYPES)
        near = advice.on_qualifying(scope, name, is_type=True) or unit.near_miss(name, known)
        hint = near or f"declare it, as in `type {name} {{ ... }}`"
        raise refusal(origin, node, f"there is no type named `{name}`", hint)
    arity = len(symbol.type_params) if symbol else _ARITIES.get(name, 0)
    if symbol is None and not arguments:
        arguments = [ty.ANY] * arity
    if len(arguments) != arity:
        message = f"`{name}` takes {plural(arity, 'type argument')}, not {len(arguments)}"
        raise refusal(origin, node, message)
    return instantiate(unit, symbol, arguments) if symbol else built_in(name, arguments)


def _is_written_any(node: tree.Type) -> bool:
    return isinstance(node, tree.NamedType) and node.parts == ["any"]


def plural(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"


def find_type(unit: Unit, origin: Origin, scope: Scope, node: tree.NamedType) -> TypeSymbol | None:
    """A qualified name must exist."""
    first = node.parts[0]
    symbol = _exported_type(unit, origin, scope, node) if node.parts[1:] else scope.type(first)
    if symbol and (notes := unit.notes(origin)):
        notes.written(origin, scope, node, symbol)
    return symbol


def _exported_type(unit: Unit, origin: Origin, scope: Scope, node: tree.NamedType) -> TypeSymbol:
    alias, name = node.parts[0], ".".join(node.parts[1:])
    library = scope.value(alias)
    if isinstance(library, Broken):
        raise Refusal
    if not isinstance(library, Namespace):
        hint = advice.on_importing(unit, scope, alias)
        raise refusal(origin, node, f"nothing is imported as `{alias}`", hint)
    symbol = library.members.type(name)
    if symbol is None:
        raise missing_member(unit, origin, node, library, name, [*library.members.type_names()])
    return symbol


def missing_member(
    unit: Unit, origin: Origin, node: tree.Node, library: Namespace, name: str, known: list[str]
) -> Refusal:
    if name in unit.lost_names:
        return Refusal()
    hint = did_you_mean(name, known) or "only what is declared with `export` can be used here"
    return refusal(origin, node, f"`{library.name}` does not export `{name}`", hint)


def built_in(name: str, arguments: list[Type]) -> Type:
    if name in SCALARS:
        return SCALARS[name]
    if name == "list":
        return ty.list_of(arguments[0])
    if name == "set":
        return ty.set_of(arguments[0])
    if name in ("map", "omap"):
        return ty.map_of(arguments[0], arguments[1], name == "omap")
    return ty.handle_of(name, arguments[0])


def too_many(origin: Origin, first_extra: tree.Node, what: str) -> Refusal:
    message = f"there are over {MAX_MEMBERS} {what} here"
    return refusal(origin, first_extra, message, "gather some of them in a record of their own")


def resolve_fields(
    unit: Unit, origin: Origin, scope: Scope, nodes: list[tree.FieldDecl]
) -> list[ty.Field]:
    if len(nodes) > MAX_MEMBERS:
        unit.report(too_many(origin, nodes[MAX_MEMBERS], "fields"))
    fields: dict[str, ty.Field] = {}
    for node in nodes:
        type_: Type = ty.ANY
        try:
            if node.name in fields:
                raise refusal(origin, node, f"the field `{node.name}` is declared twice")
            type_ = resolve(unit, origin, scope, node.type)
        except Refusal as refused:
            unit.report(refused)
        fields.setdefault(node.name, ty.Field(node.name, type_))
    return list(fields.values())


def instantiate(unit: Unit, symbol: TypeSymbol, arguments: list[Type]) -> Type:
    key = tuple(arguments)
    if key in symbol.instances:
        return symbol.instances[key]
    node, origin = symbol.declaration, symbol.origin
    assert node is not None
    if unit.type_depth > MAX_GENERIC_DEPTH or any(len(a.key) > MAX_TYPE_TEXT for a in key):
        message = f"`{symbol.name}` needs ever larger instances of itself"
        raise refusal(origin, node, message, "inside it, give it only its own type parameters")
    scope = with_type_arguments(symbol.scope, origin, symbol.type_params, arguments)
    unit.type_depth += bool(key)
    try:
        if isinstance(node, tree.AliasDecl):
            symbol.instances[key] = _alias(unit, symbol, node, scope)
        elif isinstance(node, tree.UnionDecl):
            _union(unit, symbol, node, scope, key)
        else:
            _record(unit, symbol, node, scope, key)
    finally:
        unit.type_depth -= bool(key)
    return symbol.instances[key]


def renewed(unit: Unit, type_: Type) -> Type:
    """A type from an earlier attempt at the library, made again of this attempt's declarations."""
    parts = [renewed(unit, part) for part in type_.parts]
    if not (isinstance(type_, ty.NamedType) and type_.name):
        return with_parts(type_, parts)
    symbol = unit.named_types.get((type_.library, type_.symbol))
    return instantiate(unit, symbol, parts) if symbol else ty.ANY


def _alias(unit: Unit, symbol: TypeSymbol, node: tree.AliasDecl, scope: Scope) -> Type:
    if symbol.resolving:
        message = f"the type `{symbol.name}` is defined as itself"
        raise refusal(symbol.origin, node, message, "only a record or a union can contain itself")
    symbol.resolving = True
    try:
        type_ = resolve_result(unit, symbol.origin, scope, node.type)
    finally:
        symbol.resolving = False
    if len(type_.key) > MAX_TYPE_TEXT:
        message = f"the type `{symbol.name}` is over {MAX_TYPE_TEXT:,} characters long in full"
        raise refusal(symbol.origin, node, message, "declare a part of it as a record")
    return type_


def _register(unit: Unit, symbol: TypeSymbol, type_: ty.NamedType) -> None:
    symbol.instances[type_.parts] = type_
    unit.type_symbols[type_] = unit.named_types[type_.library, type_.symbol] = symbol
    if isinstance(type_, GenericRecord | GenericUnion):
        type_.reapply = lambda arguments: instantiate(unit, symbol, arguments)
    else:
        unit.library.types.append(type_)


def _union(
    unit: Unit, symbol: TypeSymbol, node: tree.UnionDecl, scope: Scope, key: tuple[Type, ...]
) -> None:
    origin = symbol.origin
    union = (GenericUnion if key else ty.UnionType)(origin.library, symbol.name, symbol.symbol, key)
    _register(unit, symbol, union)
    seen = set()
    for declared in node.variants:
        if declared.name in seen:
            message = f"the variant `{declared.name}` is declared twice"
            unit.report(refusal(origin, declared, message))
        seen.add(declared.name)
        variant = ty.Variant(union, declared.name)
        union.variants.append(variant)
        variant.fields = resolve_fields(unit, origin, scope, declared.fields)


def _record(
    unit: Unit,
    symbol: TypeSymbol,
    node: tree.RecordDecl | tree.StreamDecl | tree.AgentDecl,
    scope: Scope,
    key: tuple[Type, ...],
) -> None:
    origin = symbol.origin
    kind = GenericRecord if key else ty.RecordType
    record = kind(origin.library, symbol.name, symbol.symbol, key)
    _register(unit, symbol, record)
    if not isinstance(node, tree.RecordDecl):
        RECORD_RULES[type(node)](unit, origin, scope, node, record)
        return
    record.fields = resolve_fields(unit, origin, scope, node.fields)
    traits = unit.traits[record] = Traits("record")
    for method in node.methods:
        if method.name in traits.methods or record.field(method.name):
            message = f"`{record.name}` already has a member named `{method.name}`"
            unit.report(refusal(origin, method, message))
        traits.methods[method.name] = FunSymbol(method.name, method, scope, origin)
        traits.methods[method.name].receiver = record
