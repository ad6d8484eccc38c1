"""Runs IR, checking as it goes every promise that the ownership pass makes to a back end.

Like the JVM runtime, it changes an owned container in place unless that was ever shared. Like
rustc, it refuses the use of a value that was moved, or was borrowed from a place since written.
With `copying` it ignores ownership, which is the meaning of the checker's own output.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from tests.fuzz.values import (
    EMPTY,
    PURE,
    Object,
    OwnershipFault,
    Panic,
    Slot,
    freeze,
    position,
    share,
    thaw,
)
from transpiler.ir import nodes as ir
from transpiler.ir import types
from transpiler.ir.intrinsics import INTRINSICS
from transpiler.ir.ownership import is_borrowed
from transpiler.ir.program import Function, Library

# Each slot that a borrowed value is reached through, and its version at the time.
Loans = list[tuple[Slot, int]]
Frame = dict[ir.Variable, tuple[Slot, Loans]]


class _Leave(Exception):
    def __init__(self, statement: ir.Stmt, value: Any = None) -> None:
        self.statement = statement
        self.value = value


def _check(loans: Loans) -> None:
    if any(slot.version != version for slot, version in loans):
        raise OwnershipFault("a place was written while a value was borrowed from it")


class Machine:
    def __init__(self, libraries: list[Library], copying: bool = False) -> None:
        self.output: list[str] = []
        # How many elements were copied to extend or cut a list, a set or a string.
        self.copied = 0
        self._copying = copying
        self._functions = {(f.library, f.name): f for each in libraries for f in each.functions}
        self._globals = {(g.library, g.name): Slot() for each in libraries for g in each.globals}
        self._tries = 0
        try:
            for library in libraries:
                for function in library.top_level:
                    self._call(function, {}, [])
        except Panic as panic:
            self.output.append(f"panic {panic.code}")

    def _call(self, function: Function, outer: Frame, arguments: list[tuple[Any, Loans]]) -> Any:
        frame = dict(outer)
        for param, (value, loans) in zip(function.params, arguments, strict=True):
            frame[param] = Slot(value), loans
        try:
            self._block(function.body, frame)
        except _Leave as leave:
            return leave.value
        return None

    def _block(self, statements: list[ir.Stmt], frame: Frame) -> None:
        for statement in statements:
            self._statement(statement, frame)

    def _statement(self, node: ir.Stmt, frame: Frame) -> None:
        if isinstance(node, ir.Labelled):
            self._labelled(node, frame)
            return
        loans: Loans = []
        values = [self._value(operand, frame, loans) for operand in node.operands]
        _check(loans)
        match node:
            case ir.Declare():
                frame[node.variable] = Slot(*values), loans
            case ir.Assign():
                self._variable(node.variable, frame, []).put(values[0])
            case ir.SetField():
                values[0].slots[node.field.name].put(values[1])
            case ir.Return() | ir.Jump():
                raise _Leave(node, *values)
            case ir.If():
                self._block(node.blocks[0 if values[0] else 1], frame)
            case ir.Try():
                self._try(node, frame)
            case ir.Match():
                names = [case.variant.name for case in node.cases]
                arm = [*names, values[0].kind].index(values[0].kind)
                for case in node.cases[arm : arm + 1]:
                    for binding, slot in zip(case.bindings, values[0].slots.values(), strict=True):
                        self._bind(binding, slot, loans, frame)
                self._block(node.blocks[arm], frame)
                _check(loans)

    def _bind(self, variable: ir.Variable | None, part: Slot, loans: Loans, frame: Frame) -> None:
        if variable and variable.borrowed and not self._copying:
            frame[variable] = Slot(part.get()), [*loans, (part, part.version)]
        elif variable:
            frame[variable] = Slot(share(part.get())), []

    def _try(self, node: ir.Try, frame: Frame) -> None:
        self._tries += 1
        try:
            self._block(node.blocks[0], frame)
            return
        except Panic as panic:
            frame[node.variable] = Slot(panic.code), []
        finally:
            self._tries -= 1
        self._block(node.blocks[1], frame)

    def _labelled(self, node: ir.Labelled, frame: Frame) -> None:
        for _ in self._rounds(node, frame):
            try:
                self._block(node.blocks[0], frame)
            except _Leave as leave:
                if getattr(leave.statement, "label", None) is not node.label:
                    raise
                if type(leave.statement) is ir.Break:
                    return

    def _rounds(self, node: ir.Labelled, frame: Frame) -> Iterator[None]:
        loans: Loans = []
        if isinstance(node, ir.While):
            while self._value(node.operands[0], frame, []):
                yield
        elif isinstance(node, ir.ForRange):
            for number in range(*(self._value(bound, frame, []) for bound in node.operands)):
                frame[node.variable] = Slot(number), []
                yield
        elif isinstance(node, ir.ForEach):
            source = self._value(node.operands[0], frame, loans)
            for slot in source.slots:
                part = Slot(thaw(slot.get())) if source.kind == "string" else slot
                self._bind(node.variable, part, loans, frame)
                yield
                _check(loans)
        else:
            yield

    def _variable(self, variable: ir.Variable, frame: Frame, loans: Loans) -> Slot:
        if variable.library is not None:
            return self._globals[variable.library, variable.name]
        slot, held = frame[variable]
        if variable.borrowed:
            _check(held)
            loans += held
        return slot

    def _place(self, node: ir.Expr, frame: Frame, loans: Loans) -> Slot:
        if isinstance(node, ir.Read):
            return self._variable(node.variable, frame, loans)
        whole = self._value(node.operands[0], frame, loans)
        if isinstance(node, ir.GetField):
            return whole.slots[node.field.name]
        assert isinstance(node, ir.Intrinsic)
        if node.op == "optional.unwrap":
            if whole is None:
                raise Panic(3)
            return Slot(whole)
        key = freeze(self._value(node.operands[1], frame, []))
        _check(loans)
        if node.op == "list.get":
            return whole.slots[position(whole.slots, key)]
        return whole.slots.get(key) or Slot(self._value(node.operands[2], frame, []))

    def _value(self, node: ir.Expr, frame: Frame, loans: Loans) -> Any:
        """Adds to `loans` those of the result."""
        match node:
            case ir.Constant():
                return thaw(node.value)
            case ir.Conditional(operands=[test, then, otherwise]):
                return self._value(
                    then if self._value(test, frame, []) else otherwise, frame, loans
                )
            case ir.Logic(operands=[left, right]):
                first = self._value(left, frame, [])
                return first if first == (node.op == "||") else self._value(right, frame, [])
            case ir.Sequence():
                self._block(node.statements, frame)
                return self._value(node.operands[0], frame, loans)
            case ir.Share():
                return share(self._value(node.operands[0], frame, []))
            case ir.Move():
                slot = self._place(node.operands[0], frame, [])
                value = slot.get()
                if node.guarded and self._tries:
                    return share(value)
                slot.put(EMPTY)
                return value
            case ir.Closure():
                return self._closure(node, frame)
        if is_borrowed(node):
            path: Loans = []
            slot = self._place(node, frame, path)
            if node.type not in types.PRIMITIVES and not self._copying:
                loans += [*path, (slot, slot.version)]
            return slot.get()
        held: list[Loans] = [[] for _ in node.operands]
        values = [self._value(each, frame, held[i]) for i, each in enumerate(node.operands)]
        result = self._apply(node, values, held)
        for each in held:
            _check(each)
        return result

    def _closure(self, node: ir.Closure, frame: Frame) -> Any:
        captured = dict(frame) if self._copying else {v: frame[v] for v in node.captures}
        for variable in node.captures:
            if not variable.reassigned:
                captured[variable] = Slot(share(frame[variable][0].get())), []
        return lambda arguments: self._call(node.function, captured, arguments)

    def _apply(self, node: ir.Expr, values: list[Any], held: list[Loans]) -> Any:
        arguments = list(zip(values, held, strict=True))
        match node:
            case ir.Call(function=function):
                return self._call(self._functions[function.library, function.name], {}, arguments)
            case ir.CallValue():
                return values[0](arguments[1:])
            case ir.NewVariant():
                return Object(node.variant.name, dict(enumerate(map(Slot, values))))
            case ir.New(type=types.RecordType(fields=fields)):
                return Object(
                    "record", {f.name: Slot(v) for f, v in zip(fields, values, strict=True)}
                )
            case ir.New(type=types.MapType()):
                entries = zip(values[::2], values[1::2], strict=True)
                return Object("map", {freeze(key): Slot(value) for key, value in entries})
            case ir.New(type=types.SetType()):
                return Object("set", [Slot(value) for value in dict.fromkeys(values)])
            case ir.New():
                return Object("list", [Slot(value) for value in values])
        assert isinstance(node, ir.Intrinsic)
        if INTRINSICS[node.op].reuses == 0:
            return self._rebuild(node, values)
        result = self._intrinsic(node, values)
        return (result + 2**63) % 2**64 - 2**63 if node.type is types.INT else result

    def _rebuild(self, node: ir.Intrinsic, values: list[Any]) -> Object:
        first, *rest = values
        if node.op == "list.reserve" or (node.op == "list.fill" and rest[1] <= 0):
            return first
        reuses = not (self._copying or first.aliased or is_borrowed(node.operands[0]))
        slots = first.slots[rest[0] : rest[1]] if node.op == "list.slice" else first.slots[:]
        if not reuses:
            self.copied += len(slots)
            slots = [Slot(share(slot.get())) for slot in slots]
        if node.op.endswith(".concat"):
            slots += [Slot(share(slot.get())) for other in rest for slot in other.slots]
        elif node.op == "list.append" or (node.op == "set.add" and rest[0] not in freeze(first)):
            slots.append(Slot(rest[0]))
        elif node.op == "list.fill":
            slots += [Slot(share(rest[0])) for _ in range(rest[1])]
        elif node.op == "list.reverse":
            slots.reverse()
        elif node.op == "list.order":
            keys = freeze(rest[0])
            slots.sort(key=lambda slot: keys[slot.get()], reverse=rest[1])
        if not reuses:
            return Object(first.kind, slots)
        first.slots = slots
        return first

    def _intrinsic(self, node: ir.Intrinsic, values: list[Any]) -> Any:
        match node.op, *values:
            case "print", *_:
                self.output.append(repr([freeze(value) for value in values]))
            case "panic", code, _:
                raise Panic(code)
            case "optional.wrap" | "any.box", value:
                return value
            case "list.as_array" | "list.around", items:
                # A copy, so that any other holder would show.
                return Object("list", [Slot(share(slot.get())) for slot in items.slots])
            case "is_none", value:
                return value is None
            case "convert" | "any.cast", value:
                if isinstance(value, (int, float)) and math.isfinite(value):
                    return float(value) if node.type is types.FLOAT else int(value)
                raise Panic(3)
            case op, container if op.endswith(".length"):
                return len(container.slots)
            case "list.set", items, index, value:
                items.slots[position(items.slots, index)].put(value)
            case "any.get", items, index:
                return share(items.slots[position(items.slots, index)].get())
            case "set.items", marks:
                return Object("list", [Slot(slot.get()) for slot in marks.slots])
            case "map.set", table, key, value:
                table.slots.setdefault(freeze(key), Slot()).put(value)
            case "map.contains", table, key:
                return freeze(key) in table.slots
            case "map.find", table, key:
                return share(table.slots.get(freeze(key), Slot(None)).get())
            case "map.keys", table:
                return thaw(
                    list(table.slots) if node.operands[0].type.ordered else sorted(table.slots)
                )
            case "map.first_keys" | "map.first_values" | "set.first_items", table, count:
                op = node.op.replace("first_", "")
                whole = self._intrinsic(ir.Intrinsic(op, node.operands, node.type, 0), [table])
                return Object("list", whole.slots[:count])
            case "map.values", table:
                return Object("list", [Slot(share(slot.get())) for slot in table.slots.values()])
            case _:
                return thaw(PURE[node.op](*map(freeze, values)))
        return None
