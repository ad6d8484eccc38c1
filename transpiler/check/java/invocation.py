"""Turns the call of a Java method or constructor into IR."""

from __future__ import annotations

from transpiler.check.java import fit, overloads, passing, results
from transpiler.check.java.overloads import Argument, Match
from transpiler.check.java.types import JavaTypes, Values, class_view
from transpiler.check.model import lattice
from transpiler.check.model.context import Body
from transpiler.check.model.lattice import UNKNOWN, is_open, settled
from transpiler.check.model.symbols import Local
from transpiler.check.typing.widening import widen
from transpiler.ir import foreign
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.foreign import JavaMember, Slot
from transpiler.ir.types import ANY, Type
from transpiler.java_api import signatures as sig
from transpiler.java_api.class_file import CONSTRUCTOR, JavaClass
from transpiler.java_api.members import MemberView
from transpiler.syntax import tree


def name_span(node: tree.Expr) -> tree.Node:
    """Of `a.b.name`, only the name."""
    return tree.Node(node.end - len(node.name), node.end) if isinstance(node, tree.Field) else node


def named_owner(java: JavaTypes, member: MemberView) -> JavaClass:
    """Through the class that declares it, javac sees a member with exactly its erased types."""
    return member.seen_from if java.path.obstacle(member.owner) else member.owner


def receiver_slot(java: JavaTypes, member: MemberView, receiver: ir.Expr) -> Slot:
    return Slot(settled(receiver.type), (java.path.source_name(named_owner(java, member)),))


class Invocation:
    """A call of one of `methods`, which are overloads in one class."""

    def __init__(
        self,
        cx: Body,
        java: JavaTypes,
        methods: list[MemberView],
        node: tree.Call,
        receiver: ir.Expr | None = None,
    ) -> None:
        self.cx = cx
        self.java = java
        self.methods = methods
        self.node = node
        self.receiver = receiver
        self.java_class = methods[0].seen_from
        self.constructs = methods[0].name == CONSTRUCTOR
        self.own_type = sig.ClassType(self.java_class.name, tuple(self.java_class.type_params))
        self.name = self.java_class.simple_name + ("" if self.constructs else f".{methods[0].name}")

    def check(self, want: Type | None) -> ir.Expr:
        cx, java, count = self.cx, self.java, len(self.node.args)
        view = class_view(self.receiver.type) if self.receiver and not self.constructs else None
        known = java.values_of(view) if view else {}
        guides = overloads.matches(java, self.methods, known, count)
        arguments = overloads.check_arguments(cx, self.node.args, guides)
        match = self._choose(known, arguments)
        result = self.own_type if self.constructs else match.method.result
        if want is not None:
            match.inference.learn_result(result, want)
        self._check_functions(match, arguments)
        member, operands = self._member(match, arguments)
        member.result = match.inference.apply(result)
        if member.result is UNKNOWN and not cx.provisional:
            member.result = ANY
        if view and self._is_growing():
            self._grow(match.inference.apply(self.own_type))
        return results.result_of(member, operands, cx.line(name_span(self.node.callee)), want)

    def _choose(self, known: Values, arguments: list[Argument]) -> Match:
        def best(known: Values) -> list[Match]:
            candidates = overloads.matches(self.java, self.methods, known, len(arguments))
            return overloads.cheapest(self.java, candidates, arguments)

        tied = best(known) or (best({}) if self._is_growing() else [])
        place = name_span(self.node.callee)
        if not tied:
            raise overloads.no_match(self.cx, place, self.name, self.methods, arguments)
        # For an empty list it hardly matters, and the list has no type to choose by.
        has_empty = any(isinstance(a.type, ty.ListType) and is_open(a.type) for a in arguments)
        if len(tied) > 1 and not (has_empty or self.cx.provisional):
            raise overloads.ambiguity(self.cx, place, self.name, tied, arguments)
        return tied[0]

    def _variable(self) -> tree.Expr | None:
        callee = self.node.callee
        return callee.target if self.receiver and isinstance(callee, tree.Field) else None

    def _is_growing(self) -> bool:
        """Whether the receiver is a variable like `let xs = ArrayList()`, whose type arguments
        come from what is put into it."""
        cx, name = self.cx, self._variable()
        local = cx.scope.value(name.name) if isinstance(name, tree.Name) else None
        if not isinstance(local, Local) or local.declaration is None or local.declaration.type:
            return False
        hints = cx.unit.hints if local.top_level else cx.attempt.hints
        type_ = local.variable.type
        is_foreign = isinstance(lattice.present(type_), ty.ForeignType)
        return is_foreign and (
            is_open(type_) or (local.declaration in hints.types and not local.java_result)
        )

    def _grow(self, needed: Type) -> None:
        name = self._variable()
        assert name is not None and self.receiver is not None
        widen(self.cx, name, lattice.join(self.receiver.type, needed, ANY) or needed)

    def _check_functions(self, match: Match, arguments: list[Argument]) -> None:
        for param, argument in zip(match.params, arguments, strict=True):
            if argument.value is None:
                interface = match.inference.apply(param)
                argument.value = passing.function_for(self.cx, self.java, argument.node, interface)
                argument.type = argument.value.type
                match.inference.learn_argument(param, argument.type)
        for param, argument in zip(match.params, arguments, strict=True):
            assert argument.type is not None
            if fit.cost(self.java, argument.type, match.inference.apply(param)) is None:
                raise overloads.no_match(self.cx, argument.node, self.name, self.methods, arguments)

    def _member(self, match: Match, arguments: list[Argument]) -> tuple[JavaMember, list[ir.Expr]]:
        java, method = self.java, match.method
        owner = named_owner(java, method)
        declared = list(method.declared_params if owner is method.owner else method.erased_params)
        fixed = len(declared) - match.gathers
        operands, slots = [], []
        for position, (param, argument) in enumerate(zip(match.params, arguments, strict=True)):
            assert argument.value is not None
            formal = match.inference.apply(param)
            operand = passing.passed(self.cx, java, argument.value, formal, argument.node)
            erased = declared[position] if position < fixed else None
            operands.append(operand)
            slots.append(Slot(settled(formal), self._erasure(method, param, erased, operand)))
        kind, name = ("static" if method.is_static else "method"), method.name
        if self.constructs:
            kind, name = ("inner" if owner.is_inner else "constructor"), owner.simple_name
        if self.receiver is not None:
            operands.insert(0, self.receiver)
            slots.insert(0, receiver_slot(java, method, self.receiver))
            if self.constructs:
                slots[0].erasure = (java.path.source_name(java.path.get(owner.outer or "")),)
        member = JavaMember(kind, java.path.source_name(owner), name, slots, ANY)
        if match.gathers:
            array = settled(match.inference.apply(method.params[-1]))
            member.rest = Slot(array, self._erasure(method, method.params[-1], declared[-1], None))
            member.rest_count = len(arguments) - fixed
        return member, operands

    def _erasure(
        self,
        method: MemberView,
        param: sig.JavaType,
        erased: sig.JavaType | None,
        operand: ir.Expr | None,
    ) -> tuple[str, ...]:
        """An element of a gathered array needs none."""
        if erased is None:
            return ()
        java = self.java
        bounds = method.type_params.get(param, ()) if isinstance(param, sig.TypeVariable) else ()
        others = [java.erasure(sig.erase(bound, method.bounds)) for bound in bounds[1:]]
        first = java.erasure(erased)
        own = class_view(lattice.present(operand.type)) if operand else None
        if (
            first is None
            and own
            and java.path.is_subtype(sig.ClassType(java.class_of(own).name), erased)
        ):
            return (foreign.name_of(own),)
        if first is None or None in others:
            message = f"`{method}` cannot be called here: it takes a class that is hidden"
            raise self.cx.refuse(name_span(self.node.callee), message)
        return (first, *filter(None, others))
