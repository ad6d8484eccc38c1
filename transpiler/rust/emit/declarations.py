"""The structs and enums of records and unions."""

from __future__ import annotations

from transpiler.analysis.change import can_change, is_agent
from transpiler.ir.types import NamedType, RecordType, UnionType
from transpiler.rust.emit import tree as rust
from transpiler.rust.emit.layout import Struct
from transpiler.rust.emit.modules import Module
from transpiler.rust.emit.printer import quote


def declare_type(type: NamedType, module: Module) -> list[rust.Item]:
    if isinstance(type, RecordType):
        struct = module.crate.layouts.structs[type.key]
        return _declare_struct(struct, _traits(type, module), module)
    assert isinstance(type, UnionType)
    return _declare_union(type, module)


def _traits(type: NamedType, module: Module) -> str:
    """The constants of the runtime's `Record` or `Value` that hold for it."""
    structs = module.crate.layouts.structs
    sets_change = bool(module.crate.survey.resized)
    found = {
        "CYCLIC": type.key in module.crate.survey.cyclic,
        "CHANGES": can_change(type, lambda record: bool(structs[record.key].slots), sets_change),
        "IS_AGENT": is_agent(type),
    }
    return "".join(f" {name}" for name, holds in found.items() if holds)


def _declare_struct(struct: Struct, traits: str, module: Module) -> list[rust.Item]:
    members, labels = [], []
    for field in struct.fields:
        name, spelling = struct.field_names[field.name], module.spell(field.type)
        members.append(
            f"pub {name}: {f'Slot<{spelling}>' if field.name in struct.slots else spelling},"
        )
        labels.append(f"{name} {quote(field.name)}")
    return [
        rust.Braced(f"pub struct {struct.name}", members),
        rust.Macro(
            "rt::record!", f"{struct.form} {struct.name} {quote(struct.label)}{traits}", labels
        ),
    ]


def _declare_union(union: UnionType, module: Module) -> list[rust.Item]:
    enum = module.crate.layouts.enums[union.key]
    traits = _traits(union, module)
    members, empty, filled = [], [], []
    for position, (label, name) in enumerate(enum.variant_names.items()):
        payload = enum.payloads.get(label)
        if payload is None:
            members.append(f"{name},")
            empty.append(f"{position} {name} {quote(label)}")
        else:
            members.append(f"{name}({module.struct_type(union, payload)}),")
            filled.append(f"{position} {name}")
    items: list[rust.Item] = [
        rust.Braced(f"pub enum {enum.name}", members),
        rust.Macro("rt::union!", f"{enum.name} {quote(union.name)}{traits}", empty, filled),
    ]
    for payload in enum.payloads.values():
        items += _declare_struct(payload, traits, module)
    return items
