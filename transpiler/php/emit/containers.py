"""Lowers the making of lists, sets and maps, and finding what is in them.

Each is an object around a PHP array, `items`. Looking there costs no call, and what is not found
is left to the runtime: a negative index, a null, or a panic. The JIT does not compile `??`, so a
list is asked with `isset`.
"""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.ownership import variable_in
from transpiler.ir.walk import walk
from transpiler.php.emit.code import COMPARISON, LOOSE, UNARY, Code, choice, listed
from transpiler.php.emit.scope import bare, is_op

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.php.emit.expressions import Expressions

_ON_ARRAYS = {
    "list.append": "Lists::with",
    "list.concat": "Lists::joined",
    "list.slice": "Lists::part",
}


def has_plain_keys(table: ty.Type) -> bool:
    """PHP takes the key "1" for 1, which does no harm where all keys have one type."""
    return table.parts[0] is ty.INT or table.parts[0] is ty.STRING


def _may_be_null(type_: ty.Type) -> bool:
    return type_ is ty.ANY or isinstance(type_, ty.OptionalType)


def is_array(lowering: Expressions, node: ir.Expr) -> bool:
    return variable_in(node) in lowering.scope.arrays


def items_of(lowering: Expressions, node: ir.Expr) -> Code:
    """The array of a container."""
    if (variable := variable_in(node)) and variable in lowering.scope.arrays:
        return Code(lowering.scope.place(variable))
    if type(node) is ir.New and isinstance(node.type, ty.ListType):
        return Code(f"[{listed(lowering.all(node.operands))}]")
    if type(node) is ir.Call and node.function in lowering.scope.arrays:
        return lowering.call(node)
    if type(node) is ir.Intrinsic and node.op in _ON_ARRAYS:
        (whole, *others), may_write = node.operands, lowering.unit.confinement.may_write
        # PHP passes the array as it is before the other operands have run.
        if not any(may_write(it, node.type) for it in walk(others, closures=False)):
            items = (taken_items if may_reuse(node) else items_of)(lowering, whole)
            is_concat = node.op == "list.concat"
            rest = (items_of(lowering, it) if is_concat else lowering.lower(it) for it in others)
            return lowering.scope.call(_ON_ARRAYS[node.op], [items, *rest])
    return Code(f"{lowering.lower(node).atom}->items")


def may_reuse(node: ir.Intrinsic) -> bool:
    """An array can be cut short only at its end."""
    start = node.operands[1] if node.op == "list.slice" else None
    return not start or (type(start) is ir.Constant and start.value == 0)


def take(lowering: Expressions, move: ir.Move, kind: str, place: list[Code], line: int = 0) -> Code:
    """`kind` says what the `place` is, unless it is one that PHP can refer to."""
    guard = [Code("true")] * move.guarded
    return lowering.scope.call(f"Moves::take{kind}", [*place, *guard], line)


def taken_items(lowering: Expressions, node: ir.Expr) -> Code:
    """For a use that may change the array."""
    if type(node) is not ir.Move:
        return items_of(lowering, node)
    if is_array(lowering, node):
        return take(lowering, node, "", [items_of(lowering, node)])
    return Code(f"{lowering.taken(node).atom}->items")


def lower_new(lowering: Expressions, node: ir.Expr) -> Code:
    type_, file = node.type, lowering.file
    if isinstance(type_, ty.ListType):
        return lowering.vector(type_, items_of(lowering, node))
    kind, described = file.hint(type_), file.described(type_)
    if isinstance(type_, ty.MapType) and has_plain_keys(type_):
        pairs = zip(node.operands[::2], node.operands[1::2], strict=True)
        entries = ("{} => {}".format(*lowering.in_order(pair)) for pair in pairs)
        return Code(f"new {kind}({described}, [{listed(entries)}])", UNARY)
    if not node.operands:
        return Code(f"new {kind}({described}, [])", UNARY)
    return Code(f"{kind}::of({described}, [{listed(lowering.all(node.operands))}])")


def lower_path(lowering: Expressions, node: ir.Expr) -> Code:
    """Fields and elements, one inside another. One test serves them all."""
    scope, bounds = lowering.scope, lowering.unit.bounds
    steps: list[ir.Expr] = []
    while type(node) is ir.GetField or is_op(node, "list.get"):
        steps.insert(0, node)
        node = bare(node.operands[0])
        # What this index does must come after the panics of those before it.
        if not all(map(scope.is_quiet, steps[0].operands[1:])):
            break
    gets = [step for step in steps if type(step) is ir.Intrinsic]
    in_array = is_array(lowering, node)
    front = scope.front(variable_in(node))
    doubtful = [step for step in gets if front or not bounds.is_position(step)]
    operands = [*[node] * (not in_array), *(step.operands[1] for step in gets)]
    if doubtful or any(map(scope.acts, operands[1:])):
        pairs = lowering.held(operands)
    else:
        pairs = [(it, it) for it in lowering.all(operands)]
    quick, sure = [items_of(lowering, node)] * 2 if in_array else pairs.pop(0)
    known, index, is_repeated = sure, sure, quick is sure
    for step in steps:
        if type(step) is ir.GetField:
            quick, known, sure = (lowering.field(it, step) for it in (quick, known, sure))
            continue
        assert type(step) is ir.Intrinsic
        index, again = pairs.pop(0)
        is_repeated &= index is again
        if in_array:
            quick = Code(f"{quick}[{_past(front, index)}]")
            known = Code(f"{known}[{_past(front, again)}]")
            sure = scope.call("Lists::at", [sure, again], step.line)
        else:
            quick = Code(f"{quick.atom}->items[{index}]")
            known = Code(f"{known.atom}->items[{again}]")
            sure = Code(f"{sure.atom}{scope.mark(step.line)}->at({again})")
        in_array = False
    if not doubtful:
        return quick
    if doubtful == gets[-1:] and gets[-1] in bounds.in_range and is_repeated and not front:
        return choice(f"{index} < 0", sure, known)
    return choice(f"isset({quick})", known, sure)


def _past(front: str, index: Code) -> Code:
    """In a queue. A sum that became a float would be no key, and is out of range anyway."""
    if not front:
        return index
    return Code(front if index.text == "0" else f"{front} + \\min({index}, 1 << 40)")


def element_place(lowering: Expressions, items: Code, index: Code, store: ir.Intrinsic) -> str:
    """One that can be assigned. The array and the index may be given more than once."""
    if lowering.unit.bounds.is_position(store):
        return f"{items}[{index}]"
    if store in lowering.unit.bounds.in_range:
        return f"{items}[{index} < 0 ? {index} + \\count({items}) : {index}]"
    position = lowering.scope.call("Lists::position", [items, index], store.line)
    return f"{items}[isset({items}[{index}]) ? {index} : {position}]"


def take_element(lowering: Expressions, move: ir.Move) -> Code:
    [place] = move.operands
    assert type(place) is ir.Intrinsic
    scope, (whole, key, *absent) = lowering.scope, place.operands
    if scope.front(variable_in(whole)):
        return lowering.lower(place)
    if is_array(lowering, whole):
        items = items_of(lowering, whole)
        index = scope.call("Lists::position", [items, lowering.lower(key)], place.line)
        return take(lowering, move, "", [Code(f"{items}[{index}]")])
    if not absent:
        return take(lowering, move, "Element", lowering.all([whole, key]), place.line)
    if _may_be_null(place.type) and not _is_null(absent[0]):
        return lowering.lower(place)
    table = lowering.lower(whole)
    found = take(lowering, move, "Entry", [table, _key(lowering, place, lowering.lower(key))])
    return Code(f"{found} ?? {lowering.lower(absent[0]).operand}", LOOSE)


def _is_null(node: ir.Expr) -> bool:
    return type(node) is ir.Constant and node.value is None


def _key(lowering: Expressions, lookup: ir.Intrinsic, key: Code) -> Code:
    is_plain = has_plain_keys(lookup.operands[0].type)
    return key if is_plain else lowering.scope.call("Keys::of", [key])


def _lookup(lowering: Expressions, node: ir.Intrinsic) -> str:
    operands = node.operands[:2]
    if lowering.scope.acts(operands[1]):
        table, key = (first for first, _ in lowering.held(operands))
    else:
        table, key = lowering.all(operands)
    return f"{table.atom}->items[{_key(lowering, node, key)}]"


def lower_contains(lowering: Expressions, node: ir.Intrinsic) -> Code:
    if _may_be_null(node.operands[0].type.parts[-1]):
        table, key = lowering.all(node.operands)
        return Code(f"{table.atom}->has({key})")
    return Code(f"isset({_lookup(lowering, node)})")


def lower_condition(lowering: Expressions, node: ir.Stmt) -> Code:
    """Of an `if`. One that asks for a key, and then for its value, looks only once."""
    scope, [test], then = lowering.scope, node.operands, node.blocks[0]
    if not (is_op(test, "map.contains") and then) or isinstance(then[0], ir.LOOPS):
        return lowering.lower(test)
    first = then[0].operands
    first = first[0].operands if first and is_op(first[0], "map.set") else first

    def entry(it: ir.Stmt | ir.Expr) -> str:
        assert type(it) is ir.Intrinsic
        return _lookup(lowering, it) if all(map(scope.is_plain, it.operands[:2])) else ""

    table = test.operands[0].type
    # A list that a variable still held would be copied at its next change.
    is_scalar = table.parts[1] in ty.PRIMITIVES
    if has_plain_keys(table) and is_scalar and not any(map(scope.acts, first)):
        wanted, reads = entry(test), (it for it in walk(first, False) if is_op(it, "map.get_or"))
        if again := [
            it for it in reads if isinstance(it, ir.Expr) and wanted and entry(it) == wanted
        ]:
            name = scope.claim("found")
            scope.found |= dict.fromkeys(again, name)
            return Code(f"({name} = {wanted} ?? null) !== null", COMPARISON)
    return lowering.lower(test)


def lower_find(lowering: Expressions, node: ir.Intrinsic) -> Code:
    if node in lowering.scope.found:
        return Code(lowering.scope.found[node])
    if node.op == "map.find" or _is_null(absent := node.operands[2]):
        return Code(f"{_lookup(lowering, node)} ?? null", LOOSE)
    if not _may_be_null(node.type):
        return Code(f"{_lookup(lowering, node)} ?? {lowering.lower(absent).operand}", LOOSE)
    (table, table_again), (key, key_again) = lowering.held(node.operands[:2])
    found = f"{table_again.atom}->items[{_key(lowering, node, key_again)}]"
    return choice(f"{table.atom}->has({key})", found, lowering.lower(absent))


def lower_length(lowering: Expressions, node: ir.Intrinsic) -> Code:
    return Code(f"\\count({items_of(lowering, node.operands[0])})")
