"""Signatures, and the checking of bodies. A generic function is checked once for each instance."""

from __future__ import annotations

from transpiler.check.model import lattice
from transpiler.check.model.context import (
    MAX_ATTEMPTS,
    Attempt,
    Body,
    Hints,
    Refusal,
    Unit,
    refusal,
)
from transpiler.check.model.host import host
from transpiler.check.model.lattice import UNKNOWN, is_open
from transpiler.check.model.symbols import FunSymbol, Instance, Local, Member, Origin, Scope
from transpiler.check.typing import resolution
from transpiler.check.typing.conversions import close, coerce, convert, typed
from transpiler.check.typing.zero import zero_value
from transpiler.diagnostics import Diagnostic
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.program import ANONYMOUS, Function
from transpiler.ir.types import ANY, UNIT, Type
from transpiler.ir.walk import completes
from transpiler.syntax import tree
from transpiler.syntax.parser.expressions import NONE_WORDS


def parameters(
    unit: Unit, origin: Origin, scope: Scope, nodes: list[tree.Param]
) -> list[ir.Variable]:
    if len(nodes) > resolution.MAX_MEMBERS:
        raise resolution.too_many(origin, nodes[resolution.MAX_MEMBERS], "parameters")
    params: list[ir.Variable] = []
    seen = set()
    for node in nodes:
        if node.name in seen and node.name != "_":
            raise refusal(origin, node, f"the parameter `{node.name}` is declared twice")
        seen.add(node.name)
        type_ = resolution.resolve(unit, origin, scope, node.type) if node.type else ANY
        params.append(ir.Variable(node.name, type_))
        if notes := unit.notes(origin):
            notes.declared(params[-1], origin, node)
    return params


def instance_of(unit: Unit, symbol: FunSymbol, arguments: list[Type]) -> Instance:
    key = tuple(arguments)
    if key in symbol.instances:
        return symbol.instances[key]
    node, origin = symbol.declaration, symbol.origin
    assert node is not None
    scope = resolution.with_type_arguments(symbol.scope, origin, symbol.type_params, arguments)
    params = parameters(unit, origin, scope, node.params)
    result = written_result(unit, origin, scope, node)
    receiver = symbol.receiver
    name = f"{receiver.name}_{symbol.name}" if receiver else symbol.name
    if receiver:
        params.insert(0, ir.Variable("self", receiver))
    line = origin.source.line(node.start) - bool(origin.template)
    function = Function(
        unit.library.name, unit.unique(name), params, result, origin.source.path, line
    )
    function.template = origin.template
    if notes := unit.notes(origin):
        notes.functions[origin.source.path, node.name_start] = function
    instance = symbol.instances[key] = Instance(symbol, function, scope)
    return instance


def ready_made(name: str, function: Function, origin: Origin) -> FunSymbol:
    symbol = FunSymbol(name, None, Scope(None), origin)
    instance = symbol.instances[()] = Instance(symbol, function, symbol.scope)
    instance.state = "done"
    return symbol


def written_result(unit: Unit, origin: Origin, scope: Scope, node: tree.FunDecl) -> Type:
    """Unknown, if it is left to the function's `return` statements."""
    result = resolution.resolve_result(unit, origin, scope, node.result)
    if node.result is None:
        return UNKNOWN if returned_values(node.body) else UNIT
    lenient = lattice.admitting_none(result)
    if lenient is result:
        return result
    # Searching the text costs far less than searching the tree.
    text = origin.source.text[node.body.start : node.body.end]
    may_have_none = any(word in text for word in NONE_WORDS)
    has_none = may_have_none and tree.NoneLiteral in map(type, returned_values(node.body))
    return lenient if has_none else result


def returned_values(body: tree.Block) -> list[tree.Expr]:
    values = []
    pending: list[tree.Node] = list(body.statements)
    while pending:
        node = pending.pop()
        if type(node) is tree.Return and node.value is not None:
            values.append(node.value)
        elif not isinstance(node, _NO_RETURN_INSIDE):
            pending += tree.children(node)
    return values


_NO_RETURN_INSIDE = (tree.FunDecl, tree.Lambda, tree.Call, tree.Binary, tree.Index, tree.On)


def use(cx: Body, instance: Instance, node: tree.Node) -> Function:
    """The function, for a call: its result type is known by now."""
    cx.attempt.uses.append(instance)
    function, caller = instance.function, cx.attempt.instance
    if instance.state == "new" and instance.cause is None:
        instance.cause = caller.cause if caller and cx.origin.template else (cx.origin, node)
        instance.depth = caller.depth + 1 if caller and function.params else 0
        if instance.depth > resolution.MAX_GENERIC_DEPTH and instance.symbol.type_params:
            instance.state = "done"
            message = f"`{instance.symbol.name}` needs ever larger instances of itself"
            raise cx.refuse(node, message, "call it with the type arguments that it was given")
    if function.result is UNKNOWN and instance.state in ("new", "queued"):
        check_instance(cx.unit, instance)
    elif instance.state == "checking" and instance.guessed is not None:
        if caller is not instance:
            # Two functions each wait for the other's result type.
            function.result, instance.guessed = ANY, None
        else:
            instance.guessed = True
            cx.attempt.hints.changed |= function.result is UNKNOWN
    return function


def enqueue(unit: Unit, uses: list[Instance | Local]) -> None:
    for used in uses:
        if isinstance(used, Instance) and used.state == "new":
            used.state = "queued"
            unit.queue.append(used)


def check_queued(unit: Unit) -> None:
    for instance in unit.queue:
        if instance.state == "queued":
            check_instance(unit, instance)
    unit.queue.clear()


def check_instance(unit: Unit, instance: Instance) -> None:
    function, symbol = instance.function, instance.symbol
    node = symbol.declaration
    assert node is not None
    instance.state = "checking"
    instance.guessed = False if function.result is UNKNOWN else None
    hints = Hints()
    while True:
        hints.begin()
        attempt = Attempt(hints, instance)
        declared = function.result if instance.guessed is None else None
        cx = Body(unit, symbol.origin, Scope(instance.scope), attempt, declared)
        params = function.params
        if symbol.receiver:
            bind_members(cx, Local(params[0], False, attempt))
            params = params[1:]
        before = function.result
        function.body, result = body_of(cx, params, node.body)
        if declared is None and instance.guessed is None:
            continue
        function.result = result
        hints.changed |= bool(instance.guessed) and result is not before
        if hints.attempts >= MAX_ATTEMPTS and instance.guessed:
            function.result, instance.guessed = ANY, None
        if not hints.changed and not unit.hints.open:
            hints.settle()
        if not hints.changed:
            break
    instance.state = "done"
    instance.uses = attempt.uses
    unit.library.functions.append(function)
    unit.errors += [_in_instance(instance, error) for error in attempt.errors]
    enqueue(unit, attempt.uses)


def _in_instance(instance: Instance, error: Diagnostic) -> Diagnostic:
    """A generic function is wrong for the types that a call gave it, so that call is named."""
    symbol = instance.symbol
    generic = symbol.type_params or symbol.origin.template
    if instance.cause is None or not generic or instance.depth >= resolution.MAX_GENERIC_DEPTH:
        return error
    origin, call = instance.cause
    types = ", ".join(f"`{param.type}`" for param in instance.function.params)
    if symbol.origin.template:
        message = f"`{symbol.name}` cannot be used with {types}: {error.message}"
        return Diagnostic(origin.source, call.start, call.end, message, error.hint)
    place = f"{origin.source.path}:{origin.source.line(call.start)}"
    error.hint = f"`{symbol.name}` is called with {types} at {place}"
    return error


def bind_members(cx: Body, receiver: Local) -> None:
    """Makes a record's fields and methods known by their bare names."""
    record = receiver.variable.type
    assert isinstance(record, ty.RecordType)
    values = cx.scope.values
    values["self"] = values["this"] = receiver
    traits = cx.unit.traits.get(record)
    if traits:
        values |= {name: Member(receiver, method) for name, method in traits.inside.items()}
    values |= {field.name: Member(receiver, field) for field in record.fields}
    cx.enter()


def body_of(
    cx: Body, params: list[ir.Variable], body: tree.Block | tree.Expr
) -> tuple[list[ir.Stmt], Type]:
    """A function's statements and its result type."""
    for param in params:
        cx.scope.values[param.name] = Local(param, True, cx.attempt)
    at = cx.at(body)
    if not isinstance(body, tree.Block):
        if cx.result is UNIT:
            cx.note_discarded(body)
            return [at.discard(close(cx, cx.raw(body, UNIT), body))], UNIT
        if cx.result is None:
            value = close(cx, cx.raw(body), body)
        else:
            value = typed(cx, body, cx.result, "the result")
        if not cx.returns:
            return at.give(value), value.type
        out = at.give(value)
        if isinstance(out[0], ir.Return):
            cx.returns.append((out[0], body))
    else:
        out = _statements(cx, body.statements)
    falls_off = completes(out)
    result = cx.result or _inferred_result(cx, falls_off)
    if cx.notes:
        panics = falls_off and result is not UNIT and not _is_nullable(result)
        cx.notes.open_ends[cx.span(body)] = result if panics and not cx.lost_an_exit else None
    if falls_off and result is not UNIT:
        at.line = cx.line(tree.Node(body.end - 1, body.end))
        out += at.give(_missing_result(cx, result, body) or at.panic(1, _NO_RESULT))
    return out, result


_NO_RESULT = "the function ended without returning a value"


def _is_nullable(result: Type) -> bool:
    return result is ANY or isinstance(result, ty.OptionalType)


def _missing_result(cx: Body, result: Type, node: tree.Node) -> ir.Expr | None:
    return zero_value(cx, result, node) if _is_nullable(result) else None


def _statements(cx: Body, nodes: list[tree.Stmt]) -> list[ir.Stmt]:
    """A last expression that has the declared result type is returned."""
    last = nodes[-1] if nodes else None
    if cx.result is None or cx.result is UNIT or type(last) is not tree.ExprStatement:
        return cx.statements(nodes)
    out = cx.statements(nodes[:-1])
    scope, at = cx.scope, cx.at(last)
    try:
        value = cx.raw(last.value, cx.result)
        returned = None if value.type is UNIT else convert(cx, value, cx.result, last)
        if returned is None:
            cx.note_discarded(last.value)
            out.append(at.discard(close(cx, value, last.value)))
        else:
            out += _returning(returned, at.line)
    except Refusal as refused:
        cx.abandon(last, refused, scope)
    return out


def _inferred_result(cx: Body, falls_off: bool) -> Type:
    values = [statement.operands[0] for statement, _ in cx.returns if statement.operands]
    if not values:
        return UNIT
    result: Type = lattice.NONE if falls_off or len(values) < len(cx.returns) else UNKNOWN
    for value in values:
        result = lattice.join(result, value.type) or ANY
    if not cx.unit.hints.open:
        result = lattice.settled(result)
    for statement, node in cx.returns:
        value = statement.operands[0] if statement.operands else ir.Constant(None, lattice.NONE)
        try:
            statement.operands = [coerce(cx, value, result, node, "the result")]
        except Refusal as refused:
            cx.report(refused)
    return result


def return_statement(cx: Body, node: tree.Return, out: list[ir.Stmt]) -> None:
    if cx.barrier:
        raise cx.refuse(node, f"`return` cannot leave {cx.barrier}")
    at = cx.at(node)
    statement = ir.Return(None, at.line)
    if node.value is None:
        if cx.result is not None and cx.result is not UNIT:
            nothing = _missing_result(cx, cx.result, node)
            if nothing is None:
                raise cx.refuse(node, f"this `return` needs a value of type `{cx.result}`")
            statement.operands = [nothing]
    elif cx.result is None or cx.result is UNIT:
        value = cx.raw(node.value)
        if value.type is UNIT:
            out.append(at.discard(value))
        elif cx.result is None:
            statement.operands = [value]
        elif type(node.value) is not tree.NoneLiteral:
            message = f"there is no result to return here, but this is `{value.type}`"
            raise cx.refuse(node.value, message, "give the function a result type")
    else:
        out += _returning(typed(cx, node.value, cx.result, "the result"), at.line)
        return
    if cx.result is None:
        cx.returns.append((statement, node.value or node))
    out.append(statement)


def _returning(value: ir.Expr, line: int) -> list[ir.Stmt]:
    """Returns from inside each branch, so that a call which ends one is a tail call."""
    if type(value) is ir.Conditional and any(map(_may_end_in_a_call, value.operands[1:])):
        test, then, otherwise = value.operands
        return [ir.If(test, _returning(then, line), _returning(otherwise, line), line)]
    if type(value) is not ir.Sequence:
        return [ir.Return(value, line)]
    first, last = value.statements[0], value.operands[0]
    if type(first) is not ir.Declare or first.operands or not _reads(last, first.variable):
        return [*value.statements, *_returning(last, line)]
    statements = value.statements[1:]
    blocks = [statements]
    while blocks:
        block = blocks.pop()
        for position, statement in enumerate(block):
            blocks += statement.blocks
            if type(statement) is ir.Assign and statement.variable is first.variable:
                block[position:] = _returning(statement.operands[0], statement.line)
                break
    return statements


def _may_end_in_a_call(value: ir.Expr) -> bool:
    return isinstance(value, ir.Call | ir.CallValue | ir.Conditional | ir.Sequence)


def _reads(value: ir.Expr, variable: ir.Variable) -> bool:
    return type(value) is ir.Read and value.variable is variable


def lambda_value(cx: Body, node: tree.Lambda, want: Type | None) -> ir.Expr:
    want = want and lattice.present(want)
    if isinstance(want, ty.ForeignType):
        return host().function_wanted(cx, want, node)
    params = parameters(cx.unit, cx.origin, cx.scope, node.params)
    result = None
    if isinstance(want, ty.FunctionType) and len(want.params) == len(params):
        for param, written, wanted in zip(params, node.params, want.params, strict=True):
            if written.type is None and (not is_open(wanted) or cx.provisional):
                param.type = wanted
        result = None if is_open(want.result) else want.result
    if node.result is not None:
        result = resolution.resolve_result(cx.unit, cx.origin, cx.scope, node.result)
    return closure_of(cx, ANONYMOUS, params, result, node.body)


def closure_of(
    cx: Body,
    name: str,
    params: list[ir.Variable],
    result: Type | None,
    body: tree.Block | tree.Expr,
) -> ir.Closure:
    statements, result = body_of(cx.nested(result), params, body)
    function = cx.function(name, params, result, cx.line(body))
    function.body = statements
    return ir.Closure(function)
