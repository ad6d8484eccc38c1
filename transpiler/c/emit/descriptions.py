"""Types at run time: what the runtime needs in order to free, compare and show a value."""

from __future__ import annotations

from transpiler.analysis.change import can_change, is_agent
from transpiler.c.emit.layout import is_counted
from transpiler.c.emit.names import digest
from transpiler.c.emit.tree import quote
from transpiler.c.emit.unit import Unit, title
from transpiler.ir import types as ty
from transpiler.ir.types import Type

# Those that the runtime makes values of, and so describes itself.
_PROVIDED = {
    *(f"list<{each}>" for each in ("int", "string", "any")),
    *(f"map<string,{each}>" for each in ("string", "any")),
}
_KINDS = {
    ty.ListType: ("LIST", "list"),
    ty.SetType: ("SET", "set"),
    ty.MapType: ("MAP", "map"),
    ty.OptionalType: ("OPTIONAL", "optional"),
    ty.FunctionType: ("FUNCTION", "fun"),
    ty.HandleType: ("HANDLE", ""),
    ty.RecordType: ("RECORD", ""),
    ty.UnionType: ("UNION", ""),
}


def _changes(type_: Type) -> bool:
    return can_change(type_, lambda record: record.mutable, sets_change=True)


def describe(unit: Unit, of: Type | ty.Variant) -> str:
    """The address of its description."""
    if isinstance(of, Type) and (isinstance(of, ty.Scalar) or of.key in _PROVIDED):
        return f"&mochi_type_{title(of).replace(' ', '_')}"
    type_, variant = (of, "") if isinstance(of, Type) else (of.union, of.name)
    key = "description", f"{type_.key} {variant}"
    if key not in unit.made:
        name = unit.made[key] = unit.claim(f"{variant or title(type_)} type")
        unit.add("declarations", f"static const mochi_type {name};")
        members = _common(unit, type_) | (
            _own(unit, of) if isinstance(of, Type) else _case(unit, of)
        )
        lines = [f"    .{member} = {value}," for member, value in members.items() if value]
        unit.add("descriptions", f"static const mochi_type {name} = {{", *lines, "};")
    return f"&{unit.made[key]}"


def _common(unit: Unit, type_: Type) -> dict[str, str]:
    kind, name = next(words for each, words in _KINDS.items() if isinstance(type_, each))
    if isinstance(type_, ty.NamedType):
        name = type_.run_time_name
    elif isinstance(type_, ty.HandleType):
        name = type_.kind
    elif isinstance(type_, ty.MapType) and type_.ordered:
        kind, name = "OMAP", "omap"
    return {
        "name": quote(name),
        "kind": f"MOCHI_{kind}",
        "id": f"0x{digest(type_.key)[:16]}",
        "size": f"sizeof({unit.spell(type_)})",
        "is_counted": "true" * is_counted(type_),
        "changes": "true" * _changes(type_),
    }


def _parts(parts: list[str]) -> dict[str, str]:
    if not parts:
        return {}
    listed = "".join(f"        {{{part}}},\n" for part in parts)
    return {"count": str(len(parts)), "parts": f"(const mochi_part[]){{\n{listed}    }}"}


def _own(unit: Unit, type_: Type) -> dict[str, str]:
    if isinstance(type_, ty.RecordType):
        return _fields(unit, type_, type_.fields) | {"is_agent": "true" * is_agent(type_)}
    if isinstance(type_, ty.OptionalType) and not is_counted(type_):
        offset = f"offsetof({unit.spell(type_)}, value)"
        return _parts([f".type = {describe(unit, type_.inner)}, .offset = {offset}"])
    inner = type_.variants if isinstance(type_, ty.UnionType) else type_.parts
    members = _parts([f".type = {describe(unit, each)}" for each in inner])
    if isinstance(type_, (ty.MapType, ty.SetType)) and _changes(type_.parts[0]):
        members["snapshot"] = "mochi_snapshot"
    return members | (_calling(unit, type_) if isinstance(type_, ty.FunctionType) else {})


def _case(unit: Unit, variant: ty.Variant) -> dict[str, str]:
    members = {"name": quote(variant.name), "kind": "MOCHI_VARIANT", "rank": unit.tag(variant)}
    if not variant.fields:
        return members | {"object_size": "sizeof(mochi_object)"}
    return members | _fields(unit, variant, variant.fields)


def references(struct: str, members: list[str]) -> str:
    return f"{{{''.join(f'offsetof({struct}, {member}), ' for member in members)}0}}"


def _fields(unit: Unit, of: Type | ty.Variant, fields: list[ty.Field]) -> dict[str, str]:
    struct = unit.struct(of)
    parts = [
        f"{describe(unit, it.type)}, {quote(it.name)}, offsetof({struct.name}, {member})"
        for it, member in zip(fields, struct.members.values(), strict=True)
    ]
    counted = [struct.members[field.name] for field in fields if is_counted(field.type)]
    return _parts(parts) | {
        "object_size": f"sizeof({struct.name})",
        "references": f"(const uint32_t[]){references(struct.name, counted)}" * bool(counted),
    }


def code_type(unit: Unit, type_: ty.FunctionType) -> str:
    parameters = ", ".join(["mochi_function *", *map(unit.spell, type_.params)])
    return unit.declare(type_.result, f"(*)({parameters})")


def _calling(unit: Unit, type_: ty.FunctionType) -> dict[str, str]:
    """How the runtime calls such a function, and how such a function calls the runtime."""
    invoke, adapter = (unit.claim(f"{title(type_)} {each}") for each in ("invoke", "adapter"))
    has_result = type_.result is not ty.UNIT
    given = [f"*({unit.declare(it, '*')})arguments[{at}]" for at, it in enumerate(type_.params)]
    call = f"(({code_type(unit, type_)})function->code)({', '.join(['function', *given])})"
    parameters = [unit.declare(each, f"_{at}") for at, each in enumerate(type_.params)]
    addresses = "".join(f"&_{at}, " for at in range(len(parameters)))
    head = ", ".join(["mochi_function *function", *parameters])
    result = "&result" if has_result else "NULL"
    unit.add(
        "descriptions",
        f"static void {invoke}(mochi_function *function, void **arguments, void *result) {{",
        "    (void)arguments, (void)result;",
        f"    *({unit.declare(type_.result, '*')})result = {call};"
        if has_result
        else f"    {call};",
        "}",
        f"static {unit.declare(type_.result, adapter)}({head}) {{",
        *[f"    {unit.declare(type_.result, 'result')};"] * has_result,
        f"    void *arguments[] = {{{addresses}NULL}};",
        f"    ((mochi_adapter *)function)->call(function, arguments, {result});",
        *["    return result;"] * has_result,
        "}",
    )
    return {"invoke": invoke, "adapter": f"(mochi_code *){adapter}"}
