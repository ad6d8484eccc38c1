"""Types. Two types are the same exactly when they are the same object.

Build composite types with the functions at the end of this file, which intern them.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from weakref import WeakValueDictionary

from transpiler.source import MODULE_LIBRARIES


class Type:
    """`key` names the type in full: it is unique in a program and the same on every run."""

    __slots__ = ("__weakref__", "_list", "key", "parts")

    def __init__(self, key: str, parts: tuple[Type, ...] = ()) -> None:
        self.key = key
        # The types written inside this one. The fields of a declared type are not among them.
        self.parts = parts
        # Lists are asked for so often that each type keeps its own.
        self._list: ListType | None = None

    def __repr__(self) -> str:
        return self.spell(", ".join(map(repr, self.parts)))

    def spell(self, parts: str) -> str:
        """The type as a user would write it."""
        return self.key


class Scalar(Type):
    __slots__ = ()


INT = Scalar("int")
FLOAT = Scalar("float")
BOOL = Scalar("bool")
STRING = Scalar("string")
BIGINT = Scalar("bigint")
BIGRAT = Scalar("bigrat")
TIME = Scalar("time")
DURATION = Scalar("duration")
ANY = Scalar("any")
# Only ever the result of a function or of an expression that is a statement: never a value.
UNIT = Scalar("unit")
MAILBOX = Scalar("mailbox")
SUPERVISOR = Scalar("supervisor")
# A type at run time. Only the standard library has these, and keeps none in a container.
TYPE = Scalar("type")

# Copied freely, and never boxed in typed code.
PRIMITIVES = frozenset((INT, FLOAT, BOOL))


class ListType(Type):
    """`append` gives another list. Only the standard library or a foreign call resizes one."""

    __slots__ = ("element",)

    def __init__(self, element: Type) -> None:
        super().__init__(f"list<{element.key}>", (element,))
        self.element = element

    def spell(self, parts: str) -> str:
        return f"list<{parts}>"


class ArrayType(ListType):
    """A list that is only indexed, measured and walked. Only `passes/arrays` makes them."""

    __slots__ = ()

    def __init__(self, element: Type) -> None:
        super().__init__(element)
        self.key = f"array<{element.key}>"

    def spell(self, parts: str) -> str:
        return f"array<{parts}>"


class SetType(Type):
    """`add` gives another set, and it is resized as a list is. It keeps insertion order."""

    __slots__ = ("element",)

    def __init__(self, element: Type) -> None:
        super().__init__(f"set<{element.key}>", (element,))
        self.element = element

    def spell(self, parts: str) -> str:
        return f"set<{parts}>"


class MapType(Type):
    """Keys are of any type, hashed by content. An `ordered` map keeps insertion order."""

    __slots__ = ("key_type", "ordered", "value")

    def __init__(self, key_type: Type, value: Type, ordered: bool) -> None:
        name = "omap" if ordered else "map"
        super().__init__(f"{name}<{key_type.key},{value.key}>", (key_type, value))
        self.key_type = key_type
        self.value = value
        self.ordered = ordered

    def spell(self, parts: str) -> str:
        return f"{'omap' if self.ordered else 'map'}<{parts}>"


class OptionalType(Type):
    """`inner` is never optional, `any` or `unit`."""

    __slots__ = ("inner",)

    def __init__(self, inner: Type) -> None:
        super().__init__(f"optional<{inner.key}>", (inner,))
        self.inner = inner

    def spell(self, parts: str) -> str:
        return f"{parts}?"


class FunctionType(Type):
    """A function value keeps all of its arguments: they arrive owned."""

    __slots__ = ("params", "result")

    def __init__(self, params: tuple[Type, ...], result: Type) -> None:
        super().__init__(f"fun({','.join(p.key for p in params)}):{result.key}", (*params, result))
        self.params = params
        self.result = result

    def __repr__(self) -> str:
        result = "" if self.result is UNIT else f": {self.result}"
        return f"fun({', '.join(map(repr, self.params))}){result}"


class HandleType(Type):
    """`kind` is chan, stream, sub or future. Handles compare by identity."""

    __slots__ = ("element", "kind")

    def __init__(self, kind: str, element: Type) -> None:
        super().__init__(f"{kind}<{element.key}>", (element,))
        self.kind = kind
        self.element = element

    def spell(self, parts: str) -> str:
        return f"{self.kind}<{parts}>"


class ForeignType(Type):
    """A class of the host platform, as its source names it, with its type arguments as `parts`."""

    __slots__ = ("name",)

    # The name of an array, whose one part is its element.
    ARRAY = "[]"

    def __init__(self, name: str, arguments: tuple[Type, ...]) -> None:
        super().__init__(f"foreign {name}<{','.join(a.key for a in arguments)}>", arguments)
        self.name = name

    def spell(self, parts: str) -> str:
        if self.name == self.ARRAY:
            return f"{parts}[]"
        return f"{self.name}<{parts}>" if parts else self.name


class Field:
    __slots__ = ("name", "type")

    def __init__(self, name: str, type: Type) -> None:
        self.name = name
        self.type = type


# The standard library's records that are written and read as one value, by their keys.
DECIMAL_KEY, DATE_KEY = f"{MODULE_LIBRARIES}decimal:Decimal", f"{MODULE_LIBRARIES}date:Date"
TEXTUAL_RECORDS = {DECIMAL_KEY: "decimal", DATE_KEY: "date"}


class NamedType(Type):
    """A record or a union. An instance of a generic type has its arguments as `parts`.

    `name` is what programs print. `symbol` is unique among the types of `library`, even on a disk
    that ignores case, and is none of its `inner_names`.
    """

    __slots__ = ("exported", "library", "name", "symbol")

    def __init__(self, library: str, name: str, symbol: str, arguments: tuple[Type, ...]) -> None:
        suffix = f"<{','.join(a.key for a in arguments)}>" if arguments else ""
        super().__init__(f"{library}:{symbol}{suffix}", arguments)
        self.library = library
        self.name = name
        self.symbol = symbol
        # Whether another library can come by a value of this type.
        self.exported = False

    @property
    def run_time_name(self) -> str:
        """With a dot, which no program's type has, `runtime/std` knows a textual record."""
        module = TEXTUAL_RECORDS.get(self.key)
        return f"{module}.{self.name}" if module else self.name

    @property
    def structural(self) -> bool:
        """No library owns it: each one that uses it generates it, identically, from its `key`."""
        return bool(self.parts) or not self.name

    def spell(self, parts: str) -> str:
        return f"{self.name}<{parts}>" if parts else self.name


class RecordType(NamedType):
    """An anonymous record has no name or library, and its fields are sorted by name.

    Inside `any` it behaves as a map from field names, as does a declared record, which also
    prints its name under `__name`.
    """

    __slots__ = ("fields", "mutable")

    def __init__(
        self, library: str, name: str, symbol: str, arguments: tuple[Type, ...] = ()
    ) -> None:
        super().__init__(library, name, symbol, arguments)
        self.fields: list[Field] = []
        # A pass clears this where it proves that no field is ever assigned.
        self.mutable = True

    def field(self, name: str) -> Field | None:
        for field in self.fields:
            if field.name == name:
                return field
        return None

    def __repr__(self) -> str:
        if self.name:
            return super().__repr__()
        return "{" + ", ".join(f"{f.name}: {f.type}" for f in self.fields) + "}"


class Variant:
    """One case of a union. Its fields are never assigned."""

    __slots__ = ("fields", "name", "union")

    def __init__(self, union: UnionType, name: str) -> None:
        self.union = union
        self.name = name
        self.fields: list[Field] = []


class UnionType(NamedType):
    __slots__ = ("variants",)

    def __init__(
        self, library: str, name: str, symbol: str, arguments: tuple[Type, ...] = ()
    ) -> None:
        super().__init__(library, name, symbol, arguments)
        self.variants: list[Variant] = []


def list_of(element: Type) -> ListType:
    if element._list is None:
        element._list = ListType(element)
    return element._list


def array_of(element: Type) -> ArrayType:
    return _intern(ArrayType(element))  # type: ignore[return-value]


def set_of(element: Type) -> SetType:
    return _intern(SetType(element))  # type: ignore[return-value]


def map_of(key: Type, value: Type, ordered: bool = False) -> MapType:
    return _intern(MapType(key, value, ordered))  # type: ignore[return-value]


def optional_of(inner: Type) -> Type:
    if inner is ANY or inner is UNIT:
        return ANY
    return inner if isinstance(inner, OptionalType) else _intern(OptionalType(inner))


def function_of(params: Iterable[Type], result: Type) -> FunctionType:
    return _intern(FunctionType(tuple(params), result))  # type: ignore[return-value]


def handle_of(kind: str, element: Type) -> HandleType:
    return _intern(HandleType(kind, element))  # type: ignore[return-value]


def foreign_of(name: str, arguments: Iterable[Type] = ()) -> ForeignType:
    return _intern(ForeignType(name, tuple(arguments)))  # type: ignore[return-value]


def mentions_foreign(type: Type) -> bool:
    return "foreign " in type.key and (
        isinstance(type, ForeignType) or any(map(mentions_foreign, type.parts))
    )


def anonymous_record(fields: dict[str, Type]) -> RecordType:
    names = sorted(fields)
    record = RecordType("", "", "", tuple(fields[name] for name in names))
    record.key = "{" + ",".join(f"{name}:{fields[name].key}" for name in names) + "}"
    record.fields = [Field(name, fields[name]) for name in names]
    return _intern(record)  # type: ignore[return-value]


# A key names the parts without holding them, so that a type that contains itself can be freed.
_interned: WeakValueDictionary[tuple[object, ...], Type] = WeakValueDictionary()


def _intern(fresh: Type) -> Type:
    return _interned.setdefault((fresh.key, *map(id, fresh.parts)), fresh)


def contents(type: Type) -> list[Type]:
    """The types directly inside a value of this type, and its type arguments."""
    if isinstance(type, RecordType):
        return [*type.parts, *(field.type for field in type.fields)]
    if isinstance(type, UnionType):
        return [*type.parts, *(f.type for variant in type.variants for f in variant.fields)]
    return list(type.parts)


def reachable(roots: Iterable[Type]) -> Iterator[Type]:
    """The roots and every type inside them, each once, in a stable order."""
    pending = list(roots)[::-1]
    seen: set[Type] = set()
    while pending:
        found = pending.pop()
        if found not in seen:
            seen.add(found)
            yield found
            pending += contents(found)[::-1]
