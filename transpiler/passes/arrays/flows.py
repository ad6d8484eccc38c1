"""Follows each list of a library to all the places that it can reach, and then retypes them."""

from __future__ import annotations

from transpiler.analysis.effects import Effects
from transpiler.analysis.ranges import Ranges
from transpiler.ir import nodes as ir
from transpiler.ir.program import Function, Library
from transpiler.ir.types import PRIMITIVES, ListType
from transpiler.passes.arrays.building import Building, building_at
from transpiler.passes.arrays.filling import fill_in_place
from transpiler.passes.arrays.groups import ASSIGNED, INDEXED, LISTED, Group, join

# They take as long to make their result as it would take to copy it.
_MAKING = frozenset(
    ("list.sort", "list.reverse", "string.split", "string.utf8", "map.keys", "map.values")
)
# They only look at these operands, from end to end, so a list can be put around an array.
_LOOKING = {
    **dict.fromkeys(("equal", "not_equal"), (0, 1)),
    **dict.fromkeys(("list.find", "list.sort", "list.reverse", "string.join"), (0,)),
}
_SHOWING = frozenset(("print", "eprint", "str"))
# They need a list, but do not look inside its elements.
_RESHAPING = frozenset(
    ("list.append", "list.fill", "list.reserve", "list.concat", "list.slice", "list.push")
)
_FOLLOWED = _SHOWING.union(_LOOKING, _RESHAPING, ("list.get", "list.set", "list.length"))

# A node's operands, and the position of one of them.
_Place = tuple[list[ir.Expr], int]


class Flows:
    __slots__ = (
        "_buildings",
        "_built",
        "_effects",
        "_function",
        "_groups",
        "_lent",
        "_library",
        "_made",
        "_own",
        "_slices",
        "_values",
    )

    def __init__(self, library: Library, effects: Effects) -> None:
        self._library = library
        self._effects = effects
        self._own = {each for each in library.functions if each.body and not each.exported}
        # Of variables, and of the results of functions.
        self._groups: dict[ir.Variable | Function, Group] = {}
        self._values: list[tuple[ir.Expr, Group]] = []
        # Where a new list would become an array, and where an array would pass for a list.
        self._made: list[tuple[_Place, Group]] = []
        self._lent: list[tuple[_Place, Group]] = []
        self._slices: list[Group] = []
        self._buildings: list[tuple[Building, Group, Group]] = []
        self._built: dict[ir.Stmt | ir.Expr, Group] = {}

    def follow(self, function: Function) -> None:
        self._function = function
        if function not in self._own:
            _keep(self._of(function))
            for parameter in function.params:
                _keep(self._of(parameter))
        self._block(function.body)

    def rewrite(self) -> None:
        for group in self._slices:
            # A slice shares its source's elements until one is assigned, and an array cannot.
            group.note(0 if group.has(ASSIGNED) else LISTED)
        for holder, group in self._groups.items():
            if isinstance(holder, Function):
                holder.result = group.type()
            else:
                holder.type = group.type()
        for value, group in self._values:
            value.type = group.type()
        for (operands, index), group in self._made:
            if group.is_of_arrays():
                operands[index] = ir.Intrinsic("list.as_array", [operands[index]], group.type(), 0)
        for (operands, index), group in self._lent:
            if group.is_of_arrays():
                as_list = group.beside().type()
                operands[index] = ir.Intrinsic("list.around", [operands[index]], as_list, 0)
        ranges = Ranges(self._library)
        for building, builder, group in reversed(self._buildings):
            if group.is_of_arrays():
                fill_in_place(building, self._effects, ranges)
                building.separate(
                    ir.Variable(f"new_{building.first.variable.name}", builder.type())
                )

    def _of(self, holder: ir.Variable | Function) -> Group | None:
        if group := self._groups.get(holder):
            return group
        held = holder.result if isinstance(holder, Function) else holder.type
        if not isinstance(held, ListType):
            return None
        group = self._groups[holder] = Group(held)
        if holder.exported or holder.library not in (None, self._library.name):
            group.keep_as_lists()
        return group

    def _block(self, block: list[ir.Stmt]) -> None:
        for index, node in enumerate(block):
            if type(node) is ir.Declare or type(node) is ir.Assign:
                group = self._built.get(node) or self._of(node.variable)
                if group and node.operands and node not in self._built:
                    group = self._started(block, index, group)
                if node.operands:
                    join(group, self._value(node.operands, 0, convertible=node not in self._built))
            elif type(node) is ir.Return and node.operands:
                join(self._of(self._function), self._value(node.operands, 0))
            elif type(node) is ir.ForEach:
                items = self._value(node.operands, 0)
                join(self._of(node.variable), items and items.inner)
            else:
                self._keep_operands(node)
                for case in node.cases if type(node) is ir.Match else ():
                    for binding in filter(None, case.bindings):
                        _keep(self._of(binding))
            for inner in node.blocks:
                self._block(inner)

    def _started(self, block: list[ir.Stmt], index: int, group: Group) -> Group:
        """The group of what the statement gives its variable."""
        node, function = block[index], self._function
        assert isinstance(node, (ir.Declare, ir.Assign))
        if type(node.operands[0]) is not ir.New or group.has(LISTED):
            return group
        is_global = node.variable.library is not None and function not in self._library.top_level
        panic_shows = is_global or function in self._effects.catching
        building = building_at(block, index, self._effects, panic_shows)
        if building is None:
            return group
        builder = group.beside()
        builder.note(LISTED)
        self._built.update(dict.fromkeys((node, *building.uses), builder))
        self._buildings.append((building, builder, group))
        return builder

    def _value(self, operands: list[ir.Expr], index: int, convertible: bool = True) -> Group | None:
        node = operands[index]
        if type(node) is ir.Constant:
            return None
        if type(node) is ir.Intrinsic and node.type in PRIMITIVES and node.op not in _FOLLOWED:
            self._keep_operands(node)
            return None
        group = self._evaluated(node)
        if not isinstance(node.type, ListType):
            return None
        if group is None:
            group = Group(node.type).keep_as_lists()
        self._values.append((node, group))
        op = node.op if type(node) is ir.Intrinsic else ""
        if convertible and (type(node) is ir.New or op in _MAKING or op == "list.slice"):
            group = group.beside()
            self._made.append(((operands, index), group))
            # The array of a literal costs no copy, so it pays as well for a loop over it.
            group.note(INDEXED if type(node) is ir.New and node.operands else 0)
            self._slices += [group] if op == "list.slice" else []
        return group

    def _evaluated(self, node: ir.Expr) -> Group | None:
        """None for a value that is not a list, or is one from a place that is not followed."""
        operands = node.operands
        if type(node) is ir.Read:
            return self._built.get(node) or self._of(node.variable)
        if type(node) is ir.Intrinsic:
            return self._operation(node)
        if type(node) is ir.Share or type(node) is ir.Move:
            return self._value(operands, 0)
        if type(node) is ir.Call and node.function in self._own:
            for index, parameter in enumerate(node.function.params):
                join(self._of(parameter), self._value(operands, index))
            return self._of(node.function)
        if type(node) is ir.Conditional:
            _, then, otherwise = (self._value(operands, index) for index in range(3))
            join(then, otherwise)
            return then
        if type(node) is ir.New and isinstance(node.type, ListType):
            group = Group(node.type)
            for index in range(len(operands)):
                join(group.inner, self._value(operands, index))
            return group
        if type(node) is ir.Closure:
            outer = self._function
            self.follow(node.function)
            self._function = outer
        self._keep_operands(node)
        return None

    def _operation(self, node: ir.Intrinsic) -> Group | None:
        op, operands = node.op, node.operands
        if op in _SHOWING:
            for index, shown in enumerate(operands):
                if type(shown) is ir.Intrinsic and shown.op == "any.box":
                    self._lend(shown.operands, 0)
                else:
                    _keep(self._value(operands, index))
            return None
        if op in _LOOKING:
            for index in range(len(operands)):
                if index in _LOOKING[op]:
                    self._lend(operands, index)
                else:
                    _keep(self._value(operands, index))
            return None
        if op not in _FOLLOWED:
            self._keep_operands(node)
            return Group(node.type) if op == "panic" and isinstance(node.type, ListType) else None
        items, *others = [self._value(operands, index) for index in range(len(operands))]
        assert items
        if op == "list.concat":
            assert others[0]
            others[0].note(LISTED)
            join(items.inner, others[0].inner)
        else:
            for element in others:
                join(items.inner, element)
        if op in _RESHAPING:
            items.note(LISTED)
            return items
        items.note({"list.get": INDEXED, "list.set": INDEXED | ASSIGNED}.get(op, 0))
        return items.inner if op == "list.get" else None

    def _lend(self, operands: list[ir.Expr], index: int) -> None:
        group = self._value(operands, index, convertible=False)
        if group:
            _keep(group.inner)
            self._lent.append(((operands, index), group))

    def _keep_operands(self, node: ir.Stmt | ir.Expr) -> None:
        operands = node.operands
        for index, operand in enumerate(operands):
            if type(operand) is ir.Constant or (
                type(operand) is ir.Read and operand.type in PRIMITIVES
            ):
                continue
            if group := self._value(operands, index, False):
                group.keep_as_lists()


def _keep(group: Group | None) -> None:
    if group:
        group.keep_as_lists()
