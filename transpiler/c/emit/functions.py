"""Lowers functions, and closures, each of which is a struct of its captures and a function."""

from __future__ import annotations

from functools import partial

from transpiler.c.emit.descriptions import describe, references
from transpiler.c.emit.frame import BORROWED, OWNED, Frame, Value
from transpiler.c.emit.layout import is_counted
from transpiler.c.emit.names import Namespace
from transpiler.c.emit.operations import inline_function
from transpiler.c.emit.statements import Statements
from transpiler.c.emit.tree import Compound, Line
from transpiler.c.emit.unit import Unit, joined
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.intrinsics import CALLS, INTRINSICS
from transpiler.ir.program import Function
from transpiler.ir.walk import walk

_SMALL = 60


def lower_function(unit: Unit, function: Function, name: str) -> None:
    first_line = 0
    if function.template:
        library, key = function.template
        first_line = unit.template_lines[library][key]
    frame = Frame(unit, first_line)
    if unit.takes_caller(function):
        frame.caller = frame.claim("caller")
    last = [f"mochi_site {frame.caller}"] if frame.caller else []
    is_recursive = function in unit.recursion.cycles
    _define(frame, function, unit.linkage(function), name, ([], last), is_recursive)


def _calls(statement: ir.Stmt) -> bool:
    return any(
        isinstance(node, (ir.Call, ir.CallValue))
        or (type(node) is ir.Intrinsic and INTRINSICS[node.op].flags & CALLS)
        for node in walk([statement], closures=False)
    )


def _define(
    frame: Frame,
    function: Function,
    linkage: str,
    name: str,
    around: tuple[list[str], list[str]],
    checks_stack: bool,
) -> None:
    """`around` has the parameters that go before the function's own, and those that go after."""
    unit = frame.unit
    statements = Statements(frame, function.body, partial(_lower_closure, frame, function))
    frame.line = function.line
    parameters = []
    for variable in function.params:
        is_owned = is_counted(variable.type) and not variable.borrowed
        needs_cell = statements.needs_cell(variable)
        given = frame.claim(f"given {variable.name}" if needs_cell else variable.name)
        parameters.append(unit.declare(variable.type, given))
        if needs_cell:
            statements.start(variable, Value(given, variable.type, OWNED))
            continue
        frame.bind(variable, given, "", is_owned)
        if is_owned:
            frame.out.append(Line(f"mochi_own({given});"))
    # As late as it can be, so that a base case pays nothing.
    statements.checked = next(filter(_calls, function.body), None) if checks_stack else None
    statements.lower(function.body)
    if function.result is not ty.UNIT and type(function.body[-1]) is not ir.Return:
        frame.out.append(Line("__builtin_unreachable();"))
    frame.line = function.line
    nodes = list(walk(function.body, closures=False))
    if any(isinstance(node, ir.LOOPS) for node in nodes):
        is_top_level = function in unit.library.top_level
        linkage = f"{'MOCHI_TOP_LEVEL' if is_top_level else 'MOCHI_HOT'} {linkage}"
    elif linkage and len(nodes) <= _SMALL:
        linkage += "inline "
    head = linkage + unit.signature(function, name, [*around[0], *parameters, *around[1]])
    unit.add_function(function.file, Compound((frame.at(head), frame.out)))


def _lower_closure(outer: Frame, owner: Function, closure: ir.Closure) -> Value:
    unit, function, frame = outer.unit, closure.function, outer.inner()
    name = unit.claim(f"{owner.name} {function.name}")
    itself, captured = frame.claim("self"), frame.claim("captured")
    members = Namespace("function")
    # Each member's name and type, the code that fills it, and whether it is counted.
    captures: list[tuple[str, str, str, bool]] = []
    reads = 0
    for variable in closure.captures:
        if variable is function.itself:
            frame.bind(variable, itself, "", False)
            continue
        binding, member = outer.bindings[variable], members.claim(variable.name)
        frame.bind(variable, f"{captured}->{member}", binding.holder, False)
        reads |= binding.bit
        if binding.holder:
            captures.append((member, f"{binding.holder} *", f"mochi_share({binding.code})", True))
        else:
            shared = outer.owned(Value(binding.code, variable.type, BORROWED)).code
            captures.append((member, unit.spell(variable.type), shared, is_counted(variable.type)))
    if outer.caller:
        captures.append((members.claim("caller"), "mochi_site", outer.caller, False))
        frame.caller = f"{captured}->{captures[-1][0]}"
    struct = unit.claim(f"{name} captures") if captures else ""
    if struct:
        frame.out.append(Line(f"{struct} *{captured} = ({struct} *){itself};"))
    parameters = ["mochi_function *", *(unit.spell(each.type) for each in function.params)]
    unit.add("declarations", f"static {unit.signature(function, name, parameters)};")
    ends = any(map(_calls, function.body)) and not unit.recursion.may_come_back(closure)
    _define(
        frame,
        function,
        "MOCHI_ENDS " * ends + "static ",
        name,
        ([f"mochi_function *{itself}"], []),
        True,
    )
    constructor = _constructor(unit, function, name, struct, captures)
    code = f"{constructor}({', '.join(given for _, _, given, _ in captures)})"
    return Value(code, closure.type, OWNED, function.name).after(reads=reads)


def _constructor(
    unit: Unit, body: Function, code: str, struct: str, captures: list[tuple[str, str, str, bool]]
) -> str:
    name, description = unit.claim(f"new {code}"), describe(unit, body.type)
    tag = "MOCHI_INDEPENDENT" if body in unit.independent else "0"
    if not captures:
        header = f"MOCHI_STATIC({description}, MOCHI_LEAF, {tag})"
        only = f"static mochi_function only = {{{header}, NULL, (mochi_code *){code}}};"
        inline_function(unit, f"mochi_function *{name}", [], only, "return mochi_share(&only);")
        return name
    members = (f"    {joined(spelling, member)};" for member, spelling, *_ in captures)
    unit.add(
        "objects", "typedef struct {", "    mochi_function function;", *members, f"}} {struct};"
    )
    offsets = references(struct, [member for member, _, _, counted in captures if counted])
    inline_function(
        unit,
        f"mochi_function *{name}",
        [joined(spelling, f"_{at}") for at, (_, spelling, *_) in enumerate(captures)],
        f"static const uint32_t held[] = {offsets};",
        f"{struct} *it = mochi_new({description}, sizeof *it, MOCHI_HOLDER, {tag});",
        "it->function.references = held;",
        f"it->function.code = (mochi_code *){code};",
        *(f"it->{member} = _{at};" for at, (member, *_) in enumerate(captures)),
        "return &it->function;",
    )
    return name
