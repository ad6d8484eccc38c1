"""Patterns: what each binds, and the code that tests it."""

from __future__ import annotations

from transpiler.check.expressions import operators, records
from transpiler.check.expressions.exhaustiveness import Shape
from transpiler.check.model import build, lattice
from transpiler.check.model.context import Body, Refusal
from transpiler.check.model.host import host
from transpiler.check.model.symbols import VariantSymbol
from transpiler.check.typing import resolution
from transpiler.check.typing.conversions import mismatch
from transpiler.diagnostics import did_you_mean
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, BOOL, Type
from transpiler.syntax import tree


class Test:
    """A checked pattern. This one matches anything, and binds it if it has a `variable`."""

    def __init__(self, variable: ir.Variable | None = None) -> None:
        self.variable = variable

    @property
    def shape(self) -> Shape:
        return None

    def around(self, at: build.Builder, subject: ir.Variable, body: list[ir.Stmt]) -> list[ir.Stmt]:
        """Runs the body if the subject matches."""
        if self.variable is None:
            return body
        return [ir.Declare(self.variable, ir.Read(subject), at.line), *body]


class Equals(Test):
    """`condition` reads `placeholder`, which is to become the subject."""

    def __init__(self, condition: ir.Expr, placeholder: ir.Read, key: object) -> None:
        super().__init__()
        self.condition = condition
        self.placeholder = placeholder
        self.key = key

    @property
    def shape(self) -> Shape:
        return self.key, []

    def on(self, subject: ir.Variable) -> ir.Expr:
        self.placeholder.variable = subject
        return self.condition

    def around(self, at: build.Builder, subject: ir.Variable, body: list[ir.Stmt]) -> list[ir.Stmt]:
        return [at.when(self.on(subject), *body)]


class Present(Test):
    def __init__(self, inner: Test) -> None:
        super().__init__()
        self.inner = inner

    @property
    def shape(self) -> Shape:
        return "", [self.inner.shape]

    def around(self, at: build.Builder, subject: ir.Variable, body: list[ir.Stmt]) -> list[ir.Stmt]:
        value = ir.Variable("present", subject.type.parts[0])
        unwrap = ir.Declare(value, at.op("optional.unwrap", value.type, ir.Read(subject)), at.line)
        present = at.negation(at.op("is_none", BOOL, ir.Read(subject)))
        return [at.when(present, unwrap, *self.inner.around(at, value, body))]


class Parts(Test):
    """A variant or a record, with a test for each field."""

    def __init__(self, owner: ty.Variant | ty.RecordType, parts: list[Test]) -> None:
        super().__init__()
        self.owner = owner
        self.parts = parts

    @property
    def shape(self) -> Shape:
        return self.owner.name, [part.shape for part in self.parts]

    @property
    def only_binds(self) -> bool:
        return all(type(part) is Test for part in self.parts)

    def around(self, at: build.Builder, subject: ir.Variable, body: list[ir.Stmt]) -> list[ir.Stmt]:
        owner = self.owner
        bindings = [part.variable for part in self.parts]
        for index, part in reversed(list(enumerate(self.parts))):
            if type(part) is not Test:
                field = owner.fields[index]
                bound = bindings[index] = ir.Variable(field.name, field.type)
                body = part.around(at, bound, body)
        if isinstance(owner, ty.Variant):
            blocks = [body, []] if len(owner.union.variants) > 1 else [body]
            return [ir.Match(ir.Read(subject), [ir.Case(owner, bindings)], blocks, at.line)]
        return [
            ir.Declare(variable, ir.GetField(ir.Read(subject), field), at.line)
            for variable, field in zip(bindings, owner.fields, strict=True)
            if variable is not None
        ] + body


def check_pattern(cx: Body, node: tree.Pattern, type_: Type) -> Test:
    """Binds the pattern's names in the current scope."""
    if isinstance(node, tree.WildcardPattern):
        return Test()
    hosted = cx.unit.host_types or ty.mentions_foreign(type_)
    if hosted and (constant := host().constant_named(cx, node, lattice.present(type_))):
        node = tree.LiteralPattern(node.start, node.end, constant)
    if isinstance(node, tree.NamePattern):
        known = records.variant_named(lattice.present(type_), node.name)
        if not known and not (node.name[0].isupper() and _names_a_variant(cx, node.name)):
            return _binding(cx, node, type_)
        named = tree.NamedType(node.start, node.end, [node.name], [])
        node = tree.RecordPattern(node.start, node.end, named, [])
    if isinstance(node, tree.LiteralPattern) and isinstance(node.value, tree.NoneLiteral):
        subject = ir.Read(ir.Variable("subject", type_))
        return Equals(operators.is_none(cx.at(node), subject), subject, "none")
    if isinstance(type_, ty.OptionalType):
        return Present(check_pattern(cx, node, type_.inner))
    if isinstance(node, tree.LiteralPattern):
        return _literal(cx, node, type_)
    assert isinstance(node, tree.VariantPattern | tree.RecordPattern)
    owner = _owner(cx, node.type, type_)
    if cx.notes:
        variant = [owner.name] if isinstance(owner, ty.Variant) else []
        if variant:
            symbol = VariantSymbol(owner.name, cx.unit.type_symbols[type_], [])
            cx.notes.written(cx.origin, cx.scope, node.type, symbol)
        cx.notes.fields(cx.origin, getattr(node, "fields", ()), type_, *variant)
    return Parts(owner, _parts(cx, node, owner))


def _names_a_variant(cx: Body, name: str) -> bool:
    return isinstance(cx.scope.value(name), VariantSymbol)


def _binding(cx: Body, node: tree.NamePattern, type_: Type) -> Test:
    if node.name in cx.scope.values:
        raise cx.refuse(node, f"this pattern binds `{node.name}` twice")
    if isinstance(type_, ty.UnionType) and node.name[0].isupper():
        near = did_you_mean(node.name, [variant.name for variant in type_.variants])
        if near is not None:
            raise cx.refuse(node, f"`{type_}` has no variant `{node.name}`", near)
    return Test(cx.bind(node.name, node, type_).variable)


def _literal(cx: Body, node: tree.LiteralPattern, type_: Type) -> Test:
    subject, value = ir.Read(ir.Variable("subject", type_)), cx.raw(node.value)
    pair = operators.alike(cx, subject, value, node)
    if pair is None:
        raise mismatch(cx, node, "this pattern", type_, value.type)
    key = str(value.value).lower() if type_ is BOOL and type(value) is ir.Constant else value
    return Equals(cx.at(node).op("equal", BOOL, *pair), subject, key)


def _owner(cx: Body, node: tree.NamedType, type_: Type) -> ty.Variant | ty.RecordType:
    name = node.parts[-1]
    variant = records.variant_named(type_, name)
    if variant is not None:
        return variant
    if isinstance(type_, ty.RecordType):
        symbol = resolution.find_type(cx.unit, cx.origin, cx.scope, node)
        if symbol is not None and type_ in symbol.instances.values():
            return type_
    if type_ is lattice.UNKNOWN:
        raise Refusal
    if isinstance(type_, ty.UnionType):
        near = did_you_mean(name, [variant.name for variant in type_.variants])
        hint = near or records.listing("its variants are", type_.variants)
        raise cx.refuse(node, f"`{type_}` has no variant `{name}`", hint)
    message = f"the pattern `{name}` cannot match a value of type `{type_}`"
    raise cx.refuse(node, message, "cast it first, with `as`" if type_ is ANY else None)


def _parts(
    cx: Body, node: tree.VariantPattern | tree.RecordPattern, owner: ty.Variant | ty.RecordType
) -> list[Test]:
    fields = owner.fields
    if isinstance(node, tree.VariantPattern):
        if len(node.args) != len(fields):
            has = resolution.plural(len(fields), "field")
            message = f"`{owner.name}` has {has}, but this pattern gives {len(node.args)}"
            raise cx.refuse(node, message, records.listing("its fields are", fields))
        pairs = zip(node.args, fields, strict=True)
        return [check_pattern(cx, part, field.type) for part, field in pairs]
    given: dict[str, tree.Pattern] = {}
    for part in node.fields:
        if part.name in given:
            raise cx.refuse(part, f"the field `{part.name}` is given twice")
        if all(field.name != part.name for field in fields):
            near = did_you_mean(part.name, [field.name for field in fields])
            hint = near or records.listing("its fields are", fields)
            raise cx.refuse(part, f"`{owner.name}` has no field `{part.name}`", hint)
        given[part.name] = part.pattern
    return [check_pattern(cx, given[f.name], f.type) if f.name in given else Test() for f in fields]
