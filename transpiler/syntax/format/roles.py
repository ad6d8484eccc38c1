"""Works out from the tree what part each token plays in the layout."""

from __future__ import annotations

from bisect import bisect_left
from itertools import pairwise

from transpiler.syntax import tree
from transpiler.syntax.lexer import END, Tokens
from transpiler.syntax.parser.cursor import CLOSERS, OPENERS

_TIGHT_BEFORE = frozenset({")", "]", ",", ".", "?.", "?[", ":", "?", "..", "<", ">"})
_TIGHT_AFTER = frozenset({"(", "[", ".", "?.", "?[", "@", "..", "<", "-", "!"})
_PARAMETER_LISTS = (
    tree.FunDecl,
    tree.Lambda,
    tree.FunType,
    tree.ExternFun,
    tree.ExternJavaFun,
    tree.Maven,
)
_END_IN_ARGUMENTS = (
    tree.Call,
    tree.Index,
    tree.Slice,
    tree.Atom,
    tree.VariantPattern,
    tree.Variant,
)


class Token:
    __slots__ = (
        "aligned_with",
        "anchor",
        "breaks",
        "gap",
        "indent",
        "joins",
        "starts_item",
        "starts_line",
        "text",
        "tight_after",
        "tight_before",
    )

    def __init__(self, text: str, gap: str) -> None:
        self.text = text
        self.gap = gap
        self.tight_before = text in _TIGHT_BEFORE
        self.tight_after = text in _TIGHT_AFTER
        # A statement, field or arm starts here, so a line that starts here is no continuation.
        self.starts_item = False
        # The token must start a line, or must not.
        self.breaks = False
        self.joins = False
        # For a `{`: the token whose line sets the indentation of the block.
        self.anchor: Token | None = None
        # For a clause of a query: its first `from`.
        self.aligned_with: Token | None = None
        # Set by the layout.
        self.indent = 0
        self.starts_line = False


class Marked:
    """The `tokens` of a file, and a last one with no text."""

    def __init__(self, lexed: Tokens, file: tree.File) -> None:
        self.file = file
        self.text = lexed.source.text
        self.tokens: list[Token] = []
        self.starts: list[int] = []
        end = 0
        for kind, gap, start, next_end in zip(
            lexed.kinds, lexed.gaps, lexed.starts, lexed.ends, strict=False
        ):
            if start > end + len(gap):  # The parser took the `>` off a `>=`.
                self._add(start - 1, start, gap)
                gap = ""
            self._add(start, end := next_end, gap)
            if kind is END:
                break
        self.openers: dict[int, int] = {}
        self._pair_brackets()
        for before, token in pairwise(self.tokens):
            token.joins |= before.text == "}" and token.text == "else"
        for node in tree.walk(file):
            self._mark_spacing(node)
            self._mark_lines(node)

    def _add(self, start: int, end: int, gap: str) -> None:
        self.tokens.append(Token(self.text[start:end], gap))
        self.starts.append(start)

    def _pair_brackets(self) -> None:
        pending = []
        for at, token in enumerate(self.tokens):
            if token.text in OPENERS:
                pending.append(at)
            elif token.text in CLOSERS:
                self.openers[at] = opened = pending.pop()
                if opened == at - 1:
                    token.tight_before = token.joins = True
            elif token.text == ":" and pending:
                token.tight_after = self.tokens[pending[-1]].text == "["

    def first(self, node: tree.Node) -> int:
        return bisect_left(self.starts, node.start)

    def last(self, node: tree.Node) -> int:
        return bisect_left(self.starts, node.end) - 1

    def _mark_spacing(self, node: tree.Node) -> None:
        tokens = self.tokens
        if isinstance(node, tree.Binary):
            operator = tokens[bisect_left(self.starts, node.op_start)]
            operator.tight_before = operator.tight_after = False
        elif isinstance(node, _END_IN_ARGUMENTS):
            if tokens[last := self.last(node)].text in (")", "]"):
                tokens[self.openers[last]].tight_before = True
        elif isinstance(node, _PARAMETER_LISTS):
            tokens[self._find("(", self.first(node))].tight_before = True
        elif isinstance(node, tree.MapLiteral | tree.SetLiteral):
            opened = self.openers[last := self.last(node)]
            tokens[opened].tight_after = tokens[last].tight_before = True
            tokens[opened].tight_before = opened > self.first(node)
        elif isinstance(node, tree.Receive):
            self._arrow(self.first(node))
        elif isinstance(node, tree.Send):
            self._arrow(self._find("<", self.last(node.channel) + 1))
        elif isinstance(node, tree.Rule):
            self._arrow(self.last(node.head) + 1)
        elif isinstance(node, tree.Import):
            for token in tokens[self.first(node) : self.last(node)]:
                token.tight_after = False

    def _arrow(self, at: int) -> None:
        """`<-` and `:-` are two tokens each."""
        self.tokens[at].tight_before = self.tokens[at + 1].tight_after = False
        self.tokens[at].tight_after = self.tokens[at + 1].joins = True

    def _find(self, text: str, at: int) -> int:
        while self.tokens[at].text != text:
            at += 1
        return at

    def _mark_lines(self, node: tree.Node) -> None:
        if isinstance(node, tree.File):
            self._items(tree.children(node), one_to_a_line=True)
        elif isinstance(node, tree.BlockExpr):
            self._body(node, node, node.statements)
        elif isinstance(node, tree.Match):
            self._body(node, node, node.arms)
        elif isinstance(node, tree.AgentDecl | tree.SupervisorDecl):
            self._members(node)
        elif isinstance(node, tree.RecordDecl | tree.StreamDecl):
            self._body(node, node, [])
        elif isinstance(node, tree.FieldDecl | tree.FieldInit | tree.FunDecl):
            self._items([node], one_to_a_line=False)
        elif isinstance(node, tree.Query):
            self._query(node)
        for field in ("body", "then", "otherwise", "handler"):
            block = getattr(node, field, None)
            if isinstance(block, tree.Block) and self.tokens[self.first(block) - 1].text != "=>":
                self._body(node, block, block.statements)
                after = self.tokens[self.last(block) + 1]
                after.joins |= self._is_continued(node, block)

    @staticmethod
    def _is_continued(node: tree.Node, block: tree.Block) -> bool:
        """Whether `elif` or `catch` follows the block."""
        return isinstance(node, tree.If | tree.Try) and block.end < node.end

    def _items(self, items: list[tree.Node], one_to_a_line: bool) -> None:
        for item in items:
            token = self.tokens[self.first(item)]
            token.starts_item = True
            token.breaks |= one_to_a_line

    def _body(
        self,
        owner: tree.Node,
        braces: tree.Node,
        items: list[tree.Stmt] | list[tree.MatchArm] | list[tree.Node],
    ) -> None:
        """Braces that span lines stand on lines of their own, with each item on its own line."""
        opened = self.openers[closed := self.last(braces)]
        opener = self.tokens[opened]
        opener.joins = True
        opener.anchor = (
            self.tokens[self.first(owner)] if owner.start < self.starts[opened] else None
        )
        is_tall = self.text.find("\n", self.starts[opened], braces.end) >= 0
        self._items([*items], one_to_a_line=is_tall)
        if is_tall and closed > opened + 1:
            self.tokens[opened + 1].breaks = self.tokens[closed].breaks = True

    def _members(self, node: tree.AgentDecl | tree.SupervisorDecl) -> None:
        members = [child for child in tree.children(node) if not isinstance(child, tree.Block)]
        if isinstance(node, tree.AgentDecl) and node.on_close:
            members.append(tree.Node(self.starts[self.first(node.on_close) - 2], node.on_close.end))
            self._body(members[-1], node.on_close, node.on_close.statements)
        elif isinstance(node, tree.SupervisorDecl):
            for at in range(self.first(node), self.last(node)):
                is_setting = self.tokens[at].text in ("strategy", "max_restarts")
                if is_setting and self.tokens[at + 1].text == ":":
                    members.append(tree.Node(self.starts[at], self.starts[at]))
        self._body(node, node, members)

    def _query(self, query: tree.Query) -> None:
        first = self.tokens[self.first(query)]
        for clause in [*query.sources[1:], query.group]:
            if clause is not None:
                self.tokens[self.first(clause)].aligned_with = first
        having = query.group and query.group.having
        for value in [query.where, having, *query.sort[:1], query.skip, query.take, query.select]:
            if value is not None:
                at = self.first(value) - 1
                while self.tokens[at].text in ("(", "by", "distinct"):
                    at -= 1
                self.tokens[at].aligned_with = first
