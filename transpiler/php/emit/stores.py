"""Lowers assignments.

`x = append(x, v)` is `$x = clone $x; $x->items[] = $v`. If nothing else held the old list, it is
gone by then and its array grows where it is. Otherwise PHP copies the array.
"""

from __future__ import annotations

from transpiler.analysis.confinement import Holder
from transpiler.analysis.growth import is_all_but_last, is_rest, only_added
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.ownership import variable_in
from transpiler.ir.walk import walk
from transpiler.php.emit import containers
from transpiler.php.emit.code import Code, indented
from transpiler.php.emit.expressions import Expressions
from transpiler.php.emit.scope import can_grow, is_op
from transpiler.php.emit.texts import joined, parts_of

_STEPS = {"add": "+", "subtract": "-", "multiply": "*"}


def _only_if(test: str, *statements: str) -> list[str]:
    return [f"if ({test}) {{", *indented(statements), "}"]


def _moved_local(node: ir.Expr) -> ir.Variable | None:
    source = variable_in(node) if type(node) is ir.Move and not node.guarded else None
    return None if not source or source.library or source.captured else source


class Stores:
    """Each method gives statements, without their semicolons."""

    def __init__(self, values: Expressions) -> None:
        self._values = values
        self._scope = values.scope

    def to_variable(self, variable: ir.Variable, value: ir.Expr) -> list[str]:
        values, place = self._values, self._scope.place(variable)
        is_array = variable in self._scope.arrays
        if type(value) is ir.Intrinsic and value.operands:
            is_update = variable_in(value.operands[0]) is variable
            if is_update and (front := self._scope.front(variable)) and is_rest(value):
                # An array that has been emptied would be slow to take the next.
                restart = _only_if(f"{place} === []", f"{place} = []", f"{front} = 0")
                return [f"unset({place}[{front}++])", *restart]
            if is_update and (done := self._update(place, value, variable)) is not None:
                return done
            if not is_update and (done := self._after_move(variable, value)):
                return done
        restart = [f"{front} = 0"] if (front := self._scope.front(variable)) else []
        source = _moved_local(value)
        if source and source is not variable and can_grow(value.type):
            code = (
                containers.items_of(values, value) if is_array else values.lower(value.operands[0])
            )
            return [f"{place} = {code}", f"unset({self._scope.place(source)})", *restart]
        if is_array:
            return [f"{place} = {containers.taken_items(values, value)}", *restart]
        return [f"{place} = {values.taken(value)}"]

    def _after_move(self, variable: ir.Variable, value: ir.Intrinsic) -> list[str]:
        """`y = append(x, v)` at the last use of `x`, where `y` is an array."""
        source, item, place = _moved_local(value.operands[0]), only_added(value), self._scope.place
        if not source or item is None or variable not in self._scope.arrays:
            return []
        out: list[str] = []
        is_kept = self._scope.is_steady(item) and variable_in(item) not in (source, variable)
        added = self._values.lower(item) if is_kept else self._ahead(item, out)
        items = containers.items_of(self._values, value.operands[0])
        if self._scope.front(variable):
            out.append(f"{self._scope.front(variable)} = 0")
        moved = f"{place(variable)} = {items}", f"unset({place(source)})"
        return [*out, *moved, f"{place(variable)}[] = {added}"]

    def to_field(self, node: ir.SetField) -> list[str]:
        values, (record, value) = self._values, node.operands
        out: list[str] = []
        place = values.field(self._target(record, [value], out), node).text
        old = value.operands[0] if type(value) is ir.Intrinsic and value.operands else value
        if type(old) is ir.Move and type(value) is ir.Intrinsic and not out:
            is_same = self._scope.is_plain(old.operands[0]) and values.lower(old).text == place
            if is_same and (done := self._update(place, value, node.field)) is not None:
                return done
        return [*out, f"{place} = {values.lower(value)}"]

    def to_element(self, node: ir.Intrinsic) -> list[str]:
        values, (whole, key, value) = self._values, node.operands
        if node.op == "map.set" and not containers.has_plain_keys(whole.type):
            return [values.lower(node).text]
        out: list[str] = []
        if containers.is_array(values, whole):
            items = containers.items_of(values, whole)
        else:
            items = Code(f"{self._target(whole, [key, value], out).atom}->items")
        index = self._settled(key, [value], out)
        if node.op == "map.set":
            return [*out, f"{items}[{index}] = {values.lower(value)}"]
        # The index is checked last.
        is_sure = node in values.unit.bounds.in_range and not self._scope.acts(value)
        can_wait = is_sure or self._scope.is_quiet(value)
        stored = values.lower(value) if can_wait else self._ahead(value, out)
        return [*out, f"{containers.element_place(values, items, index, node)} = {stored}"]

    def _target(self, node: ir.Expr, later: list[ir.Expr], out: list[str]) -> Code:
        """To assign through an element would have PHP copy the array that it is in, if shared."""
        is_element = any(is_op(it, "list.get") for it in walk([node]))
        return self._ahead(node, out) if is_element else self._settled(node, later, out)

    def _settled(self, node: ir.Expr, later: list[ir.Expr], out: list[str]) -> Code:
        """Code that may be repeated, and that the later operands do not change."""
        scope = self._scope
        if scope.is_steady(node) or (scope.is_plain(node) and not any(map(scope.acts, later))):
            return self._values.lower(node)
        return self._ahead(node, out)

    def _ahead(self, node: ir.Expr, out: list[str]) -> Code:
        code, name = self._values.lower(node), self._scope.temporary()
        out.append(f"{name} = {code}")
        return Code(name)

    def _update(self, place: str, value: ir.Intrinsic, holder: Holder) -> list[str] | None:
        """Of a place whose old value is the first operand."""
        scope, values, (old, *others) = self._scope, self._values, value.operands
        if value.op == "list.reserve":
            return []
        item, is_array = only_added(value), holder in scope.arrays
        if is_array and item is not None:
            return [f"{place}[] = {values.lower(item)}"]
        if is_array and value.op == "list.fill":
            first = scope.call("Lists::copies", values.all(others))
            return [f"{place} = {place} === [] ? {first} : {containers.items_of(values, value)}"]
        if not (type(old) is ir.Move or scope.is_steady(old)) and any(map(scope.acts, others)):
            return None
        if getattr(old, "guarded", False) and any(map(scope.acts, others)):
            return None
        is_number = value.type in (ty.INT, ty.FLOAT) and not values.unit.bounds.may_wrap(value)
        if value.op in _STEPS and is_number:
            sign, step = _STEPS[value.op], values.lower(others[0])
            return [
                f"{sign * 2}{place}"
                if step.text == "1" and sign != "*"
                else f"{place} {sign}= {step}"
            ]
        if value.op == "string.concat":
            return [f"{place} .= {joined(parts_of(values, others))}"]
        out: list[str] = []
        renewed = [f"{place} = clone {place}"] * (holder not in values.unit.confinement.alone)
        if own := scope.own_copies.get(variable_in(old)):
            renewed = _only_if(f"{own} === null", *renewed, f"{own} = true")
        if is_all_but_last(value, scope.previous):
            return (
                [f"\\array_pop({place})"]
                if is_array
                else [*renewed, f"\\array_pop({place}->items)"]
            )
        if value.op == "set.add" and containers.has_plain_keys(value.type):
            member = self._settled(others[0], [], out)
            return [*out, *renewed, f"{place}->items[{member}] = {member}"]
        if item is None:
            return None
        is_inert = scope.is_quiet(item) and (item.type in ty.PRIMITIVES or item.type is ty.STRING)
        is_other = scope.is_steady(item) and variable_in(item) is not variable_in(old)
        added = values.lower(item) if is_inert or is_other else self._ahead(item, out)
        return [*out, *renewed, f"{place}->items[] = {added}"]
