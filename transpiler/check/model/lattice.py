"""How types meet, including those that inference has not finished."""

from __future__ import annotations

from transpiler.ir import types as ty
from transpiler.ir.types import ANY, BIGINT, BIGRAT, FLOAT, INT, STRING, Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class _Unknown(ty.Scalar):
    __slots__ = ()

    def spell(self, parts: str) -> str:
        return "_"


# The element of `[]`, until a use of the list decides it. It never reaches a back end.
UNKNOWN = _Unknown("\0")
NONE = ty.optional_of(UNKNOWN)

# Each widens to those after it.
NUMBERS: dict[Type, int] = {INT: 0, BIGINT: 1, BIGRAT: 2, FLOAT: 3}
CONTAINERS = (ty.ListType, ty.SetType, ty.MapType, ty.RecordType)


def is_open(type_: Type) -> bool:
    return "\0" in type_.key


def present(type_: Type) -> Type:
    return type_.inner if isinstance(type_, ty.OptionalType) else type_


def admitting_none(type_: Type) -> Type:
    """What a written type becomes where the program gives it `none` in so many words."""
    return type_ if type_ in NUMBERS or type_ in (ty.BOOL, ty.UNIT) else ty.optional_of(type_)


def describe(type_: Type) -> str:
    return "`none`" if type_ is NONE else f"`{type_}`"


def field_types(record: ty.RecordType) -> dict[str, Type]:
    return {field.name: field.type for field in record.fields}


def with_parts(type_: Type, parts: list[Type]) -> Type:
    """The same kind of type around other parts."""
    if isinstance(type_, ty.ListType):
        return ty.list_of(parts[0])
    if isinstance(type_, ty.SetType):
        return ty.set_of(parts[0])
    if isinstance(type_, ty.MapType):
        return ty.map_of(parts[0], parts[1], type_.ordered)
    if isinstance(type_, ty.OptionalType):
        return ty.optional_of(parts[0])
    if isinstance(type_, ty.HandleType):
        return ty.handle_of(type_.kind, parts[0])
    if isinstance(type_, ty.ForeignType):
        return ty.foreign_of(type_.name, parts)
    if isinstance(type_, ty.FunctionType):
        return ty.function_of(parts[:-1], parts[-1])
    if isinstance(type_, ty.RecordType) and not type_.name:
        return ty.anonymous_record(dict(zip(field_types(type_), parts, strict=True)))
    if isinstance(type_, GenericInstance):
        return type_.reapply(parts)
    return type_


class GenericInstance:
    """Mixed into the instances of a generic record or union."""

    __slots__ = ()

    reapply: Callable[[list[Type]], Type]


def settled(type_: Type) -> Type:
    """What no use has decided is `any`."""
    if not is_open(type_):
        return type_
    return ANY if type_ is UNKNOWN else with_parts(type_, [settled(part) for part in type_.parts])


def same_shape(a: Type, b: Type) -> bool:
    """Whether the two differ in their parts at most."""
    if type(a) is not type(b) or len(a.parts) != len(b.parts) or not a.parts:
        return False
    if isinstance(a, ty.NamedType) and isinstance(b, ty.NamedType):
        if a.name or b.name:
            return (a.library, a.symbol) == (b.library, b.symbol)
        assert isinstance(a, ty.RecordType) and isinstance(b, ty.RecordType)
        return list(field_types(a)) == list(field_types(b))
    if isinstance(a, ty.HandleType) and isinstance(b, ty.HandleType):
        return a.kind == b.kind
    if isinstance(a, ty.ForeignType) and isinstance(b, ty.ForeignType):
        return a.name == b.name
    return True


def join(a: Type, b: Type, otherwise: Type | None = None) -> Type | None:
    """The least type that holds both. `otherwise` stands in wherever they have none."""
    if a is b or b is UNKNOWN or a is ANY:
        return a
    if a is UNKNOWN or b is ANY:
        return b
    if a in NUMBERS and b in NUMBERS:
        return a if NUMBERS[a] > NUMBERS[b] else b
    if isinstance(a, ty.OptionalType) or isinstance(b, ty.OptionalType):
        inner = join(present(a), present(b), otherwise)
        return inner and ty.optional_of(inner)
    if same_shape(a, b):
        parts = [join(x, y, otherwise) for x, y in zip(a.parts, b.parts, strict=True)]
        known = [part for part in parts if part is not None]
        return with_parts(a, known) if len(known) == len(parts) else None
    return _join_record(a, b, otherwise) or _join_record(b, a, otherwise) or otherwise


def _join_record(record: Type, other: Type, otherwise: Type | None) -> Type | None:
    """An anonymous record takes the form of a map or of a declared record that it meets."""
    if not isinstance(record, ty.RecordType) or record.name:
        return None
    if isinstance(other, ty.MapType):
        return join(other, as_map(record), otherwise)
    if isinstance(other, ty.RecordType) and field_types(record).keys() == field_types(other).keys():
        return other if other.name else None
    return None


def as_map(record: ty.RecordType) -> ty.MapType:
    values = {field.type for field in record.fields}
    return ty.map_of(STRING, values.pop() if len(values) == 1 else ANY)


def convertible(source: Type, target: Type) -> bool:
    """Whether copying a `source`, part by part, can give a `target`."""
    if source is target or source in (ANY, UNKNOWN) or target in (ANY, UNKNOWN):
        return True
    if source in NUMBERS and target in NUMBERS:
        return NUMBERS[source] < NUMBERS[target] or source is BIGINT
    if isinstance(source, ty.OptionalType) or isinstance(target, ty.OptionalType):
        return convertible(present(source), present(target))
    if isinstance(source, ty.HandleType | ty.UnionType | ty.ForeignType):
        return is_open(source) and same_shape(source, target)
    if same_shape(source, target):
        return all(map(convertible, source.parts, target.parts))
    if isinstance(source, ty.RecordType) and isinstance(target, ty.MapType):
        return convertible(STRING, target.key_type) and all(
            convertible(field.type, target.value) for field in source.fields
        )
    if isinstance(source, ty.MapType) and isinstance(target, ty.RecordType):
        return convertible(source.key_type, STRING) and all(
            convertible(source.value, field.type) for field in target.fields
        )
    if isinstance(source, ty.RecordType) and isinstance(target, ty.RecordType):
        have, need = field_types(source), field_types(target)
        return (
            not (source.name and target.name)
            and have.keys() == need.keys()
            and all(convertible(have[name], need[name]) for name in need)
        )
    return False
