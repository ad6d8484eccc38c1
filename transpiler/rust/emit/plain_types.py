"""The ordinary Rust types that stand for Mochi's in a library crate's API, and their copying."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from transpiler.ir import types
from transpiler.ir.types import NamedType, RecordType, Type, UnionType
from transpiler.rust.emit import tree as rust
from transpiler.rust.emit.construction import struct_value
from transpiler.rust.emit.layout import PLAIN, Enum, Struct
from transpiler.rust.emit.modules import Module

_ORDERED_KEYS = (types.INT, types.BOOL, types.STRING)
_DERIVE = "#[derive(Clone, Debug, PartialEq)]"
# A type that contains itself is copied by recursion.
_CHECK_STACK = rust.Call("rt::check_stack", rust.Atom("Site::UNKNOWN"))


def to_mochi(reference: rust.Expr) -> rust.Expr:
    return rust.Call("rt::ToMochi::to_mochi", reference)


def from_mochi(value: rust.Expr) -> rust.Expr:
    return rust.Call("rt::FromMochi::from_mochi", rust.Unary("&", value))


def is_slice(type: Type) -> bool:
    """Whether it is given as a slice and kept as a `Vec`."""
    if isinstance(type, types.MapType):
        return type.ordered or type.key_type not in _ORDERED_KEYS
    return isinstance(type, (types.ListType, types.SetType))


class PlainTypes:
    """They are declared in the crate's root, `root`."""

    __slots__ = ("_declared", "_layouts", "_root", "names")

    def __init__(self, root: Module, used: Iterable[Type]) -> None:
        self._root = root
        self._layouts = root.crate.layouts
        found = root.crate.survey.reachable(used).values()
        self._declared = [t for t in found if isinstance(t, NamedType) and not self._is_agent(t)]
        layouts: dict[str, Struct | Enum] = {**self._layouts.structs, **self._layouts.enums}
        self.names = {t.key: root.type_names.claim(layouts[t.key].name) for t in self._declared}

    def _is_agent(self, type: NamedType) -> bool:
        """An agent's state stays with its mailbox."""
        is_shared = isinstance(type, RecordType) and self._layouts.structs[type.key].form != PLAIN
        return is_shared and types.MAILBOX in types.contents(type)

    def spell(self, type: Type, string: str = "String") -> str:
        if type is types.STRING:
            return string
        if is_slice(type):
            return f"Vec<{self.element(type, string)}>"
        if isinstance(type, (types.OptionalType, types.MapType)):
            name = "std::collections::BTreeMap" if isinstance(type, types.MapType) else "Option"
            return f"{name}<{', '.join(self.spell(part, string) for part in type.parts)}>"
        return self.names.get(type.key) or self._root.spell(type)

    def element(self, type: Type, string: str) -> str:
        parts = [self.spell(part, string) for part in type.parts]
        return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"

    def declarations(self) -> list[rust.Item]:
        items: list[rust.Item] = []
        for type_ in self._declared:
            items += self._union(type_) if isinstance(type_, UnionType) else self._record(type_)
        return items

    def _record(self, record: NamedType) -> list[rust.Item]:
        name, struct = self.names[record.key], self._layouts.structs[record.key]
        members = [f"pub {member}," for member in self._members(struct)]
        inward = self._built(record, struct, lambda f: rust.Unary("&", rust.Atom(f"self.{f}")))
        return [
            rust.Braced(f"pub struct {name}", members, _DERIVE),
            *self._copying(record, inward, self._copied("Self", struct)),
        ]

    def _union(self, union: UnionType) -> list[rust.Item]:
        enum, inner = self._layouts.enums[union.key], self._root.spell(union)
        members: list[str] = []
        inward: list[tuple[str, rust.Expr]] = []
        outward: list[tuple[str, rust.Expr]] = []
        for label, name in enum.variant_names.items():
            ours, theirs, struct = f"Self::{name}", f"{inner}::{name}", enum.payloads.get(label)
            if struct is None:
                members.append(f"{name},")
                inward.append((ours, rust.Atom(theirs)))
                outward.append((theirs, rust.Atom(ours)))
                continue
            members.append(f"{name} {{ {', '.join(self._members(struct))} }},")
            # A field's own name could be that of a variant in Rust's prelude.
            bindings = ", ".join(f"{f}: __{f}" for f in struct.field_names.values())
            payload = self._built(union, struct, lambda field: rust.Atom(f"__{field}"))
            inward.append((f"{ours} {{ {bindings} }}", rust.Call(theirs, payload)))
            outward.append((f"{theirs}(value)", self._copied(ours, struct)))
        return [
            rust.Braced(f"pub enum {self.names[union.key]}", members, _DERIVE),
            *self._copying(
                union,
                rust.Match(rust.Atom("self"), inward),
                rust.Match(rust.Atom("value"), outward),
            ),
        ]

    def _members(self, struct: Struct) -> list[str]:
        members = []
        for field in struct.fields:
            is_optional = isinstance(field.type, types.OptionalType)
            inner = field.type.parts[0] if is_optional else field.type
            text = self.spell(inner)
            if inner.key in struct.cycle and inner.key in self.names:
                text = f"Box<{text}>"
            text = f"Option<{text}>" if is_optional else text
            members.append(f"{struct.field_names[field.name]}: {text}")
        return members

    def _built(
        self, owner: NamedType, struct: Struct, reference: Callable[[str], rust.Expr]
    ) -> rust.Expr:
        values = [to_mochi(reference(name)) for name in struct.field_names.values()]
        return struct_value(self._root, owner, struct, values)

    def _copied(self, path: str, struct: Struct) -> rust.Expr:
        fields = []
        for label, name in struct.field_names.items():
            field: rust.Expr = rust.Field(rust.Atom("value"), name)
            field = rust.MethodCall(field, "read") if label in struct.slots else field
            fields.append((name, from_mochi(field)))
        return rust.StructLiteral(path, fields)

    def _copying(self, type: NamedType, inward: rust.Expr, outward: rust.Expr) -> list[rust.Item]:
        name, inner = self.names[type.key], self._root.spell(type)
        to = rust.Function("fn to_mochi", ["&self"], inner, rust.Block([_CHECK_STACK], inward))
        body = rust.Block([_CHECK_STACK], outward)
        back = rust.Function("fn from_mochi", [f"value: &{inner}"], "Self", body)
        return [
            rust.Group(f"impl rt::ToMochi<{inner}> for {name}", [to], "#[doc(hidden)]"),
            rust.Group(f"impl rt::FromMochi<{inner}> for {name}", [back], "#[doc(hidden)]"),
        ]
