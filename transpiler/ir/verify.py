"""Checks that a library keeps the IR's rules. A failure is a fault of the compiler."""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir import types
from transpiler.ir.intrinsics import INTRINSICS
from transpiler.ir.ownership import is_borrowed, keeps, root_of
from transpiler.ir.program import Function, Library
from transpiler.ir.signatures import fits_signature
from transpiler.ir.types import BOOL, INT, PRIMITIVES, STRING, UNIT, Type
from transpiler.ir.walk import completes

_CONSTANTS: dict[Type, type] = {
    INT: int,
    types.BIGINT: int,
    types.FLOAT: float,
    BOOL: bool,
    STRING: str,
}


class InvalidIR(Exception):
    pass


def verify(library: Library, lowered: bool = False) -> None:
    """`lowered` adds the rules that hold once the passes have run."""
    names = [named.name for named in library.functions] + [g.name for g in library.globals]
    if len(set(names)) < len(names):
        raise InvalidIR(f"{library.name}: two functions or globals have one name")
    verifier = _Verifier(library, lowered)
    for function in library.all_functions():
        if not function.c_symbol:
            verifier.function(function, [])


class _Frame:
    """What is known inside one function or closure."""

    def __init__(self, function: Function, captures: list[ir.Variable]) -> None:
        self.function = function
        self.captures = set(captures)
        self.labels: dict[ir.Label, ir.Labelled] = {}


class _Verifier:
    def __init__(self, library: Library, lowered: bool) -> None:
        self._library = library.name
        self._members = {*library.functions, *library.globals}
        self._lowered = lowered
        self._seen: set[object] = set()
        self._scope: dict[ir.Variable, _Frame] = {}
        self._fixed: set[ir.Variable] = set()
        self._frames: list[_Frame] = []
        self._line = 0

    def function(self, function: Function, captures: list[ir.Variable]) -> None:
        self._frames.append(_Frame(function, captures))
        self._line = function.line
        self._block(function.body, function.params)
        self._require(function.result is UNIT or not completes(function.body), "no return")
        self._frames.pop()

    def _require(self, holds: bool, fault: str) -> None:
        if not holds:
            function = self._frames[-1].function
            raise InvalidIR(f"{function.file}:{self._line}: in {function.name}: {fault}")

    def _takes(self, node: ir.Stmt | ir.Expr, expected: list[Type]) -> None:
        found = [operand.type for operand in node.operands]
        if found != expected:
            self._require(False, f"{type(node).__name__} takes {expected}, not {found}")

    def _once(self, part: object) -> None:
        self._require(part not in self._seen, f"{part!r} is in the tree twice")
        self._seen.add(part)

    def _block(
        self, body: list[ir.Stmt], bound: list[ir.Variable], value: ir.Expr | None = None
    ) -> None:
        outer = len(self._scope)
        for variable in bound:
            self._declare(variable)
        for statement in body:
            self._statement(statement)
        if self._lowered:
            self._require(completes(body[:-1]), "a statement is unreachable")
        if value:
            self._expression(value)
        while len(self._scope) > outer:
            self._scope.popitem()

    def _declare(self, variable: ir.Variable) -> None:
        self._require(variable not in self._scope, f"{variable} is declared twice")
        self._require(variable.library is None, f"{variable} is global")
        self._require(variable.type is not UNIT, f"{variable} has no value")
        if variable.borrowed:
            plain = not (variable.captured or variable.reassigned or variable.type in PRIMITIVES)
            self._require(plain, f"{variable} cannot be borrowed")
        self._scope[variable] = self._frames[-1]

    def _use(self, variable: ir.Variable) -> None:
        if variable.library is not None:
            known = variable.library != self._library or variable in self._members
            self._require(known, f"{variable} is not among the globals")
            return
        self._require(variable in self._scope, f"{variable} is not in scope")
        if self._lowered and self._scope[variable] is not self._frames[-1]:
            captured = variable.captured and variable in self._frames[-1].captures
            self._require(captured, f"{variable} is not captured")

    def _operands(self, node: ir.Stmt | ir.Expr) -> None:
        self._once(node)
        for index, operand in enumerate(node.operands):
            self._expression(operand)
            if operand.type is UNIT:
                self._require(isinstance(node, (ir.Evaluate, ir.Conditional)), "unit is no value")
            elif self._lowered and operand.type not in PRIMITIVES and keeps(node, index):
                self._require(not is_borrowed(operand), "a borrowed value is kept")

    def _statement(self, node: ir.Stmt) -> None:
        self._line = node.line
        self._operands(node)
        frame = self._frames[-1]
        bound: list[list[ir.Variable]] = [[] for _ in node.blocks]
        match node:
            case ir.Declare(variable=variable):
                self._takes(node, [variable.type] * len(node.operands))
                if variable.borrowed:
                    self._require(root_of(node.operands[0]) is not None, "a temporary is borrowed")
                self._declare(variable)
            case ir.Assign(variable=variable):
                self._takes(node, [variable.type])
                self._use(variable)
                self._require(variable not in self._fixed, f"{variable} cannot be assigned")
                if self._lowered and variable.library is None:
                    self._require(variable.reassigned, f"{variable} is not marked reassigned")
            case ir.SetField():
                record = self._record_with(node.operands[0].type, node.field)
                self._require(record.mutable, f"{record} is not mutable")
                self._takes(node, [record, node.field.type])
            case ir.Return():
                self._takes(node, [] if frame.function.result is UNIT else [frame.function.result])
            case ir.If() | ir.While():
                self._takes(node, [BOOL])
            case ir.ForRange():
                self._takes(node, [INT, node.variable.type])
                self._takes(node, [INT, INT])
                bound[0] = [node.variable]
            case ir.ForEach(variable=variable):
                text = node.operands[0].type is STRING and variable.type is STRING
                is_array = isinstance(node.operands[0].type, types.ArrayType)
                items = (types.array_of if is_array else types.list_of)(variable.type)
                self._takes(node, [STRING if text else items])
                bound[0] = [variable]
            case ir.Jump():
                self._require(node.label in frame.labels, "a jump has no target")
                to_block = type(frame.labels[node.label]) is ir.Block
                self._require(type(node) is ir.Break or not to_block, "a block is continued")
            case ir.Try():
                self._require(node.variable.type is INT, "a panic's code is an int")
                bound[1] = [node.variable]
            case ir.Match():
                bound[: len(node.cases)] = self._bindings(node)
        if isinstance(node, ir.Labelled):
            self._require(node.label not in frame.labels, "a label is used inside itself")
            frame.labels[node.label] = node
        for block, variables in zip(node.blocks, bound, strict=True):
            if type(node) is not ir.Try:
                self._fixed.update(variables)
            self._block(block, variables)
        if isinstance(node, ir.Labelled):
            del frame.labels[node.label]

    def _bindings(self, node: ir.Match) -> list[list[ir.Variable]]:
        union = node.operands[0].type
        variants = set(union.variants) if isinstance(union, types.UnionType) else set()
        covered = {case.variant for case in node.cases}
        self._require(len(covered) == len(node.cases) and covered <= variants, "wrong cases")
        self._require(len(node.blocks) == len(covered) + (covered < variants), "wrong default")
        for case in node.cases:
            self._require(len(case.bindings) == len(case.variant.fields), "wrong bindings")
            for binding, field in zip(case.bindings, case.variant.fields, strict=True):
                self._require(binding is None or binding.type is field.type, "wrong binding")
        return [[binding for binding in case.bindings if binding] for case in node.cases]

    def _record_with(self, record: Type, field: types.Field) -> types.RecordType:
        holds = isinstance(record, types.RecordType) and field in record.fields
        self._require(holds, f"{record} has no field {field.name}")
        assert isinstance(record, types.RecordType)
        return record

    def _expression(self, node: ir.Expr) -> None:
        if isinstance(node, ir.Sequence):
            self._require(not self._lowered, "a sequence remains")
            self._block(node.statements, [], node.operands[0])
            self._require(node.type is node.operands[0].type, "a sequence has the wrong type")
            return
        self._operands(node)
        result = self._result(node)
        self._require(node.type is result, f"{type(node).__name__} is not of type {node.type}")

    def _result(self, node: ir.Expr) -> Type:
        """Checks the operands' types, and gives the type that the node must have."""
        found = [operand.type for operand in node.operands]
        match node:
            case ir.Constant(value=None):
                absent = node.type in (types.ANY, UNIT) or type(node.type) is types.OptionalType
                self._require(absent, f"none is not a {node.type}")
            case ir.Constant(value=value):
                fits = type(value) is _CONSTANTS.get(node.type)
                if fits and node.type is INT:
                    fits = value in range(-(2**63), 2**63)
                self._require(fits, f"a constant is not a {node.type}")
            case ir.Read():
                self._use(node.variable)
                return node.variable.type
            case ir.GetField():
                self._record_with(found[0], node.field)
                return node.field.type
            case ir.Intrinsic():
                fits = node.op in INTRINSICS and fits_signature(node.op, found, node.type)
                self._require(fits, f"there is no {node.op} from {found} to {node.type}")
            case ir.Call(function=function):
                known = function.library != self._library or function in self._members
                self._require(known, f"{function} is not among the functions")
                self._takes(node, [param.type for param in function.params])
                return function.result
            case ir.CallValue():
                self._takes(node, [types.function_of(found[1:], node.type), *found[1:]])
            case ir.Closure(function=function):
                for variable in node.captures:
                    self._use(variable)
                self._require(not any(p.borrowed for p in function.params), "a closure borrows")
                self.function(function, node.captures)
                return function.type
            case ir.New():
                self._takes(node, self._contents(node))
            case ir.NewVariant():
                self._takes(node, [field.type for field in node.variant.fields])
                return node.variant.union
            case ir.Conditional(operands=[_, then, otherwise]):
                self._takes(node, [BOOL, node.type, node.type])
                if self._lowered and node.type not in PRIMITIVES:
                    agree = is_borrowed(then) == is_borrowed(otherwise)
                    self._require(agree and node.type is not UNIT, "the branches disagree")
            case ir.Logic():
                self._takes(node, [BOOL, BOOL])
            case ir.Share() | ir.Move():
                self._transfer(node)
                return found[0]
        return node.type

    def _contents(self, node: ir.New) -> list[Type]:
        if isinstance(node.type, types.RecordType):
            return [field.type for field in node.type.fields]
        container = isinstance(node.type, (types.ListType, types.SetType, types.MapType))
        self._require(container, f"a {node.type} cannot be made")
        return list(node.type.parts) * (len(node.operands) // len(node.type.parts))

    def _transfer(self, node: ir.Expr) -> None:
        place = node.operands[0]
        self._require(node.type not in PRIMITIVES, "a primitive is shared or moved")
        self._require(is_borrowed(place), "an owned value is shared or moved")
        if type(node) is ir.Move and type(place) is ir.Read:
            variable = place.variable
            owns = not variable.borrowed and (variable.reassigned or not variable.captured)
            self._require(owns, f"{variable} cannot be moved")
