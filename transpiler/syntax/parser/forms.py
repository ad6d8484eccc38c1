"""Expressions that start with a keyword, and the patterns of `match`."""

from __future__ import annotations

from transpiler.syntax import tree
from transpiler.syntax.lexer import NAME
from transpiler.syntax.limits import MAX_CHAIN
from transpiler.syntax.parser.cursor import SHORT_CHAIN
from transpiler.syntax.parser.queries import QueryParser


class FormParser(QueryParser):
    def block(self) -> tree.Block:
        raise NotImplementedError

    def form(self) -> tree.Expr | None:
        at = self.at
        text, following = self.texts[at], self.kinds[at + 1]
        if text == "fun":
            return self._lambda()
        if text == "if":
            start = self.advance()
            return self.if_expression(start, self.head())
        if text == "match":
            return self._match()
        if self.kinds[at] is not NAME:
            return None
        if text == "from":
            return self.query() if following is NAME and self.kinds[at + 2] == "in" else None
        if text == "set" or text == "omap":
            return self._collection() if following == "{" else None
        if text == "query":
            return self.logic_query() if self.at_atom(at + 1) else None
        if text == "generate":
            is_form = following is NAME and self.kinds[at + 2] == "{" and self.takes_operand(at)
            return self._generate() if is_form else None
        if not self.takes_operand(at):
            return None
        if text == "async" or text == "await":
            start = self.advance()
            value = self.tail()
            return (tree.Async if text == "async" else tree.Await)(start, self.last_end(), value)
        if text == "try":
            return None if following == "{" else self._pass_up()
        if self.used_as_name(at):
            # Another file of the package may declare `load` or `save`.
            return None
        if text == "spawn":
            return self._spawn()
        if text == "save":
            return self._save()
        return self._load() if text == "load" else self._fetch()

    def _pass_up(self) -> tree.Expr:
        start = self.advance()
        value = self.prefixed_operand()
        return tree.PassUp(start, self.last_end(), value)

    def at_elif(self) -> bool:
        return self.texts[self.at] == "elif" and self.takes_operand(self.at)

    def accept_else_if(self) -> bool:
        if self.kinds[self.at] == "else" and self.kinds[self.at + 1] == "if":
            self.at += 1
            return True
        return self.at_elif()

    def if_expression(self, start: int, condition: tree.Expr) -> tree.Expr:
        """The rest of an `if` expression whose first condition has been read."""
        branches = []
        while True:
            braced = not self.accept("then")
            branches.append((start, condition, self._braced_value() if braced else self.tail()))
            if len(branches) > MAX_CHAIN or not self.accept_else_if():
                break
            start = self.advance()
            condition = self.head()
        result = None
        if len(branches) <= MAX_CHAIN and self.accept("else"):
            braced = braced and self.kinds[self.at] == "{"
            result = self._braced_value() if braced else self._body()
        if len(branches) > SHORT_CHAIN:
            self.count_chain(branches[0][0], len(branches))
        for start, condition, value in reversed(branches):
            result = tree.IfExpr(start, self.last_end(), condition, value, result)
        assert result is not None
        return result

    def _braced_value(self) -> tree.Expr:
        return _value_of(self.block())

    def _body(self) -> tree.Expr:
        """What follows `=>`: an expression, or a block unless its braces hold a map."""
        at = self.at
        if self.kinds[at] != "{":
            return self.tail()
        after_key = self.closer(at + 1) + 1
        is_map = self.kinds[at + 1] == "}" or self.kinds[after_key] == ":"
        return self.tail() if is_map else self._braced_value()

    def _lambda(self) -> tree.Lambda:
        start = self.advance()
        params = self.parameters()
        result = self.annotation()
        body = self._body() if self.accept("=>") else self.block()
        return tree.Lambda(start, self.last_end(), params, result, body)

    def _match(self) -> tree.Match:
        start = self.advance()
        subject = self.head()
        self.descend()
        arms = [self._arm() for _ in self.items("{", commas_optional=True)]
        self.depth -= 1
        return tree.Match(start, self.last_end(), subject, arms)

    def _arm(self) -> tree.MatchArm:
        start = self.starts[self.at]
        pattern = self._pattern()
        guard = self.expression() if self.accept("when") else None
        self.expect("=>", "an arm is written `pattern => value` or `pattern when test => value`")
        is_empty = self.kinds[self.at] == "{" and self.kinds[self.at + 1] == "}"
        body = self._braced_value() if is_empty else self._body()
        return tree.MatchArm(start, self.last_end(), pattern, guard, body)

    def _pattern(self) -> tree.Pattern:
        if self.kinds[self.at] is not NAME:
            value = self.constant("a pattern")
            return tree.LiteralPattern(value.start, value.end, value)
        name = self.type_name()
        self.descend()
        result: tree.Pattern
        if self.kinds[self.at] == "(":
            args = [self._pattern() for _ in self.items("(")]
            result = tree.VariantPattern(name.start, self.last_end(), name, args)
        elif self.kinds[self.at] == "{":
            fields = [self._field_pattern() for _ in self.items("{")]
            result = tree.RecordPattern(name.start, self.last_end(), name, fields)
        elif len(name.parts) > 1:
            result = tree.VariantPattern(name.start, name.end, name, [])
        elif name.parts[0] == "_":
            result = tree.WildcardPattern(name.start, name.end)
        else:
            result = tree.NamePattern(name.start, name.end, name.parts[0])
        self.depth -= 1
        return result

    def _field_pattern(self) -> tree.FieldPattern:
        start = self.starts[self.at]
        if self.kinds[self.at + 1] == ":":
            name = self.word()
            self.at += 1
            pattern = self._pattern()
        else:
            name = self.name().name
            pattern = tree.NamePattern(start, self.last_end(), name)
        return tree.FieldPattern(start, pattern.end, name, pattern)

    def _collection(self) -> tree.Expr | None:
        word = self.texts[self.at]
        if not self.brace_opens_literal(self.at + 1) and self.declares(word):
            return None
        start = self.advance()
        if word == "omap":
            return self.map_literal(start, ordered=True)
        items = self.expressions("}")
        return tree.SetLiteral(start, self.last_end(), items)

    def _spawn(self) -> tree.Spawn:
        start = self.advance()
        call = self.prefixed_operand()
        if not isinstance(call, tree.Call):
            hint = "write `spawn Agent()` or `spawn f(x)`"
            raise self.error_on(call, "`spawn` needs a call", hint)
        return tree.Spawn(start, self.last_end(), call)

    def _generate(self) -> tree.Generate:
        start = self.advance()
        provider = self.word()
        fields = self.field_values()
        return tree.Generate(start, self.last_end(), provider, fields)

    def _load(self) -> tree.Load:
        start = self.advance()
        path: tree.Expr | None = None
        if self.accept("as"):
            row = self.type(in_cast=True)
        else:
            cast = self.prefixed_operand()
            if not isinstance(cast, tree.Cast):
                raise self.expected(
                    "`as`", 'write `load "rows.csv" as Row` or `load (path) as Row`'
                )
            path, row = cast.value, cast.type
        options = self.options()
        return tree.Load(start, self.last_end(), path, row, options)

    def _save(self) -> tree.Save:
        start = self.advance()
        value = self.tail()
        path = self.tail() if self.accept_clause("to") else None
        options = self.options()
        return tree.Save(start, self.last_end(), value, path, options)

    def _fetch(self) -> tree.Expr:
        start = self.advance()
        url = self.tail()
        options = self.options()
        # In `fetch url as T` the cast is of the response, though `url as T` was read as one.
        last = url if options is None else options
        if not isinstance(last, tree.Cast) or last.end != self.last_end():
            return tree.Fetch(start, self.last_end(), url, options)
        url, options = (last.value, None) if options is None else (url, last.value)
        fetch = tree.Fetch(start, last.value.end, url, options or self.options())
        return tree.Cast(start, self.last_end(), fetch, last.type)

    def options(self) -> tree.Expr | None:
        return self.tail() if self.accept_clause("with") else None

    def accept_clause(self, word: str) -> bool:
        starts_statement = self.separated(self.at) and self.texts[self.at] == word
        return not (starts_statement and self.used_as_name(self.at)) and self.accept(word)


def _value_of(block: tree.Block) -> tree.Expr:
    """A block as an expression. A final `if` whose branches all end in a value is its value."""
    statements = block.statements
    if statements and isinstance(last := statements[-1], tree.If) and (value := _if_value(last)):
        statements = [*statements[:-1], tree.ExprStatement(last.start, last.end, value)]
    if len(statements) == 1 and isinstance(statements[0], tree.ExprStatement):
        return statements[0].value
    return tree.BlockExpr(block.start, block.end, statements)


def _if_value(statement: tree.If) -> tree.Expr | None:
    chain = [statement]
    while isinstance(rest := chain[-1].otherwise, tree.If):
        chain.append(rest)
    if rest is None:
        return None
    result, *values = (_value_of(block) for block in [rest, *(link.then for link in chain)])
    if not all(map(_ends_in_value, [result, *values])):
        return None
    for link, value in zip(reversed(chain), reversed(values), strict=True):
        result = tree.IfExpr(link.start, link.end, link.condition, value, result)
    return result


def _ends_in_value(value: tree.Expr) -> bool:
    if not isinstance(value, tree.BlockExpr):
        return True
    return bool(value.statements) and isinstance(value.statements[-1], tree.ExprStatement)
