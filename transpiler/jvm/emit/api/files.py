"""The files of a library's Java API: its class, its types, and the glue that both share."""

from __future__ import annotations

from transpiler.ir import types as ty
from transpiler.ir.surface import OfferedType, Surface
from transpiler.jvm.emit import tree
from transpiler.jvm.emit.api.data import DataWriter, is_live
from transpiler.jvm.emit.api.signatures import ENTRANCE, Signatures
from transpiler.jvm.emit.layout import Layout
from transpiler.jvm.emit.names import facade_class, glue_class, method_name, view_method
from transpiler.jvm.emit.types import Classes, Types
from transpiler.jvm.emit.unit import Unit

_FINAL_CLASS = "public final class"


def api_units(layout: Layout, classes: Classes, surface: Surface) -> list[Unit]:
    """A type that is named like its library shares the library's class, so neither is renamed."""
    facade = facade_class(layout.library.name, layout.names.base_package)
    by_class: dict[str, OfferedType | None] = {**_offered(layout, surface)}
    if surface.functions or surface.variables:
        by_class.setdefault(facade, None)
    units = []
    for name, offered in by_class.items():
        functions = surface.functions if name == facade else []
        variables = surface.variables if name == facade else {}
        unit = Unit(name, _FINAL_CLASS, _comment(layout, surface, offered, name == facade))
        everything = [*functions, *(offered.methods if offered else ())]
        generic = [each for function in everything for each in function.variables]
        generic += offered.written.parts if offered else ()
        api = Signatures(layout, Types(classes, unit), generic)
        if offered:
            statics = {(method_name(each.name), len(each.params)) for each in functions}
            DataWriter(
                api, offered, statics | {(method_name(v.name), 0) for v in variables}
            ).write()
        else:
            unit.members.append(tree.Method("private", "", unit.declaration.name, [], []))
        unit.members += [api.getter(variable, comment) for variable, comment in variables.items()]
        unit.members += map(api.forwarder, functions)
        units.append(unit)
    return units


def glue(layout: Layout, classes: Classes, surface: Surface, stub: bool = False) -> Unit:
    """It makes Java's value from Mochi's, for the classes that Mochi code uses."""
    name = glue_class(layout.library.name, layout.names.base_package)
    unit = Unit(name, _FINAL_CLASS, "For generated code only.")
    unit.reserve("value", "viewer", "fields", ENTRANCE)
    types, struct = Types(classes, unit), unit.runtime("Struct")
    if not stub and (
        surface.functions or surface.variables or any(t.methods for t in surface.types)
    ):
        entrance = unit.runtime("interop.Entrance")
        top_level = tree.New(unit.name_of(layout.parts[0].class_name), [])
        unit.members.append(
            tree.Field("static final", entrance, ENTRANCE, tree.New(entrance, [top_level]))
        )
    parameters, result = [f"{struct} value", f"{struct}.Viewer viewer"], types.java(ty.ANY)
    for qualified, offered in sorted(_offered(layout, surface).items()):
        written = offered.written
        diamond = "<>" if written.parts else ""
        for rank, inner, count in _constructors(layout, written, qualified):
            method = tree.Method(
                "public static native", result, view_method(written, rank), parameters, None
            )
            unit.members.append(method)
            if stub:
                continue
            made = unit.name_of(qualified) + inner + diamond
            fields = tree.Call(tree.Atom("viewer"), "fields", [tree.Atom("value")])
            values: list[tree.Expr] = [
                unit.call("Any.known", [tree.Atom(f"fields[{i}]")]) for i in range(count)
            ]
            method.modifiers = "public static"
            if is_live(offered):
                method.body = tree.returning(tree.New(made, [tree.Atom("value")]))
            else:
                method.body = [
                    tree.Local(f"{result}[]", "fields", fields),
                    *tree.returning(tree.New(made, values)),
                ]
    return unit


def api_stubs(layout: Layout, classes: Classes, surface: Surface) -> list[Unit]:
    """Other libraries only name these types, in their own signatures."""
    units = [glue(layout, classes, surface, stub=True)]
    for name, offered in _offered(layout, surface).items():
        units.append(Unit(name, "public interface"))
        variables = ", ".join(f"T${at}" for at in range(len(offered.written.parts)))
        units[-1].declaration.parameters = variables and f"<{variables}>"
    return units if units[1:] else []


def _offered(layout: Layout, surface: Surface) -> dict[str, OfferedType]:
    return {
        layout.names.offered_class(each.written): each
        for each in surface.types
        if each.erased.key not in ty.TEXTUAL_RECORDS
    }


def _constructors(layout: Layout, type: ty.NamedType, qualified: str) -> list[tuple[int, str, int]]:
    """The rank of each, what follows the type's name in its class's, and its number of fields."""
    if isinstance(type, ty.RecordType):
        return [(-1, "", len(type.fields))]
    assert isinstance(type, ty.UnionType)
    names = layout.names.variants([v.name for v in type.variants], qualified.rpartition(".")[2])
    return [(rank, f".{names[v.name]}", len(v.fields)) for rank, v in enumerate(type.variants)]


def _comment(layout: Layout, surface: Surface, offered: OfferedType | None, is_facade: bool) -> str:
    paragraphs = [offered.comment] if offered else []
    if is_facade:
        paragraphs.append(surface.comment or f"The Mochi library `{layout.library.name}`.")
        paragraphs += (
            f"`{name}` is for Mochi callers only: its body does not accept every type."
            for name in surface.left_out
        )
    return "\n\n".join(filter(None, paragraphs))
