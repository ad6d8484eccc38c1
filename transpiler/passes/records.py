"""What holds for all the records of a type: that none is changed, or that none has two owners."""

from __future__ import annotations

from transpiler.analysis.effects import Effects
from transpiler.analysis.variables import declared_by
from transpiler.ir import nodes as ir
from transpiler.ir.program import Function, Library
from transpiler.ir.types import Field, ListType, RecordType, SetType, Type
from transpiler.ir.walk import walk

# A record that comes from one of these is no second name for another.
_SOLE = (ir.New, ir.Call, ir.Move, ir.Conditional)
_TEXT_FORMS = ("print", "eprint", "str")


class LastUse(ir.Expr):
    """A field that is not read again through its local: a `Move`, if nothing else can reach it."""

    __slots__ = ()

    def __init__(self, field: ir.GetField) -> None:
        self.operands = [field]
        self.type = field.type


def movable_fields(record: Type) -> list[Field]:
    if type(record) is not RecordType:
        return []
    return [field for field in record.fields if isinstance(field.type, (ListType, SetType))]


def shown_records(node: ir.Stmt | ir.Expr) -> list[ir.Expr]:
    """The records that the node boxes only to make text of them, which is as good as a borrow."""
    if type(node) is not ir.Intrinsic or node.op not in _TEXT_FORMS:
        return []
    boxes = (box for box in node.operands if type(box) is ir.Intrinsic and box.op == "any.box")
    return [box.operands[0] for box in boxes if type(box.operands[0].type) is RecordType]


def confirm_field_moves(functions: list[Function], emptied: set[Type], public: set[Type]) -> None:
    """With `s = push(s, v)`, where `push` gives a new record, the list inside can grow in place."""
    nodes = [node for function in functions for node in walk(function.body, closures=False)]
    single = emptied - public - _shared_types(nodes)
    for node in nodes:
        for index, operand in enumerate(node.operands):
            if type(operand) is LastUse:
                field = operand.operands[0]
                moves = field.operands[0].type in single
                node.operands[index] = ir.Move(field) if moves else ir.Share(field)


def _shared_types(nodes: list[ir.Stmt | ir.Expr]) -> set[Type]:
    shared: set[Type] = set()
    shown: set[ir.Expr] = set()
    for node in nodes:
        if type(node) is ir.Read:
            if node.variable.captured:
                shared.add(node.type)
        elif type(node) is ir.ForEach or type(node) is ir.Match:
            shared.update(variable.type for variable in declared_by(node))
        elif type(node) is ir.Closure:
            shared.update(node.type.parts)
        elif isinstance(node, ir.Expr) and not isinstance(node, _SOLE) and node not in shown:
            shared.add(node.type)
        shown.update(shown_records(node))
    return shared


def mark_immutable_records(library: Library, effects: Effects) -> None:
    for record in library.types:
        if isinstance(record, RecordType) and not record.structural:
            record.mutable = (
                record in effects.places.public
                or (effects.sets_any and record in effects.places.boxed)
                or not effects.assigned_fields.isdisjoint(record.fields)
            )
