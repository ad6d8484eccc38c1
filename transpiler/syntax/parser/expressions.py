"""Operators, postfix chains and literals. This is where the parser spends its time."""

from __future__ import annotations

from transpiler.syntax import tree
from transpiler.syntax.lexer import FLOAT, INT, NAME, STRING, Tokens
from transpiler.syntax.limits import MAX_CHAIN, MAX_NESTING
from transpiler.syntax.parser.cursor import SHORT_CHAIN, WORDS
from transpiler.syntax.parser.types import TYPE_STARTS, TypeParser

_LEVELS = (
    ("union", "except", "intersect"),
    ("??",),
    ("||",),
    ("&&",),
    ("==", "!=", "in"),
    ("<", "<=", ">", ">="),
    ("+", "-"),
    ("*", "/", "%"),
)
PRECEDENCE = {op: level for level, ops in enumerate(_LEVELS, 1) for op in ops}
NONE_WORDS = frozenset({"none", "nil", "null"})
LITERALS = NONE_WORDS | {INT, FLOAT, STRING, "true", "false"}
OPERAND_STARTS = LITERALS | {NAME, "(", "[", "{", "-", "!", "fun", "if", "match"}
# Names that may start an expression of their own kind.
FORM_WORDS = frozenset(
    {"from", "set", "omap", "spawn", "async", "await", "load", "save", "fetch", "generate", "query"}
) | {"try"}
_POSTFIX = frozenset({"(", "[", ".", "{", "as", "?.", "?["})
_AMBIGUOUS_OPERATORS = frozenset({"-", "<", *_LEVELS[0]})
_AFTER_LITERAL_IN_HEAD = {"{", ".", "..", "then", *PRECEDENCE} - _AMBIGUOUS_OPERATORS


class ExpressionParser(TypeParser):
    def __init__(self, tokens: Tokens) -> None:
        super().__init__(tokens)
        self.values = tokens.values
        # The depth of the expression that a block follows, as the `c` of `if c { }`.
        self.head_depth = -1

    def form(self) -> tree.Expr | None:
        """The expression that the keyword here starts, if it is being used as a keyword."""
        raise NotImplementedError

    def expression(self) -> tree.Expr:
        self.depth = depth = self.depth + 1
        if depth > MAX_NESTING:
            raise self.too_deep()
        start = self.starts[self.at]
        result = self.operand()
        if self.texts[self.at] in PRECEDENCE:
            result = self.operators(start, result, 1)
        self.depth = depth - 1
        return result

    def head(self) -> tree.Expr:
        """An expression that a block follows."""
        outer, self.head_depth = self.head_depth, self.depth + 1
        result = self.expression()
        self.head_depth = outer
        return result

    def tail(self) -> tree.Expr:
        """An expression that ends the one around it, with no bracket between them."""
        return self.head() if self.head_depth == self.depth else self.expression()

    def operators(self, start: int, left: tree.Expr, lowest: int) -> tree.Expr:
        """Applies to `left` the binary operators that bind at least as tightly as `lowest`."""
        texts = self.texts
        links = 0
        while links <= MAX_CHAIN:
            at = self.at
            op = texts[at]
            level = PRECEDENCE.get(op, 0)
            if level < lowest or (op in _AMBIGUOUS_OPERATORS and self._starts_next_item(at)):
                break
            self.at = at + 1
            if op == "union" and texts[at + 1] == "all" and not self.used_as_name(at + 1):
                op = "union all"
                self.at += 1
            right_start = self.starts[self.at]
            right = self.operand()
            if PRECEDENCE.get(texts[self.at], 0) > level:
                right = self.operators(right_start, right, level + 1)
            left = tree.Binary(start, self.ends[self.at - 1], op, self.starts[at], left, right)
            links += 1
        if links > SHORT_CHAIN:
            self.count_chain(start, links)
        return left

    def operand(self) -> tree.Expr:
        at = self.at
        kind = self.kinds[at]
        text = self.texts[at]
        start = self.starts[at]
        result: tree.Expr | None
        if kind is NAME:
            if text not in FORM_WORDS or (result := self.form()) is None:
                result = tree.Name(start, self.ends[at], text)
                self.at = at + 1
        elif kind in LITERALS:
            result = self.literal()
        elif kind == "(":
            self.at = at + 1
            result = self.expression()
            if not self.accept(")"):
                raise self.unclosed(at, "`)`")
        elif kind == "[":
            items = self.expressions("]")
            result = tree.ListLiteral(start, self.ends[self.at - 1], items)
        elif kind == "{":
            result = self.map_literal(start, ordered=False)
        elif kind == "-" or kind == "!":
            self.at = at + 1
            inner = self.prefixed_operand()
            return tree.Unary(start, self.last_end(), kind, inner)
        elif self.at_arrow(at):
            self.at = at + 2
            inner = self.prefixed_operand()
            return tree.Receive(start, self.last_end(), inner)
        elif (result := self.form()) is None:
            raise self.expected("an expression")
        if self.texts[self.at] in _POSTFIX:
            return self.postfix(start, result)
        return result

    def prefixed_operand(self) -> tree.Expr:
        outer = self.head_depth
        self.head_depth += outer == self.depth
        self.descend()
        result = self.operand()
        self.depth -= 1
        self.head_depth = outer
        return result

    def literal(self) -> tree.Expr:
        at = self.at
        self.at = at + 1
        start, end, text = self.starts[at], self.ends[at], self.texts[at]
        value = self.values.get(text)
        if isinstance(value, int):
            return tree.IntLiteral(start, end, value)
        if isinstance(value, str):
            return tree.StringLiteral(start, end, value)
        if value is not None:
            return tree.FloatLiteral(start, end, value)
        if text in NONE_WORDS:
            return tree.NoneLiteral(start, end)
        return tree.BoolLiteral(start, end, text == "true")

    def postfix(self, start: int, target: tree.Expr) -> tree.Expr:
        links = 0
        while links <= MAX_CHAIN:
            at = self.at
            text = self.texts[at]
            if text not in _POSTFIX:
                break
            if text == "(":
                args = self.expressions(")")
                target = tree.Call(start, self.ends[self.at - 1], target, args)
            elif text == "[" or text == "?[":
                target = self._subscript(start, target)
            elif text == "." or text == "?.":
                self.at = at + 1
                target = tree.Field(start, self.ends[at + 1], target, self.word(), text == "?.")
            elif text == "{":
                record = self._record_literal(start, target)
                if record is None:
                    break
                target = record
            elif self.kinds[at + 1] in TYPE_STARTS and not self._starts_next_item(at):
                self.at = at + 1
                wanted = self.type(in_cast=True)
                target = tree.Cast(start, self.last_end(), target, wanted)
            else:
                break
            links += 1
        if links > SHORT_CHAIN:
            self.count_chain(start, links)
        return target

    def expressions(self, closer: str) -> list[tree.Expr]:
        """The list in the bracket here. It is `items` unrolled, for speed."""
        kinds = self.kinds
        opened = self.at
        self.at += 1
        found = []
        while kinds[self.at] != closer:
            found.append(self.expression())
            if kinds[self.at] == ",":
                self.at += 1
            elif kinds[self.at] != closer:
                raise self.unclosed(opened, f"`,` or `{closer}`")
        self.at += 1
        return found

    def map_literal(self, start: int, ordered: bool) -> tree.MapLiteral:
        entries = [self._map_entry() for _ in self.items("{")]
        return tree.MapLiteral(start, self.last_end(), entries, ordered)

    def field_values(self) -> list[tree.FieldInit]:
        return [self._field_value() for _ in self.items("{", commas_optional=True)]

    def at_arrow(self, at: int) -> bool:
        return self.kinds[at] == "<" and self.kinds[at + 1] == "-" and self.touches(at + 1)

    def brace_opens_literal(self, opened: int) -> bool:
        """Tells `x == Leaf {} { ... }` and `x in set {1} { ... }` from `x in set { ... }`."""
        if self.head_depth != self.depth:
            return True
        return self.texts[self.closer(opened) + 1] in _AFTER_LITERAL_IN_HEAD

    def used_as_name(self, at: int) -> bool:
        """Whether a word that could take an operand is being called, indexed or used alone."""
        following = self.kinds[at + 1]
        return following not in OPERAND_STARTS or (following in ("(", "[") and self.touches(at + 1))

    def _starts_next_item(self, at: int) -> bool:
        """Whether what looks like an operator begins a statement or an arm of `match`."""
        if not self.separated(at):
            return False
        text = self.texts[at]
        if text == "-":
            return self.kinds[at + 1] in (INT, FLOAT) and self.texts[at + 2] in ("=>", "when")
        return self.at_arrow(at) if text == "<" else self.used_as_name(at)

    def _subscript(self, start: int, target: tree.Expr) -> tree.Expr:
        kinds = self.kinds
        opened = self.at
        optional = kinds[opened] == "?["
        self.at += 1
        low = None if kinds[self.at] == ":" and not optional else self.expression()
        if low is not None and kinds[self.at] == "]":
            self.at += 1
            return tree.Index(start, self.ends[self.at - 1], target, low, optional)
        if optional or not self.accept(":"):
            raise self.unclosed(opened, "`]`")
        high = None if kinds[self.at] == "]" else self.expression()
        return tree.Slice(start, self.expect("]"), target, low, high)

    def _record_literal(self, start: int, target: tree.Expr) -> tree.RecordLiteral | None:
        at = self.at
        has_fields = self.kinds[at + 2] == ":" and self.kinds[at + 1] in WORDS
        if not (has_fields or (self.kinds[at + 1] == "}" and self.brace_opens_literal(at))):
            return None
        parts = []
        part = target
        while isinstance(part, tree.Field) and not part.optional:
            parts.append(part.name)
            part = part.target
        if not isinstance(part, tree.Name) or part.start != start:
            return None
        name = tree.NamedType(start, target.end, [part.name, *reversed(parts)], [])
        fields = self.field_values()
        return tree.RecordLiteral(start, self.last_end(), name, fields)

    def _field_value(self) -> tree.FieldInit:
        start = self.starts[self.at]
        name = self.word()
        self.expect(":")
        value = self.expression()
        return tree.FieldInit(start, self.last_end(), name, value)

    def _map_entry(self) -> tree.MapEntry:
        at = self.at
        start, kind = self.starts[at], self.kinds[at]
        bare = self.kinds[at + 1] == ":" and kind in WORDS and kind not in LITERALS
        key = tree.Name(start, self.ends[at], self.word()) if bare else self.expression()
        self.expect(":", "a map is written `{key: value}`, and a set `set{a, b}`")
        value = self.expression()
        return tree.MapEntry(start, self.last_end(), key, value, bare)
