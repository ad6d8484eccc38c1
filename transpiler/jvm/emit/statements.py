"""Lowers statements and the bodies of functions."""

from __future__ import annotations

from collections.abc import Callable

from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.program import Function
from transpiler.ir.walk import completes, never_returns
from transpiler.jvm.emit import arrays, containers, extremes, growth, subjects, tree
from transpiler.jvm.emit.entries import Entry, repeated_entries
from transpiler.jvm.emit.expressions import Expressions
from transpiler.jvm.emit.layout import Layout
from transpiler.jvm.emit.scope import Scope, is_cell
from transpiler.jvm.emit.types import PRIMITIVE_NAMES, Types, bare, grows_in_place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ZEROS: dict[ty.Type, tree.Expr] = {
    ty.INT: tree.Atom("0"),
    ty.FLOAT: tree.Atom("0"),
    ty.BOOL: tree.FALSE,
}


class Statements(Expressions):
    __slots__ = (
        "_built",
        "_entries",
        "_function",
        "_innermost_loop",
        "_labels",
        "_only_matched",
        "_out",
        "_targets",
    )

    def __init__(self, layout: Layout, types: Types, scope: Scope, line_offset: int) -> None:
        super().__init__(layout, types, scope, line_offset)
        self._out: list[tree.Stmt] = []
        self._targets: dict[ir.Label, tree.Block] = {}
        self._innermost_loop: tree.Block | None = None
        self._labels = 0
        self._function: list[ir.Stmt] = []
        self._built: set[ir.Variable] | None = None
        self._only_matched: set[ir.Variable] | None = None
        self._entries: dict[ir.Stmt, list[Entry]] = {}

    def methods(self, function: Function) -> list[tree.Method]:
        """An exported function that counts its recursion also has one that starts the count."""
        self.inline_items = self._labels = 0
        self._function, self._built, self._only_matched = function.body, None, None
        result, name = self.types.java(function.result), self.layout.place(function)[1]
        modifiers, line = "public static" if function.exported else "static", self.line(function)
        cycle, mark = self.layout.counted.get(function), self.scope.mark()
        self.depth = None if cycle is None else (cycle, self.scope.fresh("calls_deep"))
        parameters, body = self.body(function)
        self.scope.leave(mark)
        if not self.depth:
            return [tree.Method(modifiers, result, name, parameters, body, line)]
        counting = [*parameters, f"int {self.depth[1]}"]
        methods = [tree.Method("static", result, name, counting, body, line)]
        if function.exported:
            given = [each.rpartition(" ")[2] for each in parameters]
            call = tree.Call(None, name, [tree.Atom(each) for each in (*given, "0")])
            start = [tree.Do(call)] if function.result is ty.UNIT else tree.returning(call)
            methods.append(tree.Method(modifiers, result, name, parameters, [*start], line))
        return methods

    def body(self, function: Function) -> tuple[list[str], list[tree.Stmt]]:
        mark = self.scope.mark()
        parameters, prologue = [], []
        for variable in function.params:
            if is_cell(variable):
                name = self.scope.fresh(f"{variable.name}_given")
                self.scope.declare(variable)
                prologue.append(self._local(variable, tree.Atom(name), 0))
            else:
                name = self.scope.declare(variable)
            parameters.append(f"{self.types.java(variable.type)} {name}")
        self._entries.update(repeated_entries(function.body))
        statements = self._block(function.body, prologue)
        self.scope.leave(mark)
        if function.result is not ty.UNIT and completes(function.body):
            error = tree.New(self.unit.name_of("java.lang.AssertionError"), [])
            statements.append(tree.Leave("throw", error))
        return parameters, statements

    def _block(self, nodes: list[ir.Stmt], start: list[tree.Stmt] | None = None) -> list[tree.Stmt]:
        outer, self._out = self._out, start or []
        mark = self.scope.mark()
        for node in extremes.with_choices(nodes):
            for entry in self._entries.pop(node, ()):
                name = self.scope.fresh(f"{entry.key.name}_entry")
                self.scope.entries.update(dict.fromkeys(entry.uses, name))
                self._out.append(tree.Local("int", name, tree.Atom("-1"), self.line(node)))
            _LOWER[type(node)](self, node)
        self.scope.leave(mark)
        block, self._out = self._out, outer
        return block

    def _local(self, variable: ir.Variable, value: tree.Expr, line: int) -> tree.Stmt:
        java_type = self.types.java(variable.type)
        if is_cell(variable):
            cell = self.unit.runtime("Cell")
            if variable.type in PRIMITIVE_NAMES:
                java_type = f"{cell}.Of{java_type.capitalize()}"
            else:
                java_type = f"{cell}<{java_type}>"
            value = tree.New(java_type, [value])
        return tree.Local(java_type, self.scope.variables[variable], value, line)

    def _bind(self, variable: ir.Variable, value: tree.Expr) -> tree.Stmt:
        """A variable for a part of another value."""
        self.scope.declare(variable)
        return self._local(
            variable, value if variable.borrowed else self.shared(value, variable.type), 0
        )

    def _held(self, node: ir.Expr, held_as: ty.Type, hint: str, line: int) -> tree.Expr:
        """An expression that is cheap to repeat, for a value that the statement leaves alone."""
        if type(node) is ir.Read and not node.variable.reassigned:
            value = self.value(node)
            if isinstance(value, tree.Atom):
                return value
        name = self.scope.fresh(hint)
        self._out.append(tree.Local(self.types.java(held_as), name, self.value(node), line))
        return tree.Atom(name)

    def _declare(self, node: ir.Declare) -> None:
        variable, line = node.variable, self.line(node)
        name = self.scope.declare(variable)
        if not node.operands:
            self._out.append(self._local(variable, _ZEROS.get(variable.type, tree.NULL), line))
            return
        source = bare(node.operands[0])
        point = (
            None if variable.reassigned or type(source) is ir.Constant else self.code_point(source)
        )
        if point:
            self.scope.code_points.add(variable)
            self._out.append(tree.Local("int", name, point, line))
        elif self._is_built(variable):
            builder = self.unit.runtime("StrBuilder")
            self._out.append(
                tree.Local(builder, name, tree.New(builder, [self.value(source)]), line)
            )
            self.scope.builders.add(variable)
        elif subjects.is_element(source) and self._is_only_matched(variable):
            self._out.append(tree.Local(self.types.java(ty.ANY), name, self.value(source), line))
        else:
            self._out.append(self._local(variable, self.assigned(source), line))

    def _is_built(self, variable: ir.Variable) -> bool:
        if variable.type is not ty.STRING or not variable.reassigned or variable.captured:
            return False
        if self._built is None:
            self._built = growth.built_strings(self._function)
        return variable in self._built

    def _is_only_matched(self, variable: ir.Variable) -> bool:
        if not isinstance(variable.type, ty.UnionType):
            return False
        if self._only_matched is None:
            self._only_matched = subjects.only_matched(self._function)
        return variable in self._only_matched

    def _build(self, node: ir.Assign) -> tree.Expr:
        builder, pieces = self.place(node.variable), growth.appended(node)
        if pieces is None:
            return tree.Call(builder, "set", self.values(node.operands))
        if not all(_is_inert(piece, node.variable) for piece in pieces[1:]):
            return tree.Call(builder, "append", self.values(pieces))
        for piece in pieces:
            if number := growth.numeral(piece):
                builder = tree.Call(builder, "appendNumeral", [self.value(number)])
            else:
                value = self.code_point(piece) or self.value(piece)
                builder = tree.Call(builder, "append", [value])
        return builder

    def _assign(self, node: ir.Assign) -> None:
        if node.variable in self.scope.builders:
            self._out.append(tree.Do(self._build(node), self.line(node)))
            return
        variable, place = node.variable, self.place(node.variable)
        if (variable.library is not None or is_cell(variable)) and _may_be_same(node.operands[0]):
            self._store_if_other(place, node)
            return
        value, operator = self.assigned(node.operands[0]), "="
        if (
            node.variable.type in ty.PRIMITIVES
            and isinstance(value, tree.Binary)
            and value.operator in ("+", "-", "*")
            and isinstance(place, tree.Atom)
            and isinstance(value.left, tree.Atom)
            and value.left.text == place.text
        ):
            operator, value = f"{value.operator}=", value.right
        self._out.append(tree.Do(tree.Binary(place, operator, value), self.line(node)))

    def _set_field(self, node: ir.SetField) -> None:
        place = tree.Select(self.value(node.operands[0]), self.layout.names.field(node.field.name))
        record, value = bare(node.operands[0]), node.operands[1]
        if type(record) is ir.Read and _is_steady(record) and _may_be_same(value):
            self._store_if_other(place, node)
        else:
            self._out.append(tree.assign(place, self.assigned(value), self.line(node)))

    def _store_if_other(self, place: tree.Expr, node: ir.Stmt) -> None:
        """Storing the reference that is already there would still cost a GC barrier."""
        name, value, line = self.scope.fresh("updated"), node.operands[-1], self.line(node)
        self._out.append(tree.Local(self.types.java(value.type), name, self.assigned(value), line))
        store = tree.assign(place, tree.Atom(name), line)
        self._out.append(tree.If(tree.Binary(tree.Atom(name), "!=", place), [store], [], line))

    def _evaluate(self, node: ir.Evaluate) -> None:
        source, line = node.operands[0], self.line(node)
        if type(source) is ir.Intrinsic and never_returns(source):
            self._out.append(tree.Leave("throw", self._thrown(source), self.line(source) or line))
            return
        if type(source) is ir.Intrinsic and source.op == "map.set" and source in self.scope.entries:
            self._out += containers.put_at_entry(self, source, line)
            return
        if type(source) is ir.Move:
            source = source.operands[0]
        mark = self.scope.mark()
        name, value = self.scope.fresh("unused"), self.value(source)
        if isinstance(value, (tree.Call, tree.New)):
            self._out.append(tree.Do(value, line))
            self.scope.leave(mark)
        elif not isinstance(value, tree.Atom):
            self._out.append(tree.Local(self.types.java(source.type), name, value, line))

    def _thrown(self, node: ir.Intrinsic) -> tree.Expr:
        if node.op == "exit":
            return self.value(node)
        name = "Panic" if node.op == "panic" else "ExpectationFailure"
        return tree.New(self.unit.runtime(name), self.values(node.operands))

    def _return(self, node: ir.Return) -> None:
        value = self.assigned(node.operands[0]) if node.operands else None
        self._out.append(tree.Leave("return", value, self.line(node)))

    def _if(self, node: ir.If) -> None:
        condition = self.value(node.operands[0])
        then, otherwise = map(self._block, node.blocks)
        self._out.append(tree.If(condition, then, otherwise, self.line(node)))

    def _labelled(self, node: ir.Labelled, target: tree.Block, start: list[tree.Stmt]) -> None:
        self._targets[node.label] = target
        outer = self._innermost_loop
        if type(target) is not tree.Block:
            self._innermost_loop = target
        target.body = self._block(node.blocks[0], start)
        self._innermost_loop = outer
        self._out.append(target)

    def _scope(self, node: ir.Block) -> None:
        self._labelled(node, tree.Block(self.line(node)), [])

    def _while(self, node: ir.While) -> None:
        self._labelled(node, tree.While(self.value(node.operands[0]), self.line(node)), [])

    def _for_range(self, node: ir.ForRange) -> None:
        variable, line = node.variable, self.line(node)
        narrow = not variable.captured and self.layout.ranges.counts_in_int(node)
        java_type = "int" if narrow else "long"
        mark = self.scope.mark()
        # Java's lambdas cannot capture a counter.
        counter = self.scope.fresh("next") if variable.captured else self.scope.declare(variable)
        end = "" if _is_steady(node.operands[1]) else self.scope.fresh("end")
        low, limit = (self._bound(bound, narrow) for bound in node.operands)
        variables = [(counter, low)]
        if end:
            variables.append((end, limit))
            limit = tree.Atom(end)
        if narrow:
            self.scope.counters.add(variable)
        start = [self._bind(variable, tree.Atom(counter))] if variable.captured else []
        self._labelled(node, tree.For(java_type, variables, limit, line), start)
        self.scope.leave(mark)

    def _bound(self, node: ir.Expr, narrow: bool) -> tree.Expr:
        if not narrow:
            return self.value(node)
        if self.layout.ranges.fits(node):
            return self.narrowed(node)
        return self.unit.call("Ints.limit", [self.value(node)])

    def _for_each(self, node: ir.ForEach) -> None:
        source, variable, line = node.operands[0], node.variable, self.line(node)
        if type(source) is ir.Intrinsic and source.op == "string.split":
            self._for_each_piece(node)
            return
        items = self._held(source, source.type, "items", line)
        mark = self.scope.mark()
        position = self.scope.fresh("at")
        item = arrays.on_elements(self, source, "at", [items, tree.Atom(position)], 0)
        if source.type is ty.STRING:
            self.scope.code_points.add(variable)
            start: tree.Stmt = tree.Local("int", self.scope.declare(variable), item)
        elif self._is_only_matched(variable):
            start = tree.Local(self.types.java(ty.ANY), self.scope.declare(variable), item)
        else:
            start = self._bind(variable, item)
        loop = tree.For("int", [(position, tree.Atom("0"))], arrays.size(items, source.type), line)
        self._labelled(node, loop, [start])
        self.scope.leave(mark)

    def _for_each_piece(self, node: ir.ForEach) -> None:
        """Of a `split`, with no list of them."""
        kind, line = self.unit.runtime("Pieces"), self.line(node)
        pieces = tree.Atom(self.scope.fresh("pieces"))
        made = tree.New(kind, self.values(node.operands[0].operands))
        self._out.append(tree.Local(kind, pieces.text, made, line))
        mark = self.scope.mark()
        start = self._bind(node.variable, tree.Call(pieces, "next", []))
        self._labelled(node, tree.While(tree.Call(pieces, "hasNext", []), line), [start])
        self.scope.leave(mark)

    def _jump(self, node: ir.Jump) -> None:
        target, label = self._targets[node.label], None
        if target is not self._innermost_loop:
            if not target.label:
                self._labels += 1
                target.label = f"{'block' if type(target) is tree.Block else 'loop'}{self._labels}"
            label = tree.Atom(target.label)
        keyword = "break" if type(node) is ir.Break else "continue"
        self._out.append(tree.Leave(keyword, label, self.line(node)))

    def _try(self, node: ir.Try) -> None:
        unit = self.unit
        body = self._block(node.blocks[0], [tree.Do(unit.call("Sharing.enterTry", []))])
        mark = self.scope.mark()
        panic = self.scope.fresh("panic")
        code = self._bind(node.variable, tree.Call(tree.Atom(panic), "code", []))
        handler = self._block(node.blocks[1], [code])
        self.scope.leave(mark)
        cleanup: list[tree.Stmt] = [tree.Do(unit.call("Sharing.leaveTry", []))]
        caught = f"{unit.runtime('Panic')} {panic}"
        self._out.append(tree.Try(body, caught, handler, cleanup, self.line(node)))

    def _match(self, node: ir.Match) -> None:
        """A chain of tests for final classes, which is faster than Java 21's pattern switch."""
        line, value = self.line(node), bare(node.operands[0])
        is_read = type(value) is ir.Read and self._is_only_matched(value.variable)
        held_as = ty.ANY if is_read or subjects.is_element(value) else value.type
        subject = self._held(value, held_as, "subject", line)
        last = len(node.blocks) - 1
        arms = [
            self._case(subject, case, block, tested=position < last)
            for position, (case, block) in enumerate(zip(node.cases, node.blocks, strict=False))
        ]
        otherwise = self._block(node.blocks[last]) if last == len(arms) else arms.pop()[1]
        if not arms:
            only = tree.Block(line)
            only.body = otherwise
            self._out.append(only)
            return
        for test, body in reversed(arms):
            otherwise = [tree.If(test, body, otherwise)]
        otherwise[0].line = line
        self._out += otherwise

    def _case(
        self, subject: tree.Expr, case: ir.Case, block: list[ir.Stmt], tested: bool
    ) -> tuple[tree.Expr, list[tree.Stmt]]:
        variant, start = case.variant, list[tree.Stmt]()
        pattern = java_type = self.types.variant(variant)
        # The name stays taken: Java keeps it in scope after the `if` when the other arms all leave.
        name = (
            self.scope.fresh(variant.name[0].lower() + variant.name[1:])
            if any(case.bindings)
            else ""
        )
        mark = self.scope.mark()
        if name:
            pattern = f"{java_type} {name}"
            if not tested:
                start.append(tree.Local(java_type, name, tree.Cast(java_type, subject)))
            for field, variable in zip(variant.fields, case.bindings, strict=True):
                if variable:
                    accessor = self.types.classes.names.field(field.name)
                    start.append(self._bind(variable, tree.Call(tree.Atom(name), accessor, [])))
        body = self._block(block, start)
        self.scope.leave(mark)
        return tree.Binary(subject, "instanceof", tree.Atom(pattern)), body


def _is_inert(node: ir.Expr, changing: ir.Variable) -> bool:
    """Whether it cannot panic, and does not depend on that variable."""
    node = growth.numeral(node) or bare(node)
    return type(node) is ir.Constant or (type(node) is ir.Read and node.variable is not changing)


def _may_be_same(value: ir.Expr) -> bool:
    """Whether it is likely to be the very container that was moved into it."""
    if not grows_in_place(value.type) or not isinstance(value, (ir.Intrinsic, ir.Call)):
        return False
    return any(type(each) is ir.Move or _may_be_same(each) for each in value.operands)


def _is_steady(node: ir.Expr) -> bool:
    """Whether it has the same value in every round of a loop."""
    if type(node) is ir.Read:
        return not node.variable.reassigned and node.variable.library is None
    return type(node) is ir.Constant


_LOWER: dict[type, Callable[[Statements, Any], None]] = {
    ir.Declare: Statements._declare,
    ir.Assign: Statements._assign,
    ir.SetField: Statements._set_field,
    ir.Evaluate: Statements._evaluate,
    ir.Return: Statements._return,
    ir.If: Statements._if,
    ir.Block: Statements._scope,
    ir.While: Statements._while,
    ir.ForRange: Statements._for_range,
    ir.ForEach: Statements._for_each,
    ir.Break: Statements._jump,
    ir.Continue: Statements._jump,
    ir.Try: Statements._try,
    ir.Match: Statements._match,
}
