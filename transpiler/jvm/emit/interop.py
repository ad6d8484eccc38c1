"""Calls into Java. Each distinct call becomes a static method, a bridge, which converts the values
and turns an exception into a panic. Bridges have a class of their own, without Mochi lines."""

from __future__ import annotations

from transpiler.ir import foreign
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.foreign import JavaLambda, JavaMember, Slot
from transpiler.ir.types import ANY, UNIT, ForeignType, Type
from transpiler.jvm.emit import tree
from transpiler.jvm.emit.interop_values import Conversions, allow_foreign_code, java_class, spelled
from transpiler.jvm.emit.literals import java_string
from transpiler.jvm.emit.turns import in_turn, needs_of
from transpiler.jvm.emit.types import Types, bare, inside_optional
from transpiler.jvm.emit.unit import Unit

_VERBS = {"constructor": "new", "inner": "new", "set": "set"}
_CONTAINERS = (ty.ListType, ty.SetType, ty.MapType)


class Bridges:
    """Those of one class of Mochi code."""

    __slots__ = ("_caller", "_convert", "_names", "_taken", "_types", "unit")

    def __init__(self, caller: Types) -> None:
        self._caller = caller
        name = caller.unit.qualified_name
        comment = f"The calls that {caller.unit.declaration.name} makes into Java."
        self.unit = Unit(f"{name}$Java", "final class", comment)
        allow_foreign_code(self.unit)
        self._types = Types(caller.classes, self.unit)
        self._convert = Conversions(self._types)
        self._names: dict[object, str] = {}
        self._taken: dict[str, int] = {}

    def call(self, node: ir.ForeignCall, arguments: list[tree.Expr], line: int) -> tree.Expr:
        member = node.member
        assert isinstance(member, JavaMember | JavaLambda)
        types = [operand.type for operand in node.operands]
        lent = _lent(member, node.operands) if isinstance(member, JavaMember) else ()
        needs = needs_of(node.operands[0]) if isinstance(member, JavaLambda) else 0
        key = (_identity(member), *types, node.type, lent, needs)
        if key not in self._names:
            self._names[key] = self._declare(member, types, node.type, lent, needs)
        owner = tree.Atom(self._caller.unit.name_of(self.unit.qualified_name))
        return tree.Call(owner, self._names[key], arguments, line)

    def _declare(
        self,
        member: JavaMember | JavaLambda,
        types: list[Type],
        result: Type,
        lent: tuple[int, ...],
        needs: int,
    ) -> str:
        names = [self._variable(f"value{position}") for position in range(len(types))]
        values: list[tree.Expr] = [tree.Atom(name) for name in names]
        if isinstance(member, JavaLambda):
            stem = f"as_{_simple(member.interface)}"
            made = self._lambda(member, values[0], types[0], needs)
            body = [] if result is UNIT else tree.returning(made)
        else:
            words = (_VERBS.get(member.kind), _simple(member.owner), member.name)
            stem = "_".join(dict.fromkeys(filter(None, words))) or "convert"
            body = self._guarded(member, self._body(member, values, types, result, lent))
        self._taken[stem] = count = self._taken.get(stem, 0) + 1
        name = stem if count == 1 else f"{stem}${count}"
        parameters = [f"{self._types.java(t)} {n}" for t, n in zip(types, names, strict=True)]
        self.unit.members.append(
            tree.Method("static", self._types.java(result), name, parameters, body)
        )
        return name

    def _variable(self, name: str) -> str:
        while not self.unit.claim(name):
            name += "_"
        return name

    def _guarded(self, member: JavaMember, body: list[tree.Stmt]) -> list[tree.Stmt]:
        unit, failure = self.unit, self._variable("failure")
        before: list[tree.Stmt] = []
        if member.kind == "convert":
            panic = unit.call("interop.JavaCalls.failedConversion", [tree.Atom(failure)])
        else:
            is_new = member.kind in ("constructor", "inner")
            target = member.owner if is_new else f"{member.owner}.{member.name}"
            shown = member.name if is_new else f"{_simple(member.owner)}.{member.name}"
            panic = unit.call("interop.JavaCalls.failed", [java_string(shown), tree.Atom(failure)])
            if member.kind not in ("get", "set", "class"):
                before.append(
                    tree.Do(unit.call("telemetry.Telemetry.foreignCall", [java_string(target)]))
                )
        caught = f"{unit.name_of('java.lang.Throwable')} {failure}"
        return [*before, tree.Try(body, caught, [tree.Leave("throw", panic)], [])]

    def _body(
        self,
        member: JavaMember,
        values: list[tree.Expr],
        types: list[Type],
        result: Type,
        lent: tuple[int, ...],
    ) -> list[tree.Stmt]:
        """Arguments are copied before the turn is lent, and copied back once it is reclaimed."""
        unit, convert = self.unit, self._convert
        root, loan = java_class(unit, ANY), tree.Atom(self._variable("loan"))
        body: list[tree.Stmt] = []
        after: list[tree.Stmt] = []
        if lent:
            owner = unit.runtime("interop.Loan")
            body.append(tree.Local(owner, loan.text, tree.New(owner, [])))
            after.append(tree.Do(tree.Call(loan, "settle", [])))
        arguments: list[tree.Expr] = []
        for position, (value, type_, slot) in enumerate(
            zip(values, types, member.slots, strict=True)
        ):
            if position in lent:
                copy = tree.Call(convert.java_type(slot.type), "of", [value, loan])
                argument = convert.cast(copy, root, slot)
            else:
                argument = convert.to_slot(value, type_, slot)
            if argument is not value:
                name = self._variable(f"given{position}")
                body.append(tree.Local("var", name, argument))
                argument = tree.Atom(name)
            arguments.append(argument)
        if member.rest is not None:
            fixed = len(arguments) - member.rest_count
            array = tree.NewArray(java_class(unit, member.rest.type.parts[0]), arguments[fixed:])
            arguments[fixed:] = [
                convert.cast(array, java_class(unit, member.rest.type), member.rest)
            ]
        use = self._use(member, arguments)
        call: list[tree.Stmt] = [tree.Do(use)]
        given: list[tree.Stmt] = []
        if member.result is not UNIT and (
            result is not UNIT or member.kind in ("get", "class", "convert")
        ):
            held = java_class(unit, member.result if foreign.is_primitive(member.result) else ANY)
            name = self._variable("result")
            start = "null" if held == root else "false" if held == "boolean" else "0"
            body.append(tree.Local(held, name, tree.Atom(start)))
            call = [tree.assign(tree.Atom(name), use)]
            if result is not UNIT:
                given = tree.returning(convert.to_mochi(tree.Atom(name), member.result, result))
        if member.kind in ("get", "set", "class"):
            return [*body, *call, *given]
        if member.kind == "convert":
            # Reading a stream or an iterator is what may block.
            call, given = call + given, []
        turn = tree.Atom(self._variable("turn"))
        lend = unit.call("concurrent.Turn.lend", [])
        body.append(tree.Local(unit.runtime("concurrent.Turn"), turn.text, lend))
        after.insert(0, tree.Do(unit.call("concurrent.Turn.reclaim", [turn])))
        return [*body, tree.Try(call, "", [], after), *given]

    def _use(self, member: JavaMember, arguments: list[tree.Expr]) -> tree.Expr:
        kind, name = member.kind, member.name
        if kind == "convert":
            return arguments[0]
        owner = self.unit.name_of(member.owner)
        if kind == "constructor":
            return tree.New(owner, arguments)
        if kind == "static":
            return tree.Call(tree.Atom(owner), name, arguments)
        if kind in ("method", "inner"):
            return tree.Call(
                arguments[0], name if kind == "method" else f"new {name}", arguments[1:]
            )
        value = arguments.pop() if kind == "set" else None
        field = tree.Select(arguments[0] if arguments else tree.Atom(owner), name)
        return field if value is None else tree.Binary(field, "=", value)

    def _lambda(self, member: JavaLambda, function: tree.Expr, type: Type, needs: int) -> tree.Expr:
        assert isinstance(type, ty.FunctionType)
        names = [self._variable(f"argument{position}") for position in range(len(type.params))]
        arguments = [
            self._convert.to_mochi(tree.Atom(name), source, param)
            for name, source, param in zip(names, member.params, type.params, strict=True)
        ]
        call = tree.Call(function, "call", arguments)
        body: list[tree.Stmt] = [tree.Do(call)]
        if member.result is not None:
            if type.result is UNIT:
                body += tree.returning(tree.NULL)
            else:
                body = tree.returning(self._convert.to_slot(call, type.result, member.result))
        body = in_turn(self.unit, needs, self._variable("outer"), body)
        return tree.Cast(spelled(self.unit, member.interface), tree.Lambda(names, body))


def _simple(name: str) -> str:
    return name.rpartition(".")[2]


def _identity(member: JavaMember | JavaLambda) -> tuple[object, ...]:
    def of(slot: Slot | None) -> object:
        return slot and (slot.type, slot.erasure)

    if isinstance(member, JavaLambda):
        return member.interface, *member.params, of(member.result)
    slots = map(of, (*member.slots, member.rest))
    return member.kind, member.owner, member.name, member.result, member.rest_count, *slots


def _lent(member: JavaMember, operands: list[ir.Expr]) -> tuple[int, ...]:
    """The positions of the values whose containers must show what Java does to their copies."""
    if member.kind in ("convert", "set"):
        return ()
    return tuple(
        position
        for position, (operand, slot) in enumerate(zip(operands, member.slots, strict=True))
        if not foreign.is_primitive(slot.type) and _may_be_seen_again(operand)
    )


def _may_be_seen_again(operand: ir.Expr) -> bool:
    operand = bare(operand)
    if type(operand) is ir.New:
        return any(map(_may_be_seen_again, operand.operands))
    if type(operand) in (ir.Constant, ir.ForeignCall):
        return False
    if isinstance(inside_optional(operand.type), (ForeignType, ty.FunctionType, ty.HandleType)):
        return False
    return any(t is ANY or isinstance(t, _CONTAINERS) for t in ty.reachable([operand.type]))
