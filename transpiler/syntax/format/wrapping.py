"""Chooses where to break the lines that are too long. The layout then indents them."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from transpiler.diagnostics import Edit
from transpiler.syntax import tree
from transpiler.syntax.format.roles import Marked
from transpiler.syntax.parser.expressions import PRECEDENCE

WIDTH = 100
# Past this, wrapping would only push the code further out.
_DEEPEST_INDENT = 60
# Added to the depth of a construct whose first break would itself be too far out.
_LAST_RESORT = 100_000
_LITERALS = (tree.ListLiteral, tree.SetLiteral, tree.MapLiteral, tree.RecordLiteral)
_BODIES = (
    *(tree.Block, tree.BlockExpr, tree.Match),
    *(tree.RecordDecl, tree.StreamDecl, tree.AgentDecl, tree.SupervisorDecl),
)
_SHORT = (tree.IntLiteral, tree.FloatLiteral, tree.StringLiteral, tree.BoolLiteral, tree.Name)


class _Line(NamedTuple):
    """`first` and `last` are tokens, and `start` is an offset."""

    start: int
    first: int
    last: int


class _Breaks(NamedTuple):
    """The tokens that are to start lines, and one that is to be followed by a comma."""

    before: list[int]
    comma_after: int | None = None


def line_breaks(marked: Marked) -> list[Edit]:
    """For a file that is laid out."""
    wrapper = _Wrapper(marked)
    lines = list(wrapper.long_lines())
    lasts = [line.last for line in lines]
    best: dict[_Line, tuple[tuple[int, int], _Breaks]] = {}
    pending: list[tuple[tree.Node, int]] = [(marked.file, 0)]
    while pending:
        node, depth = pending.pop()
        first, last = marked.first(node), marked.last(node)
        touched = lines[bisect_left(lasts, first) : bisect_left(lasts, last) + 1]
        for line in (touched := [each for each in touched if each.first <= last]):
            breaks = wrapper.breaks(node, line)
            if inside := [at for at in breaks.before if line.first < at <= line.last]:
                is_late = wrapper.column_after(min(inside) - 1, line) > WIDTH
                # A body goes before the header that it shares the line with.
                rank = 2 * depth - 3 * isinstance(node, tree.Block) + _LAST_RESORT * is_late
                order = rank, node.start - node.end
                if line not in best or order < best[line][0]:
                    best[line] = order, breaks
        pending += [(part, depth + 1) for part in _parts(node)] if touched else []
    edits = set()
    for _, breaks in best.values():
        edits |= {(marked.starts[at], "\n") for at in breaks.before if not wrapper.starts_line(at)}
        if breaks.comma_after is not None:
            edits.add((wrapper.end(breaks.comma_after), ","))
    merged: dict[int, str] = {}
    for offset, text in sorted(edits, reverse=True):
        merged[offset] = merged.get(offset, "") + text
    return [(offset, offset, text) for offset, text in merged.items()]


def _chain(node: tree.Binary) -> list[tree.Binary]:
    """`a + b - c` is one chain, from its last operator to its first."""
    chain, level = [node], PRECEDENCE.get(node.op)
    while isinstance(left := chain[-1].left, tree.Binary) and PRECEDENCE.get(left.op) == level:
        chain.append(left)
    return chain


def _branches(node: tree.If | tree.IfExpr) -> list[tree.If | tree.IfExpr]:
    chain = [node]
    while isinstance(rest := chain[-1].otherwise, tree.If | tree.IfExpr):
        chain.append(rest)
    return chain


def _parts(node: tree.Node) -> list[tree.Node]:
    if isinstance(node, tree.Binary):
        chain = _chain(node)
        return [chain[-1].left, *(each.right for each in chain)]
    if isinstance(node, tree.If | tree.IfExpr):
        branches = _branches(node)
        last = filter(None, [branches[-1].otherwise])
        return [*(part for each in branches for part in (each.condition, each.then)), *last]
    return tree.children(node)


def _items(node: tree.Node) -> Sequence[tree.Node]:
    """Of a construct that ends in a list in brackets."""
    if isinstance(node, tree.Call):
        return node.args
    if isinstance(node, tree.MapLiteral):
        return node.entries
    if isinstance(node, tree.ListLiteral | tree.SetLiteral):
        return node.items
    has_fields = tree.RecordLiteral | tree.Generate | tree.Emit | tree.Variant | tree.RecordType
    return node.fields if isinstance(node, has_fields | tree.RecordDecl | tree.StreamDecl) else ()


class _Wrapper:
    def __init__(self, marked: Marked) -> None:
        self.marked = marked
        self.tokens = marked.tokens
        self.closers = {opener: closer for closer, opener in marked.openers.items()}

    def end(self, at: int) -> int:
        return self.marked.starts[at] + len(self.tokens[at].text)

    def column_after(self, at: int, line: _Line) -> int:
        return self.end(at) - line.start

    def starts_line(self, at: int) -> bool:
        return "\n" in self.tokens[at].gap

    def long_lines(self) -> Iterator[_Line]:
        """Neither a comment at its end counts, nor a string that no line could hold."""
        starts = self.marked.starts
        firsts = [at for at in range(len(starts) - 1) if not at or self.starts_line(at)]
        for first, following in pairwise([*firsts, len(starts) - 1]):
            line = _Line(self.marked.text.rfind("\n", 0, starts[first]) + 1, first, following - 1)
            width, indent = self.column_after(line.last, line), starts[first] - line.start
            if width > WIDTH and indent <= _DEEPEST_INDENT:
                texts = [token.text for token in self.tokens[first:following]]
                width -= sum(len(text) for text in texts if indent + 3 + len(text) > WIDTH)
                if width > WIDTH and not any("\n" in text for text in texts):
                    yield line

    def breaks(self, node: tree.Node, line: _Line) -> _Breaks:
        marked = self.marked
        if isinstance(node, tree.Binary):
            return _Breaks(self._after_operators(node, line))
        if isinstance(node, tree.If | tree.IfExpr):
            return _Breaks(list(self._around_branches(node)))
        if isinstance(node, tree.Query):
            first, last = marked.first(node), marked.last(node)
            within = range(max(first, line.first), min(last, line.last) + 1)
            if any(self.tokens[at].aligned_with is self.tokens[first] for at in within[1:]):
                clauses = (at for at in range(first, last) if self.tokens[at].aligned_with)
                return _Breaks(
                    [c for c in clauses if self.tokens[c].aligned_with is self.tokens[first]]
                )
        if isinstance(node, tree.UnionDecl) and node.variants[1:]:
            bars = [marked.first(each) - 1 for each in node.variants]
            return _Breaks([bars[0] + (self.tokens[bars[0]].text == "="), *bars[1:]])
        if isinstance(node, tree.Rule):
            return _Breaks(self._filled([marked.first(each) for each in node.body], line, 2))
        if isinstance(node, tree.FunDecl | tree.Lambda | tree.ExternFun) and node.params:
            opener = marked.first(node.params[0]) - 1
            header = marked.last(node.result) if node.result else self.closers[opener]
            if self.column_after(min(header + 1, line.last), line) > WIDTH:
                return self._in_brackets(node, node.params, opener, line)
        if isinstance(node, tree.Call) and (dots := self._chained_calls(node, line)):
            return _Breaks(dots)
        last = marked.last(node)
        if last not in marked.openers:
            return _Breaks([])
        if items := _items(node):
            return self._in_brackets(node, items, marked.openers[last], line)
        is_body = isinstance(node, _BODIES) and self.tokens[last].text == "}"
        return _Breaks(self._inside(marked.openers[last]) if is_body else [])

    def _inside(self, opener: int) -> list[int]:
        closer = self.closers[opener]
        return [opener + 1, closer] if closer > opener + 1 else []

    def _after(self, node: tree.Node) -> int:
        """The token after an expression and its parentheses."""
        at = self.marked.last(node) + 1
        while self.tokens[at].text == ")":
            at += 1
        return at

    def _around_branches(self, node: tree.If | tree.IfExpr) -> Iterator[int]:
        for branch in _branches(node):
            at = self._after(branch.condition)
            is_braced = self.tokens[at].text == "{"
            yield from self._inside(at) if is_braced else [at]
            if branch.otherwise:
                at = self.closers[at] + 1 if is_braced else self._after(branch.then)
                if not is_braced:
                    yield at
                elif self.tokens[at + 1].text == "{" and self.tokens[at].text == "else":
                    yield from self._inside(at + 1)

    def _after_operators(self, node: tree.Binary, line: _Line) -> list[int]:
        chain = _chain(node)
        if len(chain) == 1 and self._can_open_in_place(node.right, line):
            return []
        operators = ((each, bisect_left(self.marked.starts, each.op_start)) for each in chain[::-1])
        points = [
            at + len(each.op.split()) for each, at in operators if self.tokens[at].text != "where"
        ]
        return self._filled(points, line, 2)

    def _chained_calls(self, node: tree.Call, line: _Line) -> list[int]:
        dots = []
        while isinstance(callee := node.callee, tree.Field) and isinstance(
            callee.target, tree.Call
        ):
            dots.append(self.marked.last(callee) - 1)
            node = callee.target
        return dots if sum(line.first < at <= line.last for at in dots) > 1 else []

    def _can_open_in_place(self, node: tree.Node, line: _Line) -> bool:
        """Whether it is a literal or a function whose opening bracket fits on the line."""
        has_body = isinstance(node, tree.Lambda) and isinstance(node.body, tree.Block)
        if not (has_body or (isinstance(node, _LITERALS) and _items(node))):
            return False
        opener = self.marked.openers[self.marked.last(node)]
        return line.first <= opener < line.last and self.column_after(opener, line) <= WIDTH

    def _in_brackets(
        self, node: tree.Node, items: Sequence[tree.Node], opener: int, line: _Line
    ) -> _Breaks:
        """Arguments first try a line of their own. After that, as in a literal, each gets one."""
        closer = self.closers[opener]
        opens_here = line.first <= opener < line.last
        if isinstance(node, tree.Call) and self._can_open_in_place(items[-1], line):
            return _Breaks([])
        is_short = all(isinstance(getattr(each, "operand", each), _SHORT) for each in items)
        fills = is_short and isinstance(node, _LITERALS)
        if opens_here and (fills or self.tokens[opener].text == "("):
            return _Breaks(self._inside(opener))
        points = []
        for item in items[1:]:
            at = self.marked.first(item)
            while self.tokens[at - 1].text == "(":
                at -= 1
            points.append(at)
        points = self._filled(points, line, 0) if fills else points
        if not opens_here and not any(line.first < at <= line.last for at in points):
            return _Breaks([])
        has_commas = bool(points) and self.tokens[points[0] - 1].text == ","
        needs_comma = has_commas and self.tokens[closer - 1].text != ","
        return _Breaks([*self._inside(opener), *points], closer - 1 if needs_comma else None)

    def _filled(self, points: list[int], line: _Line, extra_indent: int) -> list[int]:
        """As few of the points as keep each part of the line within the width."""
        starts = self.marked.starts
        points = [at for at in points if line.first < at <= line.last]
        indent, margin, chosen = starts[line.first] - line.start + extra_indent, line.start, []
        for at, following in pairwise([*points, line.last + 1]):
            if self.end(following - 1) - margin > WIDTH:
                chosen.append(at)
                margin = starts[at] - indent
        return chosen
