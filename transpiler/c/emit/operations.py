"""The inline functions that each type gets: to make one, to call one, or to use a container."""

from __future__ import annotations

from transpiler.analysis.reference_cycles import may_lead_to
from transpiler.c.emit.descriptions import code_type, describe
from transpiler.c.emit.layout import is_counted
from transpiler.c.emit.unit import Unit, title
from transpiler.ir import types as ty
from transpiler.ir.types import Type


def inline_function(unit: Unit, head: str, parameters: list[str], *body: str) -> None:
    signature = f"MOCHI_INLINE {head}({', '.join(parameters) or 'void'})"
    unit.add("operations", f"{signature} {{", *(f"    {line}" for line in body), "}")


def container(unit: Unit, type_: Type) -> str:
    """What the names of its functions start with."""
    name = unit.type_name(type_)
    if ("operations", type_.key) in unit.made:
        return name
    unit.made["operations", type_.key] = name
    first, last = type_.parts[0], type_.parts[-1]
    arguments = [name]
    if not isinstance(type_, ty.ListType):
        arguments += unit.spell(first), first.key if first in (ty.INT, ty.STRING) else "other"
    if not isinstance(type_, ty.SetType):
        is_cyclic = may_lead_to(type_, type_.parts)
        drop = "mochi_drop" if is_counted(last) else "mochi_forget"
        arguments += unit.spell(last), drop, str(is_cyclic).lower()
    kind = {ty.ListType: "LIST", ty.SetType: "SET"}.get(type(type_), "MAP")
    unit.add("operations", f"MOCHI_{kind}({', '.join(arguments)})")
    return name


def constructor(unit: Unit, of: Type | ty.Variant) -> str:
    """It takes the fields in their order, and owns them."""
    type_, variant = (of, "") if isinstance(of, Type) else (of.union, of.name)
    key = "new", f"{type_.key} {variant}"
    if key in unit.made:
        return unit.made[key]
    name = unit.made[key] = unit.claim(f"new {variant or title(type_)}")
    assert isinstance(of, (ty.RecordType, ty.Variant))
    head, tag = unit.declare(type_, name), unit.tag(of) if isinstance(of, ty.Variant) else "0"
    if variant and not of.fields:
        start = f"static mochi_object only = MOCHI_STATIC({describe(unit, of)}, MOCHI_LEAF, {tag});"
        inline_function(unit, head, [], start, "return mochi_share_static(&only);")
        return name
    struct = unit.struct(of)
    layout = "MOCHI_FIELDS" if any(is_counted(it.type) for it in of.fields) else "MOCHI_LEAF"
    inline_function(
        unit,
        head,
        [unit.declare(field.type, f"_{at}") for at, field in enumerate(of.fields)],
        f"{struct.name} *it = mochi_new({describe(unit, of)}, sizeof *it, {layout}, {tag});",
        *(f"it->{member} = _{at};" for at, member in enumerate(struct.members.values())),
        "return &it->object;" if variant else "return it;",
    )
    return name


def caller(unit: Unit, type_: ty.FunctionType) -> str:
    """It takes the function and then its arguments."""
    if ("call", type_.key) not in unit.made:
        name = unit.made["call", type_.key] = unit.claim(f"call {title(type_)}")
        names = [f"_{at}" for at in range(len(type_.params))]
        call = f"(({code_type(unit, type_)})function->code)({', '.join(['function', *names])});"
        inline_function(
            unit,
            unit.declare(type_.result, name),
            ["mochi_function *function", *map(unit.declare, type_.params, names)],
            call if type_.result is ty.UNIT else f"return {call}",
        )
    return unit.made["call", type_.key]


def cell(unit: Unit, type_: Type) -> str:
    """The name of the struct that holds a variable of the type."""
    if ("cell", type_.key) not in unit.made:
        name = unit.made["cell", type_.key] = unit.claim_family(f"{title(type_)} cell")
        layout = "MOCHI_FIELDS" if is_counted(type_) else "MOCHI_LEAF"
        spelling = unit.spell(type_)
        unit.add("objects", f"MOCHI_CELL({name}, {spelling}, {layout})")
    return unit.made["cell", type_.key]
