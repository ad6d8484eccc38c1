"""Follows ints into and out of the holders that only one library can fill."""

from __future__ import annotations

from collections.abc import Callable

from transpiler.analysis.confinement import Confinement
from transpiler.analysis.intervals import LONGEST_STEP, Holders
from transpiler.analysis.places import Places
from transpiler.analysis.ranges import ANY_INT, Range
from transpiler.analysis.variables import declared_by
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.ownership import variable_in
from transpiler.ir.program import Function, Library

_INTS = ty.list_of(ty.INT)
# How many of its operands give the result its elements.
_ELEMENTS_FROM = {
    **dict.fromkeys(("list.append", "list.fill", "list.concat"), 2),
    **dict.fromkeys(("list.slice", "list.reverse", "list.sort", "list.reserve"), 1),
}


class StoredInts:
    """A holder is a variable, a function, a field, or a type of map. A list with one name is
    known by that, and then stands for its elements."""

    __slots__ = ("_confined", "_exposed", "_holders", "_library", "_open", "_range_of")

    def __init__(
        self,
        library: Library,
        places: Places,
        confinement: Confinement,
        holders: Holders,
        range_of: Callable[[ir.Expr], Range],
    ) -> None:
        self._library = library.name
        self._exposed = places.boxed | places.public
        self._confined = confinement
        self._holders = holders
        self._range_of = range_of
        others = (each for each in confinement.functions if each not in confinement.private)
        self._open = {param for each in others for param in each.params}

    def read(self, node: ir.Expr) -> Range:
        return self._holders.read(self._holder_of(node))

    def note(self, node: ir.Stmt | ir.Expr, function: Function) -> None:
        """Of what the node stores, once its operands have been bounded."""
        operands = node.operands
        if type(node) is ir.Declare or type(node) is ir.Assign:
            for value in operands:
                self._store(self._variable(node.variable), value)
        elif type(node) is ir.Return and operands:
            self._store(function, operands[0])
        elif type(node) is ir.Call:
            for param, value in zip(node.function.params, operands, strict=True):
                self._store(self._variable(param), value)
                if param in self._confined.lent and value.type is _INTS:
                    self._holders.put(self._holder_of(value), self._holders.read(param))
        elif type(node) is ir.SetField:
            self._store(self._inside(operands[0].type, node.field), operands[1])
        elif type(node) is ir.New and isinstance(node.type, ty.RecordType):
            for field, value in zip(node.type.fields, operands, strict=True):
                self._store(self._inside(node.type, field), value)
        elif type(node) is ir.New and isinstance(node.type, ty.MapType):
            for value in operands[1::2]:
                self._store(self._inside(node.type, node.type), value)
        elif type(node) is ir.Intrinsic and node.op in ("list.set", "map.set"):
            if operands[2].type is ty.INT:
                self._store(self._contents(operands[0]), operands[2])
        elif type(node) is ir.ForEach and node.variable.type is ty.INT:
            self._holders.put(node.variable, self._holders.read(self._contents(operands[0])))
        elif type(node) is ir.Match or type(node) is ir.Try:
            for variable in declared_by(node):
                self._holders.put(variable, ANY_INT)

    def _store(self, holder: object, value: ir.Expr) -> None:
        if value.type is ty.INT:
            self._holders.put(holder, self._range_of(value), self._is_step(holder, value))
        elif value.type is _INTS and holder in self._confined.alone:
            op = value.op if type(value) is ir.Intrinsic else ""
            if type(value) is ir.New or op in _ELEMENTS_FROM:
                for part in value.operands[: _ELEMENTS_FROM.get(op)]:
                    self._store(holder, part)
            elif (source := self._holder_of(value)) is not holder:
                self._holders.put(holder, self._holders.read(source))

    def _is_step(self, holder: object, value: ir.Expr) -> bool:
        if type(value) is not ir.Intrinsic or value.op not in ("add", "subtract"):
            return False
        old, amount = value.operands
        if type(amount) is not ir.Constant or amount.value not in range(LONGEST_STEP + 1):
            return False
        if self._holder_of(old) is not holder:
            return False
        if type(old) is ir.Intrinsic and old.op == "map.get_or":
            # A count starts from the value for an absent key.
            self._store(holder, old.operands[2])
        return True

    def _holder_of(self, node: ir.Expr) -> object:
        holder: object = None
        if variable := variable_in(node):
            holder = self._variable(variable)
        elif type(node) is ir.Call:
            holder = node.function if node.function.body else None
        elif type(node) is ir.GetField:
            holder = self._inside(node.operands[0].type, node.field)
        elif type(node) is ir.Intrinsic and node.op in ("list.get", "map.get_or"):
            return self._contents(node.operands[0]) if node.type is ty.INT else None
        return holder if node.type is ty.INT or holder in self._confined.alone else None

    def _contents(self, whole: ir.Expr) -> object:
        if isinstance(whole.type, ty.MapType):
            return self._inside(whole.type, whole.type)
        return self._holder_of(whole)

    def _variable(self, variable: ir.Variable) -> object:
        is_foreign = variable.exported or variable.library not in (None, self._library)
        return None if is_foreign or variable in self._open else variable

    def _inside(self, whole: ty.Type, holder: object) -> object:
        return None if whole in self._exposed else holder
