"""The variables of one function or closure, and what can be told of its expressions."""

from __future__ import annotations

from transpiler.analysis.growth import queues
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.intrinsics import CALLS, EFFECT, INTRINSICS, PANICS, WRITES
from transpiler.ir.program import Function
from transpiler.ir.walk import walk
from transpiler.php.emit.code import Code, mark
from transpiler.php.emit.names import Names
from transpiler.php.emit.unit import Unit
from transpiler.source import is_standard

# What an expression may do, with its operands.
_MAY_PANIC, _ACTS = 1, 2
_LENGTHS = ("list.length", "set.length", "map.length")


def bare(node: ir.Expr) -> ir.Expr:
    """PHP counts the owners of a value itself."""
    while type(node) is ir.Share:
        node = node.operands[0]
    return node


def can_grow(type_: ty.Type) -> bool:
    inner = type_.inner if isinstance(type_, ty.OptionalType) else type_
    return isinstance(inner, (ty.ListType, ty.SetType)) or inner is ty.ANY


def can_be_taken(type_: ty.Type) -> bool:
    return can_grow(type_) or type_ is ty.STRING


def is_op(node: ir.Expr | ir.Stmt, *ops: str) -> bool:
    return type(node) is ir.Intrinsic and node.op in ops


class Scope:
    def __init__(
        self, unit: Unit, function: Function, has_this: bool, outer: Scope | None = None
    ) -> None:
        self.unit = unit
        self.function = function
        self.names = Names()
        self.variables: dict[ir.Variable, str] = {}
        self.arrays = unit.arrays
        # The keys of such an array start at a variable, so that taking its first moves nothing.
        self._queues = queues(function, self.arrays)
        self._fronts: dict[ir.Variable, str] = {}
        # It has the library's private members. Static code gets a variable once it uses one.
        self.instance = "$this" if has_this else ""
        # Each holds the closure that uses it.
        self._own_names: set[ir.Variable | None] = outer._own_names if outer else set()
        if not outer:
            closures = (node for node in walk(function.body) if type(node) is ir.Closure)
            self._own_names.update(closure.function.itself for closure in closures)
        self._first_line: int = outer._first_line if outer else unit.first_line(function)
        # The parameter that counts the calls of a recursion.
        self.depth = ""
        # The lines that go ahead of a statement.
        self.preludes: dict[ir.Stmt, list[str]] = {}
        # The variable that has what a look-up will find.
        self.found: dict[ir.Expr, str] = {}
        # The statement that has just been lowered, in the same block.
        self.previous: ir.Stmt | None = None
        # For a string that a loop indexes: the variables that keep what is known of it.
        self.indexed: dict[ir.Variable, dict[str, str]] = {}
        # For these that is found ahead of the loop, and for the others when it is first needed.
        self.measured: set[ir.Variable] = set()
        # For a list that a loop appends to and gives no second name: whether it has been cloned.
        self.own_copies: dict[ir.Variable | None, str] = {}
        self._temporaries: list[str] = []
        self._temporaries_in_use = 0
        self._doings: dict[ir.Expr, int] = {}

    def claim(self, name: str) -> str:
        return f"${self.names.claim(name)}"

    def declare(self, variable: ir.Variable) -> str:
        if variable not in self.variables:
            self.variables[variable] = self.claim(variable.name)
        return self.variables[variable]

    def place(self, variable: ir.Variable) -> str:
        return self.member(variable) if variable.library else self.declare(variable)

    def member(self, member: Function | ir.Variable) -> str:
        if not self.unit.is_private(member):
            return self.unit.reference(member)
        self.instance = self.instance or self.claim("module")
        return f"{self.instance}->{self.unit.name_of(member)}"

    def front(self, variable: ir.Variable | None) -> str:
        """Empty unless it is a queue."""
        if variable is None or variable not in self._queues:
            return ""
        if variable not in self._fronts:
            self._fronts[variable] = self.claim(f"{variable.name} front")
        return self._fronts[variable]

    def is_reference(self, variable: ir.Variable) -> bool:
        """Whether closures share it."""
        return variable.captured and (variable.reassigned or variable in self._own_names)

    def temporary(self) -> str:
        """It is free again once the statement has run."""
        if self._temporaries_in_use == len(self._temporaries):
            self._temporaries.append(self.claim("t"))
        self._temporaries_in_use += 1
        return self._temporaries[self._temporaries_in_use - 1]

    def start_statement(self, previous: ir.Stmt | None) -> None:
        self._temporaries_in_use, self.previous, self._doings = 0, previous, {}

    def mark(self, line: int) -> str:
        """A panic in the standard library has the line of the program that called it."""
        return "" if is_standard(self.function.file) or not line else mark(self._first_line + line)

    def call(self, member: str, arguments: list[Code] | list[str], line: int = 0) -> Code:
        """Of the runtime."""
        given = ", ".join(map(str, arguments))
        return Code(f"{self.mark(line)}{self.unit.file.runtime(member)}({given})")

    def acts(self, node: ir.Expr) -> bool:
        """Whether it may change what another expression gives, or be seen from outside."""
        return bool(self._doing(node) & _ACTS)

    def is_quiet(self, node: ir.Expr) -> bool:
        """Whether nothing could tell when it was evaluated, as long as nothing else acts."""
        return not self._doing(node)

    def _doing(self, node: ir.Expr) -> int:
        if node not in self._doings:
            empties = type(node) is ir.Move and can_be_taken(node.type)
            found = _ACTS if empties or isinstance(node, (ir.Call, ir.CallValue)) else 0
            if type(node) is ir.Intrinsic:
                flags = INTRINSICS[node.op].flags
                found = _ACTS if flags & (WRITES | CALLS | EFFECT) else 0
                if self._may_panic(node, flags):
                    found |= _MAY_PANIC
            for operand in node.operands:
                found |= self._doing(operand)
            self._doings[node] = found
        return self._doings[node]

    def _may_panic(self, node: ir.Intrinsic, flags: int) -> bool:
        if node.op in ("divide", "remainder") and node.type in (ty.INT, ty.FLOAT):
            return node.type is ty.INT and self.unit.bounds.of(node.operands[1])[0] <= 0
        if node.op == "list.get":
            return not (node in self.unit.bounds.in_range or self.unit.bounds.is_position(node))
        if node.op == "convert" and node.operands[0].type is ty.INT:
            return False
        return bool(flags & PANICS) or any(each.type is ty.ANY for each in node.operands)

    def is_steady(self, node: ir.Expr) -> bool:
        """Whether it is a constant, or a variable that no expression can change."""
        node = bare(node)
        if type(node) is ir.Read:
            variable = node.variable
            return not (variable.reassigned and (variable.library or variable.captured))
        return type(node) is ir.Constant

    def is_plain(self, node: ir.Expr) -> bool:
        """Whether it is cheap, and gives the same again as long as nothing acts."""
        node = bare(node)
        if is_op(node, "add", "subtract") and node.type is ty.INT:
            return not self.unit.bounds.may_wrap(node) and all(map(self.is_plain, node.operands))
        if is_op(node, "list.get"):
            return self.unit.bounds.is_position(node) and all(map(self.is_plain, node.operands))
        if type(node) is ir.GetField or is_op(node, *_LENGTHS):
            return self.is_plain(node.operands[0])
        return type(node) is ir.Read or type(node) is ir.Constant or node in self.found
