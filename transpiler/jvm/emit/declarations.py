"""Gives each type of a library, and each structural type that it uses, a Java file."""

from __future__ import annotations

from transpiler.ir import types as ty
from transpiler.jvm.emit.function_types import declare_function_type
from transpiler.jvm.emit.layout import Layout
from transpiler.jvm.emit.records import RecordWriter
from transpiler.jvm.emit.types import Classes, Types, changes
from transpiler.jvm.emit.unit import Unit


def declare_types(layout: Layout, classes: Classes) -> list[Unit]:
    """To be called once the code is lowered, which shows what the private types need."""
    library = layout.library
    own = library.types
    exported = [each for each in own if each.exported]
    held = ty.reachable([*own, *classes.boxed])
    keys = {*classes.keys, *(t.parts[0] for t in held if isinstance(t, (ty.MapType, ty.SetType)))}
    # A key that can change is copied, through `any`.
    dynamic = set(ty.reachable([*exported, *classes.boxed, *filter(changes, keys)]))
    comparable = set(ty.reachable([*exported, *classes.compared, *keys]))

    units = []
    for each in own:
        types = _open(classes, each)
        _declare(RecordWriter(types, each in dynamic, each in comparable), each)
        units.append(types.unit)
    return units


def declare_stubs(layout: Layout, classes: Classes) -> list[Unit]:
    units = []
    for each in layout.library.types:
        if each.exported:
            types = _open(classes, each)
            _declare(RecordWriter(types, dynamic=False, comparable=False), each)
            units.append(types.unit)
    return units


def declare_structural(classes: Classes) -> dict[ty.Type, Unit]:
    """The text depends on the type alone, so it has all that any library might need."""
    units = {}
    # The list grows as one type mentions another.
    for each in classes.structural:
        types = _open(classes, each)
        if isinstance(each, ty.FunctionType):
            declare_function_type(types, each)
        elif isinstance(each, ty.NamedType):
            _declare(RecordWriter(types, dynamic=True, comparable=True), each)
        units[each] = types.unit
    return units


def _open(classes: Classes, type: ty.Type) -> Types:
    return Types(classes, Unit(classes.of(type), "public final class", f"The Mochi type `{type}`."))


def _declare(writer: RecordWriter, type: ty.NamedType) -> None:
    if isinstance(type, ty.UnionType):
        writer.union(type)
    else:
        assert isinstance(type, ty.RecordType)
        writer.record(type)
