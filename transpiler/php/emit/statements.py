"""Lowers statements."""

from __future__ import annotations

from itertools import pairwise
from operator import itemgetter

from transpiler.analysis.confinement import is_fresh
from transpiler.analysis.growth import grown_alone
from transpiler.analysis.in_step import indexes_in_step
from transpiler.analysis.variables import declared_by
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.ownership import variable_in
from transpiler.ir.walk import walk
from transpiler.php.emit import containers
from transpiler.php.emit.code import SUM, indented, listed
from transpiler.php.emit.expressions import Expressions
from transpiler.php.emit.scope import bare, is_op
from transpiler.php.emit.stores import Stores
from transpiler.php.emit.texts import KEPT


class Statements:
    def __init__(self, values: Expressions) -> None:
        self._values = values
        self._scope = values.scope
        self._stores = Stores(values)
        # What `break` counts, from the outermost.
        self._labels: list[ir.Label] = []

    def block(self, statements: list[ir.Stmt]) -> list[str]:
        lines = []
        for previous, statement in pairwise([None, *statements]):
            assert statement
            self._scope.start_statement(previous)
            lines += [*self._scope.preludes.get(statement, ()), *self._statement(statement)]
        return lines

    def _simple(self, node: ir.Stmt, texts: list[str]) -> list[str]:
        mark = self._scope.mark(node.line)
        return [it if it == "}" else f"{mark}{it}{';' * (it[-1] != '{')}" for it in texts]

    def _statement(self, node: ir.Stmt) -> list[str]:
        values = self._values
        if type(node) is ir.Declare or type(node) is ir.Assign:
            stores = (self._stores.to_variable(node.variable, it) for it in node.operands)
            return self._simple(
                node, [*self._renewed(node), *(it for each in stores for it in each)]
            )
        if type(node) is ir.SetField:
            return self._simple(node, self._stores.to_field(node))
        if type(node) is ir.Evaluate:
            return self._simple(node, self._evaluate(node.operands[0]))
        if type(node) is ir.Return and any(is_op(it, "panic") for it in node.operands):
            return self._simple(node, self._evaluate(node.operands[0]))
        if type(node) is ir.Return and self._scope.function in self._scope.arrays:
            return self._simple(node, [f"return {containers.items_of(values, node.operands[0])}"])
        if type(node) is ir.Return:
            return self._simple(node, [" ".join(["return", *map(str, values.all(node.operands))])])
        if isinstance(node, ir.Jump):
            levels = len(self._labels) - self._labels.index(node.label)
            keyword = "break" if type(node) is ir.Break else "continue"
            return [f"{keyword} {levels};" if levels > 1 else f"{keyword};"]
        if type(node) is ir.If:
            return self._if(node)
        if type(node) is ir.Match:
            return self._match(node)
        if type(node) is ir.Try:
            return self._try(node)
        assert isinstance(node, ir.Labelled)
        if type(node) is ir.Block:
            return ["do {", *self._inside(node), "} while (false);"]
        return self._loop(node)

    def _renewed(self, node: ir.Stmt) -> list[str]:
        """The closures of an earlier round keep the variable that they had."""
        shared = filter(self._scope.is_reference, declared_by(node) if self._labels else ())
        return [f"unset({self._scope.declare(variable)})" for variable in shared]

    def _evaluate(self, value: ir.Expr) -> list[str]:
        if type(value) is ir.Intrinsic and value.op in ("list.set", "map.set"):
            return self._stores.to_element(value)
        return [] if is_op(value, "requires") else [self._values.taken(value).text]

    def _if(self, node: ir.Stmt) -> list[str]:
        lines: list[str] = []
        while True:
            start = "} elseif" if lines else "if"
            test = containers.lower_condition(self._values, node)
            lines.append(f"{self._scope.mark(node.line)}{start} ({test}) {{")
            then, otherwise = node.blocks
            lines += indented(self.block(then))
            if [*map(type, otherwise)] != [ir.If] or otherwise[0] in self._scope.preludes:
                break
            [node] = otherwise
        return [*lines, *["} else {"] * bool(otherwise), *indented(self.block(otherwise)), "}"]

    def _subject(self, node: ir.Stmt, name: str) -> tuple[list[str], str]:
        """Statements that evaluate its operand, and a variable that has it until the end."""
        variable, code = variable_in(node.operands[0]), self._values.lower(node.operands[0])
        if variable and not variable.reassigned and type(node.operands[0]) is not ir.Move:
            return [], code.text
        name = self._scope.claim(name)
        return self._simple(node, [f"{name} = {code}"]), name

    def _match(self, node: ir.Match) -> list[str]:
        lines, subject = self._subject(node, "subject")
        for position, block in enumerate(node.blocks):
            body = []
            if position < len(node.cases):
                variant, bindings = node.cases[position].variant, node.cases[position].bindings
                names = self._values.unit.properties(variant)
                for field, variable in zip(variant.fields, bindings, strict=True):
                    if variable:
                        body.append(
                            f"{self._scope.declare(variable)} = {subject}->{names[field.name]};"
                        )
            body += self.block(block)
            if len(node.blocks) == 1:
                return lines + body
            if position == len(node.blocks) - 1:
                lines.append("} else {")
            else:
                test = f"{subject} instanceof {self._values.file.class_for(variant)}"
                lines.append(f"{'} elseif' if position else 'if'} ({test}) {{")
            lines += indented(body)
        return [*lines, "}"]

    def _try(self, node: ir.Try) -> list[str]:
        file, caught = self._values.file, self._scope.claim("panic")
        guards = file.runtime("Moves::$guards")
        body = self.block(node.blocks[0])
        code = [*self._renewed(node), f"{self._scope.declare(node.variable)} = {caught}->code()"]
        handler = [*(f"{each};" for each in code), *self.block(node.blocks[1])]
        return [
            *(f"++{guards};", "try {", *indented(body)),
            *(f"}} catch ({file.runtime('Panic')} {caught}) {{", *indented(handler)),
            *("} finally {", *indented([f"--{guards};"]), "}"),
        ]

    def _inside(self, node: ir.Labelled, *first: str) -> list[str]:
        self._labels.append(node.label)
        body = self.block(node.blocks[0])
        self._labels.pop()
        return indented([*first, *body])

    def _headed(self, node: ir.Labelled, head: str, *first: str) -> list[str]:
        return [f"{self._scope.mark(node.line)}{head} {{", *self._inside(node, *first), "}"]

    def _loop(self, node: ir.Labelled) -> list[str]:
        scope, values = self._scope, self._values
        strings = _unchanged_strings(node) - scope.indexed.keys()
        scope.indexed |= {each: {} for each in strings}
        measured = strings & {variable_in(it.operands[0]) for it in _measures(node)}
        scope.measured |= measured
        lists = [
            it for it in grown_alone(node) if it not in scope.arrays and it not in scope.own_copies
        ]
        scope.own_copies |= {each: scope.claim(f"owns {each.name}") for each in lists}
        if type(node) is ir.ForRange:
            lines = self._for_range(node)
        elif type(node) is ir.ForEach:
            lines = self._for_each(node)
        else:
            lines = self._headed(node, f"while ({values.lower(node.operands[0])})")
        kept = {name: (it, kind) for it in strings for kind, name in scope.indexed.pop(it).items()}
        scope.measured -= measured
        ahead = [
            f"{name} = {scope.call(f'Text::{kind}', [scope.place(text)])};"
            for name, (text, kind) in sorted(kept.items())
            if text in measured
        ]
        unknown = sorted(name for name, (text, _) in kept.items() if text not in measured)
        unknown += map(scope.own_copies.pop, lists)
        return [*ahead, *[" = ".join([*unknown, "null;"])] * bool(unknown), *lines]

    def _for_range(self, node: ir.ForRange) -> list[str]:
        """If its lists are long enough, a small loop runs as a copy that does not test for that."""
        scope, bounds, (low, high) = self._scope, self._scope.unit.bounds, node.operands
        counter, start = scope.declare(node.variable), self._values.lower(low)
        setup, end = [f"{counter} = {start}"], self._values.lower(high).within(SUM)
        bound = variable_in(high)
        if type(high) is not ir.Constant and (not bound or bound.reassigned or bound.library):
            setup.append(f"{(name := scope.claim(f'{node.variable.name} end'))} = {end}")
            end = name
        steps = indexes_in_step(node, bounds)
        offsets = {
            it: by for it, by in steps.items() if not scope.front(variable_in(it.operands[0]))
        }
        if not offsets:
            return self._headed(node, f"for ({listed(setup)}; {counter} < {end}; ++{counter})")
        reaches: dict[str, int] = {}
        for access, offset in sorted(offsets.items(), key=itemgetter(1)):
            reaches[containers.items_of(self._values, access.operands[0]).text] = offset - 1
        least = -min(offsets.values())
        tests = [f"{counter} >= {least}"] * (bounds.of(low)[0] < least) + [f"{counter} < {end}"]
        lasts = (f"{items}[{_plus(end, offset)}]" for items, offset in reaches.items())
        tests.append(f"isset({listed(lasts)})")
        head = f"for (; {counter} < {end}; ++{counter})"
        bounds.assumed = offsets
        quick = self._headed(node, head)
        bounds.assumed, scope.found = (), {}
        return [
            *self._simple(node, [*setup, f"if ({' && '.join(tests)}) {{"]),
            *(*indented(quick), "} else {", *indented(self._headed(node, head)), "}"),
        ]

    def _for_each(self, node: ir.ForEach) -> list[str]:
        scope, [source], item = self._scope, node.operands, self._scope.declare(node.variable)
        if source.type is ty.STRING:
            points = scope.call("Text::characters", [self._values.lower(source)])
            return self._headed(node, f"foreach ({points} as {item})")
        array = variable_in(source) if containers.is_array(self._values, source) else None
        is_own = is_fresh(bare(source)) or (array and type(source) is ir.Move)
        if is_own or not self._may_change(node, array):
            return self._headed(
                node, f"foreach ({containers.items_of(self._values, source)} as {item})"
            )
        # PHP's `foreach` would walk the list as it was at the start.
        before, whole = ([], scope.place(array)) if array else self._subject(node, "items")
        items, at = whole + "->items" * (not array), scope.claim(f"{node.variable.name} at")
        head = f"for ({at} = 0; {at} < \\count({items}); ++{at})"
        return [*before, *self._headed(node, head, f"{item} = {items}[{at}];")]

    def _may_change(self, loop: ir.ForEach, array: ir.Variable | None) -> bool:
        """Whether its body may change the list that it walks."""
        confinement, nodes = self._scope.unit.confinement, walk(loop.blocks[0], closures=False)
        if not array or array.library or array in confinement.lent:
            return any(confinement.may_write(node, loop.operands[0].type) for node in nodes)
        changers = (it for it in nodes if type(it) is ir.Call or is_op(it, "list.set"))
        return any(array in map(variable_in, node.operands) for node in changers)


def _plus(code: str, amount: int) -> str:
    return f"{code} {'-' if amount < 0 else '+'} {abs(amount)}" if amount else code


def _measures(loop: ir.Labelled) -> list[ir.Stmt | ir.Expr]:
    """Of strings, to tell whether it is to go on. Finding their code points takes no longer."""
    return [it for it in walk(loop.operands, closures=False) if is_op(it, "string.length")]


def _unchanged_strings(loop: ir.Labelled) -> set[ir.Variable]:
    """Those from outside the loop that it indexes or measures."""
    used, changed = set(), set()
    for node in walk([loop], closures=False):
        if type(node) is ir.Intrinsic and node.op in KEPT:
            variable = variable_in(node.operands[0])
            if variable and not (variable.reassigned and (variable.library or variable.captured)):
                used.add(variable)
        elif isinstance(node, ir.Stmt):
            changed.update([node.variable] if type(node) is ir.Assign else declared_by(node))
    return used - changed
