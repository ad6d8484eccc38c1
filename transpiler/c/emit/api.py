"""A library's header, and the functions behind it, through which C calls its exports."""

from __future__ import annotations

from transpiler.c.emit import operations
from transpiler.c.emit.descriptions import describe
from transpiler.c.emit.entries import add_plain_function, start_of
from transpiler.c.emit.layout import is_counted, is_plain, suffix
from transpiler.c.emit.names import Namespace, digest, identifier
from transpiler.c.emit.tree import quote
from transpiler.c.emit.unit import Unit, joined
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.program import Function, Library

_HEADER = """\
// The exports of the Mochi library {name}. Call them from one thread at a time.
//
// Each gives true, or else false and what went wrong in `error`, which may be null. Arguments are
// borrowed. A string that is given back is for `free`, and any other pointer for `mochi_release`.
#ifndef {guard}
#define {guard}

#include "mochi.h"
{declarations}
{functions}

#endif
"""
_FAILED = "an earlier call failed in the library's top level"


def header_name(library: str) -> str:
    return f"{identifier(library)}.h"


def generate_api(library: Library) -> tuple[str, str]:
    """The header, and the file that implements it."""
    unit = Unit(library, {}, prefix=identifier(library.name))
    exports: list[Function | ir.Variable] = [
        *(each for each in library.functions if each.exported and each not in library.top_level),
        *(each for each in library.globals if each.exported),
    ]
    names = [unit.claim(each.name) for each in exports]
    for type_ in ty.reachable(part for each in exports for part in _types_of(each)):
        _offer(unit, type_)
    declarations = unit.declarations()
    for lines in unit.sections.values():
        lines.clear()
    start = unit.claim("start")
    add_plain_function(
        unit,
        f"static void {start}(void)",
        "static bool has_begun, has_ended;",
        f"static mochi_text message = MOCHI_TEXT({quote(_FAILED)}, {len(_FAILED)});",
        "if (has_begun && !has_ended) mochi_panic(1, mochi_long(&message), NULL);",
        "has_begun = true;",
        f"{start_of(unit, library.name)}();",
        "has_ended = true;",
    )
    heads = [_wrap(unit, each, name, start) for each, name in zip(exports, names, strict=True)]
    header = _HEADER.format(
        name=quote(library.name),
        guard=f"MOCHI_EXPORTS_{digest(library.name)[:12].upper()}",
        declarations=declarations,
        functions="\n".join(f"{head};" for head in heads),
    )
    return header, f'#include "../include/{header_name(library.name)}"\n{unit.declarations()}'


def _types_of(export: Function | ir.Variable) -> tuple[ty.Type, ...]:
    return export.type.parts if isinstance(export, Function) else (export.type,)


def _offer(unit: Unit, type_: ty.Type) -> None:
    """Declares what C needs in order to make such a value and to look into one."""
    unit.spell(type_)
    if isinstance(type_, ty.RecordType) and not is_plain(type_):
        operations.constructor(unit, type_)
    elif isinstance(type_, ty.UnionType):
        for variant in type_.variants:
            operations.constructor(unit, variant)
    elif isinstance(type_, (ty.ListType, ty.SetType, ty.MapType)):
        name, description = operations.container(unit, type_), describe(unit, type_)
        is_list = isinstance(type_, ty.ListType)
        made = (
            f"mochi_list_of({description}, 0, NULL)"
            if is_list
            else f"mochi_table_new({description})"
        )
        operations.inline_function(unit, f"{name} *{name}_new", [], f"return {made};")


def _wrap(unit: Unit, export: Function | ir.Variable, name: str, start: str) -> str:
    """Gives its signature."""
    *_, result = _types_of(export)
    names = Namespace("result", "error", "it")
    members: dict[str, str] = {}
    before, arguments = [], []
    for parameter in export.params if isinstance(export, Function) else ():
        member, type_ = names.claim(parameter.name, unit.names.taken), parameter.type
        members[member] = "const char *" if type_ is ty.STRING else unit.spell(type_)
        unit.local_names.add(member)
        given = f"it->{member}"
        if type_ is ty.STRING:
            before.append(f"mochi_owned mochi_string {member} = mochi_string_from_c({given});")
            given = member
        is_kept = is_counted(type_) and not parameter.borrowed
        arguments.append(f"mochi_share{suffix(type_)}({given})" if is_kept else given)
    if isinstance(export, Function):
        arguments += ["NULL"] * unit.takes_caller(export)
        value = f"{unit.function_name(export)}({', '.join(arguments)})"
    else:
        value = unit.global_name(export)
        value = f"mochi_share{suffix(result)}({value})" if is_counted(result) else value
    if result is ty.STRING:
        before.append(f"mochi_owned mochi_string result = {value};")
        value = "mochi_string_to_c(result)"
    if result is not ty.UNIT:
        members["result"] = "char **" if result is ty.STRING else unit.declare(result, "*")
        value = f"*it->result = {value}"
    members["error"] = "mochi_error *"
    struct, body = unit.claim(f"{export.name} call"), unit.claim(f"{export.name} body")
    parameters = [joined(spelling, member) for member, spelling in members.items()]
    unit.add("entries", "", f"typedef struct {{ {'; '.join(parameters)}; }} {struct};")
    first = [f"{struct} *it = _call;", "(void)it;", f"{start}();"]
    add_plain_function(unit, f"static void {body}(void *_call)", *first, *before, f"{value};")
    head = f"bool {name}({', '.join(parameters)})"
    add_plain_function(
        unit, head, f"return mochi_enter({body}, &({struct}){{{', '.join(members)}}}, error);"
    )
    return head
