"""Declares the classes of records and unions."""

from __future__ import annotations

from transpiler.analysis.change import is_agent
from transpiler.ir import types as ty
from transpiler.jvm.emit import comparisons, tree
from transpiler.jvm.emit.descriptors import DESCRIPTOR, descriptor_class, make_method, parts_method
from transpiler.jvm.emit.literals import java_string
from transpiler.jvm.emit.names import glue_class, view_method
from transpiler.jvm.emit.types import Types, changes, is_built_in

_PUBLIC_CONSTANT = "public static final"


class Slot:
    """A field of a record or a variant, with its name in Java."""

    __slots__ = ("field", "name", "type")

    def __init__(self, field: ty.Field, name: str) -> None:
        self.field = field
        self.name = name
        self.type = field.type

    def of(self, owner: str) -> tree.Expr:
        return tree.Atom(f"{owner}.{self.name}")


class RecordWriter:
    """`dynamic` types can be seen through `any`, and `comparable` ones compared and hashed."""

    __slots__ = ("comparable", "dynamic", "types", "unit")

    def __init__(self, types: Types, dynamic: bool, comparable: bool) -> None:
        self.types = types
        self.unit = types.unit
        self.dynamic = dynamic
        self.comparable = comparable

    def record(self, record: ty.RecordType) -> None:
        """Fills in the unit's class."""
        types, declaration = self.types, self.unit.declaration
        slots = [Slot(field, types.classes.names.field(field.name)) for field in record.fields]
        self.unit.reserve("TYPE", "other", "that", "order", "position", "value", "values")
        self.unit.reserve(*(slot.name for slot in slots))
        parameters = [f"{types.java(slot.type)} {slot.name}" for slot in slots]

        descriptor = tree.New(DESCRIPTOR, []) if self.dynamic else types.class_descriptor(record)
        declaration.members.append(self._type_field(descriptor))
        if record.mutable:
            declaration.members += [tree.Field("public", types.java(s.type), s.name) for s in slots]
            body = [tree.assign(slot.of("this"), tree.Atom(slot.name)) for slot in slots]
            declaration.members.append(
                tree.Method("public", "", declaration.name, parameters, body)
            )
        else:
            declaration.kind, declaration.components = "public record", parameters
        if self.comparable:
            self._comparisons(declaration, record, slots[-1:] if is_agent(record) else slots)
        if self.dynamic:
            self._struct(
                declaration, slots, tree.Cast(self.unit.runtime("Shape"), tree.Atom("TYPE"))
            )
            if record.mutable and slots:
                declaration.members.append(self._setter(slots))
            names = self._names(record.run_time_name, -1, changes(record), slots)
            declaration.members += self._descriptor(declaration, names, slots)
            self._view(declaration, record, -1)

    def union(self, union: ty.UnionType) -> None:
        types, declaration = self.types, self.unit.declaration
        classes = types.classes
        slots = [[Slot(f, classes.names.field(f.name)) for f in v.fields] for v in union.variants]
        for variant in union.variants:
            # A nested class hides an import of its name, just as a variable does.
            fields = (classes.names.field(field.name) for field in variant.fields)
            self.unit.reserve(classes.variant(variant), *fields)
        self.unit.reserve("TYPE", "INSTANCE", "other", "that", "order", "values")

        declaration.kind = "public sealed interface"
        descriptor = tree.New(DESCRIPTOR, []) if self.dynamic else types.class_descriptor(union)
        declaration.members.append(self._type_field(descriptor, ""))
        variants = [self._variant(v, rank, slots[rank]) for rank, v in enumerate(union.variants)]
        declaration.members += variants
        if self.dynamic:
            shapes: list[tree.Expr] = [tree.Atom(f"{each.name}.SHAPE$") for each in variants]
            own_class = tree.Atom(f"{declaration.name}.class")
            arguments = [java_string(union.name), own_class, _flag(changes(union))]
            parts = parts_method(types, shapes)
            declaration.members += descriptor_class(self.unit.runtime("Type"), arguments, [parts])

    def _variant(self, variant: ty.Variant, rank: int, slots: list[Slot]) -> tree.Class:
        declaration = tree.Class("record", self.types.classes.variant(variant))
        declaration.components = [f"{self.types.java(slot.type)} {slot.name}" for slot in slots]
        declaration.implements.append(self.unit.declaration.name)
        if not slots:
            instance = tree.New(declaration.name, [])
            declaration.members.append(
                tree.Field(_PUBLIC_CONSTANT, declaration.name, "INSTANCE", instance)
            )
        # Variants of different classes are ordered through their shapes.
        has_shape = self.dynamic or self.comparable
        if has_shape:
            shape = self.unit.runtime("Shape")
            holds_change = self.dynamic and any(changes(slot.type) for slot in slots)
            names = self._names(variant.name, rank, holds_change, slots)
            if not slots:
                made = tree.New(shape, [tree.Atom("INSTANCE"), *names[:2]])
            elif self.dynamic:
                made = tree.New(DESCRIPTOR, [])
                declaration.members += self._descriptor(declaration, names, slots)
            else:
                made = tree.New(shape, names)
            declaration.members.append(tree.Field("private static final", shape, "SHAPE$", made))
        if self.comparable:
            self._comparisons(declaration, variant.union, slots)
        if has_shape:
            self._struct(declaration, slots, tree.Atom("SHAPE$"))
        if self.dynamic:
            self._view(declaration, variant.union, rank)
        return declaration

    def _view(self, declaration: tree.Class, owner: ty.NamedType, rank: int) -> None:
        """How the value becomes the one that Java callers see."""
        unit, classes = self.unit, self.types.classes
        if is_built_in(owner):
            declaration.implements.append(f"{unit.runtime('Struct')}.BuiltIn")
        elif classes.is_offered(owner):
            glue = tree.Atom(unit.name_of(glue_class(owner.library, classes.names.base_package)))
            made = tree.Call(glue, view_method(owner, rank), [tree.THIS, tree.Atom("viewer$")])
            viewer, result = [f"{unit.runtime('Struct')}.Viewer viewer$"], self.types.java(ty.ANY)
            method = tree.Method("public", result, "mochiView", viewer, tree.returning(made))
            declaration.members.append(method)

    def _type_field(self, value: tree.Expr, modifiers: str = _PUBLIC_CONSTANT) -> tree.Member:
        return tree.Field(modifiers, self.unit.runtime("Type"), "TYPE", value)

    def _comparisons(self, declaration: tree.Class, owner: ty.Type, slots: list[Slot]) -> None:
        """Java's own methods for records treat NaN differently, and are slow to start."""
        types, name = self.types, declaration.name
        other = [f"{types.java(ty.ANY)} other"]
        equal: tree.Expr = tree.Binary(tree.Atom("other"), "instanceof", tree.Atom(f"{name} that"))
        hashed: tree.Expr = tree.Atom(str(len(name)))
        order: list[tree.Stmt] = [
            tree.Local(name, "that", tree.Cast(name, tree.Atom("other"))),
            tree.Local("int", "order", tree.Atom("0")),
        ]
        may_hold_itself = changes(owner) and owner in ty.reachable(s.type for s in slots)
        undecided = tree.Binary(tree.Atom("order"), "==", tree.Atom("0"))
        for slot in slots:
            mine, theirs = slot.of("this"), slot.of("that")
            equal = tree.Binary(equal, "&&", comparisons.equal(types, slot.type, mine, theirs))
            hashed = self.unit.call(
                "Hashes.mix", [hashed, comparisons.hash_of(types, slot.type, mine)]
            )
            step = tree.assign(
                tree.Atom("order"), comparisons.compare(types, slot.type, mine, theirs)
            )
            order.append(step if slot is slots[0] else tree.If(undecided, [step], []))
        ordered: tree.Expr = tree.Atom("order")
        if may_hold_itself:
            descend = self.unit.call("DeepThread.descend", [])
            order.insert(0, tree.Local(self.unit.runtime("DeepThread"), "thread$", descend))
            ordered = self.unit.call("DeepThread.ascend", [tree.Atom("thread$"), ordered])
            equal = self.unit.call("DeepThread.ascend", [descend, equal])
            hashed = self.unit.call("DeepThread.ascend", [descend, hashed])
        order += tree.returning(ordered)
        declaration.implements.append(f"{self.unit.runtime('Values')}.Ordered")
        declaration.members += [
            tree.Method("public", "boolean", "equals", other, tree.returning(equal)),
            tree.Method("public", "int", "hashCode", [], tree.returning(hashed)),
            tree.Method("public", "int", "mochiCompare", other, order),
        ]

    def _struct(self, declaration: tree.Class, slots: list[Slot], shape: tree.Expr) -> None:
        unit, object_type = self.unit, self.types.java(ty.ANY)
        text = tree.Call(unit.call_standard("show", [tree.THIS]), "toString", [])
        string = unit.name_of("java.lang.String")
        declaration.implements.append(unit.runtime("Struct"))
        declaration.members += [
            tree.Method("public", string, "toString", [], tree.returning(text)),
            tree.Method("public", unit.runtime("Shape"), "mochiShape", [], tree.returning(shape)),
            tree.Method("public", object_type, "mochiField", ["int position"], self._getter(slots)),
        ]

    def _getter(self, slots: list[Slot]) -> list[tree.Stmt]:
        body: list[tree.Stmt] = []
        for position, slot in enumerate(slots[:-1]):
            chosen = tree.Binary(tree.Atom("position"), "==", tree.Atom(str(position)))
            body.append(tree.If(chosen, [tree.Leave("return", slot.of("this"))], []))
        return [*body, tree.Leave("return", slots[-1].of("this") if slots else tree.NULL)]

    def _setter(self, slots: list[Slot]) -> tree.Member:
        body: list[tree.Stmt] = []
        for position, slot in reversed(list(enumerate(slots))):
            store = tree.assign(
                slot.of("this"), self.types.from_object(tree.Atom("value"), slot.type)
            )
            chosen = tree.Binary(tree.Atom("position"), "==", tree.Atom(str(position)))
            body = [tree.If(chosen, [store], body)] if body else [store]
        parameters = ["int position", f"{self.types.java(ty.ANY)} value"]
        return tree.Method("public", "void", "mochiSet", parameters, body)

    def _names(self, name: str, rank: int, can_change: bool, slots: list[Slot]) -> list[tree.Expr]:
        """The arguments of a `Shape`."""
        labels = (java_string(slot.field.name) for slot in slots)
        return [java_string(name), tree.Atom(str(rank)), _flag(can_change), *labels]

    def _descriptor(
        self, declaration: tree.Class, names: list[tree.Expr], slots: list[Slot]
    ) -> list[tree.Member]:
        types = self.types
        values = [types.from_object(tree.Atom(f"values[{i}]"), s.type) for i, s in enumerate(slots)]
        methods = [
            parts_method(types, [types.new_descriptor(slot.type) for slot in slots]),
            make_method(types, tree.returning(tree.New(declaration.name, values))),
        ]
        return descriptor_class(self.unit.runtime("Shape"), names, methods)


def _flag(value: bool) -> tree.Expr:
    return tree.TRUE if value else tree.FALSE
