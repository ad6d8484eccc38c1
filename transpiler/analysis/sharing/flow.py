"""Follows values through one function, to find its summary."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from transpiler.analysis.change import is_agent
from transpiler.analysis.sharing.heap import ANYWHERE, NOTHING, Heap, Origins
from transpiler.analysis.sharing.summary import OUTSIDE, Root, Summary
from transpiler.analysis.sharing.survey import STARTS, Callee, Survey, handed_closure, is_copied
from transpiler.ir import foreign, intrinsics
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.program import Function

_SAME = frozenset(("optional.wrap", "optional.unwrap", "any.box"))
_LOADS = frozenset(("list.get", "map.get_or", "map.find"))
_STORES = frozenset(("list.set", "map.set"))
_SIZES = frozenset(("list.length", "set.length", "map.length", "map.contains"))
_COPIES = frozenset(
    f"list.{op}" for op in ("append", "fill", "reserve", "concat", "slice", "reverse")
) | {"map.values", "map.first_values"}
_SENDS = frozenset(("chan.send", "stream.emit"))
_RECEIVES = frozenset(("chan.receive", "stream.receive", "future.await"))

# A node, and the position of the operand or the captured variable that it gives to another task.
Gift = tuple[ir.Expr, int]


class Flow:
    """A gift is `refused` if its giver may still reach it. Any other is the receiver's own."""

    def __init__(
        self, function: Function, survey: Survey, summary_of: Callable[[Callee], Summary]
    ) -> None:
        self.summary = summary_of(function)
        self.refused: set[Gift] = set()
        # The closures that start tasks, and the agents that it makes.
        self.tasks: set[ir.Closure] = set()
        self.agents: set[ir.New] = set()
        self._function = function
        self._survey = survey
        self._summary_of = summary_of
        self._heap = Heap()
        self._reads: set[object] = set()
        self._writes: set[object] = set()
        self._returned: set[object] = set()
        self._gifts: dict[Gift, tuple[Origins, set[ir.Variable]]] = {}
        self._values: dict[ir.Variable, set[object]] = {}
        # A captured variable that is assigned is a value itself, which holds another.
        self._cells: dict[ir.Variable, Origins] = {}
        self._declared: dict[ir.Variable, tuple[ir.Declare, object]] = {}
        self._uses: Counter[ir.Variable] = Counter()
        self._loop: object = None
        for index, variable in enumerate((*function.params, *survey.captures.get(function, ()))):
            if variable.reassigned and index >= len(function.params):
                self._cells[variable] = {2 * index}
            elif not survey.is_inert(variable.type):
                self._assign(variable, {2 * index})

    def run(self) -> None:
        heap, summary = self._heap, self.summary
        heap.grew = True
        while heap.grew:
            heap.grew = False
            self._uses.clear()
            self._block(self._function.body)
            self._check_gifts()
            heap.find_owners()
        summary.reads |= heap.roots(self._reads)
        summary.writes |= heap.roots(self._writes)
        summary.result |= heap.roots(self._returned)
        summary.holds |= heap.roots(heap.reach(heap.load(self._returned)))
        for root, stored in heap.stored_in_roots().items():
            summary.stores.setdefault(root, set()).update(heap.roots(stored))

    def _block(self, statements: list[ir.Stmt]) -> None:
        for node in statements:
            values = [self._value(operand) for operand in node.operands]
            if type(node) is ir.Declare:
                self._declared[node.variable] = node, self._loop
                self._assign(node.variable, values[0] if values else NOTHING)
            elif type(node) is ir.Assign:
                self._assign(node.variable, values[0])
            elif type(node) is ir.SetField:
                self._set_field(node, *values)
            elif type(node) is ir.Return and values:
                self._returned |= values[0]
            elif type(node) is ir.ForEach:
                self._look(node.operands[0], values[0])
                self._assign(node.variable, self._load(values[0], node.variable.type))
            elif type(node) is ir.Match:
                for binding in (each for case in node.cases for each in case.bindings if each):
                    self._assign(binding, self._load(values[0], binding.type))
            outer = self._loop
            self._loop = node if isinstance(node, ir.LOOPS) else outer
            if type(node) is ir.While:
                # Its condition is evaluated in each round.
                self._value(node.operands[0])
            for block in node.blocks:
                self._block(block)
            self._loop = outer

    def _cell(self, variable: ir.Variable) -> Origins:
        if variable.library is not None:
            return ANYWHERE if variable.reassigned and not variable.constant else NOTHING
        if variable.captured and variable.reassigned:
            return self._cells.get(variable) or {variable}
        return NOTHING

    def _assign(self, variable: ir.Variable, value: Origins) -> None:
        cell = ANYWHERE if variable.library is not None else self._cell(variable)
        if cell:
            self._writes |= cell
            self._heap.store(cell, value, variable.type)
        elif value:
            self._heap.add(self._values.setdefault(variable, set()), value)

    def _set_field(self, node: ir.SetField, record: Origins, value: Origins) -> None:
        if is_agent(node.operands[0].type):
            self.summary.fields.add(node.field)
            record = {node.field}
        else:
            self._writes |= record
        self._heap.store(record, value, node.field.type)

    def _look(self, whole: ir.Expr, origins: Origins) -> None:
        if origins and self._survey.changes(whole.type):
            self._reads |= origins

    def _look_inside(self, whole: ir.Expr, origins: Origins) -> None:
        if origins:
            self._reads |= self._heap.reach(origins)
        while type(whole) is ir.Intrinsic and whole.op == "any.box":
            whole = whole.operands[0]
        self.summary.deep |= self._survey.is_bottomless(whole.type)

    def _load(self, whole: Origins, type_: ty.Type) -> Origins:
        return NOTHING if self._survey.is_inert(type_) else self._heap.load(whole, type_)

    def _value(self, node: ir.Expr) -> Origins:
        origins = self._evaluate(node)
        return NOTHING if not origins or self._survey.is_inert(node.type) else origins

    def _evaluate(self, node: ir.Expr) -> Origins:
        if type(node) is ir.Constant:
            return NOTHING
        if type(node) is ir.Read:
            return self._read(node.variable)
        if type(node) is ir.Closure:
            for captured in self._captured(node):
                self._heap.store([node], captured)
            return {node}
        if type(node) is ir.Intrinsic and (closure := handed_closure(node)):
            return self._hand(node, closure)
        values = [self._value(operand) for operand in node.operands]
        if type(node) is ir.Intrinsic:
            return self._intrinsic(node, values)
        if type(node) is ir.GetField:
            return self._get_field(node, values[0])
        if type(node) is ir.Call:
            return self._apply(self._summary_of(node.function), values, node)
        if type(node) is ir.CallValue:
            summary = self._summary_of(node.operands[0].type)
            return self._apply(summary, [*values[1:], values[0]], node)
        if type(node) is ir.ForeignCall:
            return self._foreign_call(node, values)
        if type(node) is ir.New or type(node) is ir.NewVariant:
            return self._new(node, values)
        return set().union(*values)

    def _read(self, variable: ir.Variable) -> Origins:
        self._uses[variable] += 1
        cell = self._cell(variable)
        self._reads |= cell
        if variable.library is not None:
            return ANYWHERE
        return self._load(cell, variable.type) if cell else {*self._values.get(variable, ())}

    def _captured(self, closure: ir.Closure) -> list[Origins]:
        return [self._cell(variable) or self._read(variable) for variable in closure.captures]

    def _get_field(self, node: ir.GetField, record: Origins) -> Origins:
        if not is_agent(node.operands[0].type):
            self._look(node.operands[0], record)
            return self._load(record, node.type)
        if node.type is not ty.MAILBOX:
            self.summary.fields.add(node.field)
        return {node.field}

    def _new(self, node: ir.Expr, values: list[Origins]) -> Origins:
        is_table = isinstance(node.type, (ty.SetType, ty.MapType))
        for index, (operand, value) in enumerate(zip(node.operands, values, strict=True)):
            if type(node) is ir.New and is_agent(node.type):
                self.agents.add(node)
                self._give((node, index), value, self._movers(operand))
                continue
            if is_table and (type(node.type) is ty.SetType or index % 2 == 0):
                self._look_inside(operand, value)
            self._heap.store([node], value, operand.type)
        return {node}

    def _intrinsic(self, node: ir.Intrinsic, values: list[Origins]) -> Origins:
        op, operands, heap = node.op, node.operands, self._heap
        if op in _SAME:
            return values[0]
        if op in _SENDS:
            self._give((node, 1), values[1], self._movers(operands[1]))
            return NOTHING
        if op in _RECEIVES:
            return ANYWHERE
        if op not in _LOADS and op not in _STORES and op not in _SIZES and op not in _COPIES:
            return self._any_other(node, values)
        self._look(operands[0], values[0])
        if op.startswith("map.") and len(operands) > 1:
            self._look_inside(operands[1], values[1])
        if op in _LOADS:
            return set().union(self._load(values[0], node.type), *values[2:])
        if op in _STORES:
            self._writes |= values[0]
            heap.store(values[0], values[1], operands[1].type)
            heap.store(values[0], values[2], operands[2].type)
        elif op in _COPIES:
            element = node.type.parts[0]
            heap.store([node], self._load(values[0], element), element)
            if op == "list.concat":
                self._look(operands[1], values[1])
                heap.store([node], self._load(values[1], element), element)
            elif op == "list.append":
                heap.store([node], values[1], element)
        return {node}

    def _any_other(self, node: ir.Intrinsic, values: list[Origins]) -> Origins:
        """It may look at all of its operands, and give any part of them in a new value."""
        op, heap, flags = node.op, self._heap, intrinsics.INTRINSICS[node.op].flags
        if op == "is_none" or all(operand.type in ty.PRIMITIVES for operand in node.operands):
            return {node}
        parts = heap.reach(set().union(*values))
        if flags & intrinsics.CALLS and (
            op != "llm.generate"
            or self._survey.hides_functions
            or any(isinstance(part, Root) for part in parts)
        ):
            return self._apply(Summary.unknown(len(values)), values, node)
        for operand, value in zip(node.operands, values, strict=True):
            self._look_inside(operand, value)
        self.summary.deep |= op.startswith(("json.", "data."))
        if flags & intrinsics.WRITES and op != "llm.generate":
            self._writes |= values[0]
            heap.store(values[0], set().union(*values[1:]))
        is_dynamic = any(operand.type is ty.ANY for operand in node.operands)
        heap.store([node], {node, *(parts if is_dynamic else heap.reach(heap.load(parts)))})
        if op == "set.add":
            heap.store([node], values[1])
        return {node, *parts} if is_dynamic else {node}

    def _hand(self, node: ir.Intrinsic, closure: ir.Closure) -> Origins:
        for operand in node.operands[:-1]:
            self._value(operand)
        captured, summary = self._captured(closure), self._summary_of(closure.function)
        if node.op not in STARTS:
            return self._apply(summary, captured, node)
        if node.op == "future.start":
            self.tasks.add(closure)
        else:
            # A message may run on its sender's stack.
            self.summary.deep |= summary.deep
        for index, variable in enumerate(closure.captures):
            declaration, loop = self._declared.get(variable, (None, None))
            holders: set[ir.Variable] = set()
            if declaration and declaration.operands and loop is self._loop:
                holders = {variable, *self._movers(declaration.operands[0])}
            if holders and node.op == "future.start" and not variable.reassigned:
                self._give((closure, index), captured[index], holders)
            else:
                self._refuse((closure, index), captured[index])
        return ANYWHERE

    def _movers(self, value: ir.Expr) -> set[ir.Variable]:
        """The locals that have had the value, and have given it up."""
        source = value.operands[0] if type(value) is ir.Move else None
        if type(source) is not ir.Read or source.variable not in self._declared:
            return set()
        first = [] if source.variable.reassigned else self._declared[source.variable][0].operands
        return {source.variable}.union(*map(self._movers, first))

    def _give(self, gift: Gift, value: Origins, holders: set[ir.Variable]) -> None:
        if gift in self.refused:
            self._refuse(gift, value)
        elif value:
            self._gifts[gift] = value, holders

    def _refuse(self, gift: Gift, value: Origins) -> None:
        self.refused.add(gift)
        self._heap.store(ANYWHERE, value)

    def _check_gifts(self) -> None:
        if not self._gifts:
            return
        heap = self._heap
        given = {gift: heap.reach(value) for gift, (value, _) in self._gifts.items()}
        counts = Counter(site for sites in given.values() for site in sites)
        held = {variable: heap.reach(value) for variable, value in self._values.items()}
        held |= {v: heap.reach({v}) for v in self._uses if v.captured and v.reassigned}
        for gift, sites in given.items():
            node, index = gift
            value, holders = self._gifts[gift]
            if gift not in self.refused and (
                heap.roots(sites)
                or (type(node) is ir.Closure and self._uses[node.captures[index]] > 1)
                or any(counts[site] > 1 for site in sites)
                or any(v not in holders and not sites.isdisjoint(held[v]) for v in held)
            ):
                self._refuse(gift, value)

    def _foreign_call(self, node: ir.ForeignCall, values: list[Origins]) -> Origins:
        heap, parts = self._heap, self._heap.reach(set().union(*values))
        if isinstance(node.member, foreign.JavaLambda):
            # It takes the turn for itself, on whichever thread calls it.
            closure = handed_closure(node)
            self.summary.deep |= not closure or self._summary_of(closure.function).deep
            heap.store(ANYWHERE, parts)
            return {node}
        if not foreign.is_self_contained(node.member):
            self._writes.add(OUTSIDE)
            heap.store(ANYWHERE, parts)
            return ANYWHERE
        self._writes |= parts
        for operand, value in zip(node.operands, values, strict=True):
            self._look_inside(operand, value)
            if not is_copied(operand.type):
                heap.store(ANYWHERE, value)
        heap.store([node, *(part for value in values for part in value)], {node, *parts})
        return {node, *parts} if is_copied(node.type) else ANYWHERE

    def _apply(self, summary: Summary, inputs: list[Origins], node: ir.Expr) -> Origins:
        heap = self._heap

        def here(roots: set[Root]) -> set[object]:
            found: set[object] = set()
            for root in roots:
                if not isinstance(root, int) or root == OUTSIDE:
                    found.add(root)
                elif given := inputs[root // 2]:
                    found |= heap.reach(heap.load(given)) if root % 2 else given
            return found

        self._reads |= here(summary.reads)
        self._writes |= here(summary.writes)
        self.summary.fields |= summary.fields
        self.summary.deep |= summary.deep
        for target, stored in summary.stores.items():
            made, values = (node, target), here(stored)
            heap.store([made], {made, *values})
            heap.store(here({target}), {made, *values})
        if self._survey.is_inert(node.type):
            return NOTHING
        heap.store([node], {node, *here(summary.holds)})
        return {node, *here(summary.result)}
