"""Statements and blocks, and recovery from an error in one."""

from __future__ import annotations

from transpiler.syntax import tree
from transpiler.syntax.lexer import END, FLOAT, INT, NAME
from transpiler.syntax.limits import MAX_CHAIN
from transpiler.syntax.parser.cursor import SHORT_CHAIN, WORDS, Mismatch
from transpiler.syntax.parser.expressions import OPERAND_STARTS, PRECEDENCE
from transpiler.syntax.parser.forms import FormParser

_ASSIGNABLE = (tree.Name, tree.Field, tree.Index)
_RESUME_KINDS = WORDS - {"else", "in"} | {"@"}


class StatementParser(FormParser):
    def statement(self) -> tree.Stmt:
        raise NotImplementedError

    def block(self) -> tree.Block:
        opened = self.at
        self.expect("{")
        self.descend()
        depth, outer_head = self.depth, self.head_depth
        kinds = self.kinds
        statements = []
        while (kind := kinds[first := self.at]) != "}":
            if kind is END:
                self._end_early(opened)
                break
            self.head_depth = -1
            try:
                statements.append(self.statement())
            except Mismatch as mismatch:
                self.recover(mismatch, first, depth)
        self.at += kind is not END
        self.depth, self.head_depth = depth - 1, outer_head
        return tree.Block(self.starts[opened], self.ends[first], statements)

    def recover(self, mismatch: Mismatch, first: int, depth: int) -> None:
        """Reports an error, and skips to the next statement that is indented no further."""
        self.report(mismatch)
        self.depth, self.head_depth = depth, -1
        indentation = self._indentation(first)
        at = first
        while (kind := self.kinds[at]) is not END:
            if kind == "}" and depth:
                break
            gap = self.tokens.gaps[at]
            # After an unfinished line, the `fun` of a declaration is read as an operand.
            is_unread = at >= self.at - (kind == "fun")
            resumes = at > first and is_unread and kind in _RESUME_KINDS and "\n" in gap
            if resumes and self._indentation(at) <= indentation:
                break
            at = (self.closer(at) if kind == "{" else at) + 1
        self.lost_names.update(self.texts[first:at])
        self.ran_out |= kind is END
        self.at = at

    def _end_early(self, opened: int) -> None:
        """The end of the file closes every open block, and only the innermost is reported."""
        self.report(self._never_closed(opened))
        self.ran_out = True

    def _indentation(self, at: int) -> int:
        line = self.source.line_text(self.source.line(self.starts[at]))
        return len(line) - len(line.lstrip())

    def _never_closed(self, opened: int) -> Mismatch:
        """Blames the last block whose `}` is indented less than its `{`, if there is one."""
        blamed = opened
        for at in range(opened + 1, self.at):
            if self.kinds[at] == "{" and "\n" in self.tokens.gaps[closer := self.closer(at)]:
                is_outdented = self._indentation(closer) < self._indentation(at)
                blamed = at if is_outdented else blamed
        return self.error(blamed, "this `{` is never closed", "add the missing `}`")

    def simple_statement(self) -> tree.Stmt:
        """An assignment, a send or an expression."""
        start = self.starts[self.at]
        target = self.operand()
        at = self.at
        text = self.texts[at]
        if text == "=":
            if not isinstance(target, _ASSIGNABLE) or getattr(target, "optional", False):
                raise self.error_on(
                    target, "only a variable, a field or an element can be assigned"
                )
            self.at = at + 1
            value = self.expression()
            return tree.Assign(start, self.ends[self.at - 1], target, value)
        if text in PRECEDENCE:
            if self._at_send():
                self.at = at + 2
                value = self.expression()
                return tree.Send(start, self.last_end(), target, value)
            target = self.operators(start, target, 1)
        elif text == "into" and isinstance(getattr(target, "value", target), tree.Fetch):
            self.at = at + 1
            name = self.name()
            if isinstance(target, tree.Fetch):
                target.options = target.options or self.options()
            return tree.Let(
                start, self.last_end(), name.name, name.start, False, None, target, False
            )
        return tree.ExprStatement(start, self.ends[self.at - 1], target)

    def _at_send(self) -> bool:
        """`a<-1`, with no spaces, stays a comparison."""
        at = self.at
        if not self.at_arrow(at) or self.separated(at):
            return False
        return not (
            self.touches(at) and self.touches(at + 2) and self.kinds[at + 2] in (INT, FLOAT)
        )

    def let(self) -> tree.Let:
        mutable = self.kinds[self.at] == "var"
        start = self.advance()
        name = self.name()
        declared = self.type() if self.accept(":") else None
        value = self.expression() if self.accept("=") else None
        end = self.ends[self.at - 1]
        return tree.Let(start, end, name.name, name.start, mutable, declared, value, False)

    def if_statement(self) -> tree.Stmt:
        first = start = self.advance()
        condition = self.head()
        if self.texts[self.at] == "then":
            value = self.if_expression(start, condition)
            return tree.ExprStatement(start, value.end, value)
        branches = [(start, condition, self.block())]
        while len(branches) <= MAX_CHAIN and self.accept_else_if():
            branches.append((self.advance(), self.head(), self.block()))
        result: tree.Block | tree.If | None = None
        if len(branches) <= MAX_CHAIN and self.accept("else"):
            result = self.block()
        if len(branches) > SHORT_CHAIN:
            self.count_chain(first, len(branches))
        end = self.last_end()
        for start, condition, body in reversed(branches):
            result = tree.If(start, end, condition, body, result)
        assert isinstance(result, tree.If)
        return result

    def while_statement(self) -> tree.While:
        start = self.advance()
        condition = self.head()
        body = self.block()
        return tree.While(start, body.end, condition, body)

    def for_statement(self) -> tree.Stmt:
        start = self.advance()
        parenthesised = self.accept("(")
        variable = self.name()
        second = self.name() if self.accept(",") else None
        if parenthesised:
            self.expect(")", "write `for x in xs`, `for i in 0..n` or `for (k, v) in m`")
        self.expect("in")
        source = self.head()
        if second is None and self.accept(".."):
            high = self.head()
            body = self.block()
            return tree.ForRange(start, body.end, variable, source, high, body)
        body = self.block()
        return tree.For(start, body.end, variable, second, source, body)

    def return_statement(self) -> tree.Return:
        start = self.advance()
        at = self.at
        has_value = self.kinds[at] in OPERAND_STARTS or self.at_arrow(at)
        if has_value and self.separated(at):
            has_value = self._next_line_is_value()
        value = self.expression() if has_value else None
        return tree.Return(start, self.ends[self.at - 1], value)

    def _next_line_is_value(self) -> bool:
        """Whether the line after a `return` is its value, and not a statement left behind."""
        if self.kinds[self.at] in ("if", "fun") or self.kinds[self.at + 1] == "=":
            return self._indentation(self.at) > self._indentation(self.at - 1)
        return True

    def jump(self) -> tree.Stmt:
        node = tree.Break if self.kinds[self.at] == "break" else tree.Continue
        return node(self.advance(), self.last_end())

    def try_statement(self) -> tree.Try | None:
        if self.kinds[self.at + 1] != "{":
            return None
        start = self.advance()
        body = self.block()
        self.expect("catch")
        variable = None if self.kinds[self.at] == "{" else self.name()
        handler = self.block()
        return tree.Try(start, handler.end, body, variable, handler)

    def expect_statement(self) -> tree.Expect | None:
        if not self.takes_operand(self.at):
            return None
        start = self.advance()
        condition = self.expression()
        return tree.Expect(start, self.last_end(), condition)

    def update(self) -> tree.Update | None:
        if not self.before_name():
            return None
        start = self.advance()
        target = self.expression()
        self.expect("set")
        fields = self.field_values()
        where = self.expression() if self.accept_clause("where") else None
        return tree.Update(start, self.last_end(), target, fields, where)

    def scope(self) -> tree.Scope | None:
        if self.kinds[self.at + 1] != "{":
            return None
        start = self.advance()
        body = self.block()
        return tree.Scope(start, body.end, body)

    def emit(self) -> tree.Emit | None:
        if not self.before_name():
            return None
        start = self.advance()
        stream = self.type_name()
        fields = self.field_values()
        return tree.Emit(start, self.last_end(), stream, fields)

    def on(self) -> tree.On | None:
        if not self.before_name():
            return None
        start = self.advance()
        stream = self.type_name()
        self.expect("as")
        variable = self.name()
        body = self.block()
        return tree.On(start, body.end, stream, variable, body)

    def logic_statement(self) -> tree.Stmt | None:
        if not self.at_atom(self.at + 1):
            return None
        return self.fact() if self.texts[self.at] == "fact" else self.rule()

    def before_name(self) -> bool:
        """Whether the word here is a keyword because a name follows it."""
        return self.kinds[self.at + 1] is NAME and self.takes_operand(self.at)
