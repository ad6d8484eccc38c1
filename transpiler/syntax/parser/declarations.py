"""Declarations, whole files, and the table that picks a statement by its first word."""

from __future__ import annotations

from collections.abc import Callable

from transpiler.diagnostics import CompileError, did_you_mean
from transpiler.syntax import tree
from transpiler.syntax.lexer import END, INT, NAME, STRING
from transpiler.syntax.parser.cursor import Mismatch
from transpiler.syntax.parser.headers import HEADER_WORDS
from transpiler.syntax.parser.statements import StatementParser
from transpiler.syntax.partial import Partial

_STRATEGIES = ("one_for_one", "one_for_all", "rest_for_one")
_EXPORTABLE = (
    tree.FunDecl,
    tree.Let,
    tree.RecordDecl,
    tree.UnionDecl,
    tree.AliasDecl,
    tree.StreamDecl,
    tree.AgentDecl,
    tree.ExternFun,
)


class DeclarationParser(StatementParser):
    def partial_file(self) -> Partial:
        statements: list[tree.Stmt] = []
        damaged: list[tree.Stmt] = []
        try:
            while self.kinds[first := self.at] is not END:
                known = len(self.errors)
                if statement := self._top_level_item(first):
                    statements.append(statement)
                    damaged += [statement] * (len(self.errors) > known)
        except CompileError as limit:
            self.errors = limit.diagnostics
            self.lost_names.update(self.texts[first:])
        # A bad token also fails to parse, which says nothing more.
        errors = self.tokens.errors or self.errors
        return Partial(self.file_of(statements), errors, damaged, self.lost_names)

    def _top_level_item(self, first: int) -> tree.Stmt | None:
        try:
            if self.kinds[first] == "}":
                raise self.error(first, "this `}` closes nothing")
            if not (self.texts[first] in HEADER_WORDS and self.header_item()):
                return self.statement()
        except Mismatch as mismatch:
            self.recover(mismatch, first, 0)
        return None

    def statement(self) -> tree.Stmt:
        parse = _STATEMENTS.get(self.texts[self.at])
        return (parse and parse(self)) or self.simple_statement()

    def misplaced_header(self) -> None:
        if self.at_header_item():
            raise self.error(self.at, f"`{self.texts[self.at]}` belongs at the top level of a file")

    def export(self) -> tree.Stmt | None:
        following = self.texts[self.at + 1]
        if self.separated(self.at + 1) or following == "export" or not following.isidentifier():
            return None
        start = self.advance()
        first = self.at
        declaration = self.statement()
        if not isinstance(declaration, _EXPORTABLE):
            hint = "`export` goes before `fun`, `type`, `let`, `agent` or `stream`"
            raise self.error(first, "this cannot be exported", hint)
        declaration.start = start
        declaration.exported = True
        return declaration

    def function_statement(self) -> tree.FunDecl | None:
        return None if self.kinds[self.at + 1] == "(" else self._function(is_member=False)

    def _function(self, is_member: bool) -> tree.FunDecl:
        start = self.advance()
        name_start = self.starts[self.at]
        name = self.word() if is_member else self.name().name
        type_params = self.type_parameters()
        params = self.parameters()
        result = self.annotation()
        if self.accept("=>"):
            value_start = self.starts[self.at]
            value = self.expression()
            returned = tree.Return(value_start, self.last_end(), value)
            body = tree.Block(value_start, returned.end, [returned])
        else:
            body = self.block()
        return tree.FunDecl(
            start, body.end, name, name_start, type_params, params, result, body, False
        )

    def type_declaration(self) -> tree.Stmt | None:
        if not self.before_name():
            return None
        is_record = self.texts[self.at] == "record"
        start = self.advance()
        name = self.name()
        params = self.type_parameters()
        if is_record or not self.accept("=") or self.kinds[self.at] == "{":
            return self._record(start, name, params)
        if self.accept("|") or (
            self.kinds[self.at] is NAME and self.kinds[self.at + 1] in ("|", "(", "{")
        ):
            variants = [self._variant()]
            while self.accept("|"):
                variants.append(self._variant())
            end = self.last_end()
            return tree.UnionDecl(start, end, name.name, name.start, params, variants, False)
        aliased = self.type()
        return tree.AliasDecl(start, self.last_end(), name.name, name.start, params, aliased, False)

    def _record(self, start: int, name: tree.Name, params: list[tree.Name]) -> tree.RecordDecl:
        fields, methods = [], []
        for _ in self.items("{", commas_optional=True):
            if self.kinds[self.at] == "fun" and self.kinds[self.at + 1] != ":":
                methods.append(self._function(is_member=True))
            else:
                fields.append(self.field_declaration())
        end = self.last_end()
        return tree.RecordDecl(start, end, name.name, name.start, params, fields, methods, False)

    def _variant(self) -> tree.Variant:
        name = self.name()
        opener = self.kinds[self.at]
        fields = self.field_declarations(opener) if opener in ("(", "{") else []
        return tree.Variant(name.start, self.last_end(), name.name, fields)

    def stream(self) -> tree.StreamDecl | None:
        if not self.before_name():
            return None
        start = self.advance()
        name = self.name()
        fields = self.field_declarations("{")
        return tree.StreamDecl(start, self.last_end(), name.name, name.start, fields, False)

    def agent(self) -> tree.AgentDecl | None:
        if not self.before_name():
            return None
        start = self.advance()
        name = self.name()
        agent = tree.AgentDecl(start, start, name.name, name.start, [], [], [], None, False)
        for _ in self.items("{", commas_optional=True):
            text = self.texts[self.at]
            if text == "let" or text == "var":
                agent.fields.append(self.let())
            elif text == "intent":
                agent.intents.append(self._function(is_member=True))
            elif self.texts[self.at : self.at + 3] == ["on", "close", "{"]:
                if agent.on_close is not None:
                    raise self.error(self.at, "an agent has at most one `on close`")
                self.at += 2
                agent.on_close = self.block()
            elif text == "on" and (handler := self.on()):
                agent.handlers.append(handler)
            else:
                raise self.expected("`var`, `let`, `intent` or `on`")
        agent.end = self.last_end()
        return agent

    def supervisor(self) -> tree.SupervisorDecl | None:
        if not self.before_name():
            return None
        start = self.advance()
        name = self.name()
        node = tree.SupervisorDecl(start, start, name.name, name.start, _STRATEGIES[0], None, [])
        for _ in self.items("{", commas_optional=True):
            if self.accept("strategy"):
                self.expect(":")
                node.strategy = self._strategy()
            elif self.accept("max_restarts"):
                self.expect(":")
                if self.kinds[self.at] is not INT:
                    raise self.expected(INT)
                node.max_restarts = int(self.values[self.texts[self.at]])
                self.at += 1
            elif self.kinds[self.at] == "let":
                child = self.let()
                if not isinstance(child.value, tree.Spawn):
                    raise self.error_on(child, "a child is written `let name = spawn Agent()`")
                node.children.append(child)
            else:
                raise self.expected("`strategy`, `max_restarts` or `let`")
        node.end = self.last_end()
        return node

    def _strategy(self) -> str:
        name = self.name()
        if name.name not in _STRATEGIES:
            hint = did_you_mean(name.name, _STRATEGIES) or f"choose from {', '.join(_STRATEGIES)}"
            raise self.error_on(name, f"there is no strategy `{name.name}`", hint)
        return name.name

    def test(self) -> tree.Test | None:
        if self.kinds[self.at + 1] is not STRING:
            return None
        start = self.advance()
        name = self.string()
        body = self.block()
        return tree.Test(start, body.end, name, body)

    def extern(self) -> tree.Stmt | None:
        kind = self.texts[self.at + 1]
        if self.separated(self.at + 1) or not kind.isidentifier():
            return None
        start = self.advance()
        if kind in ("let", "var", "type", "object"):
            self.at += 1
            name = self._dotted_name()
            declared = self.annotation()
            return tree.ExternOther(start, self.last_end(), kind, name.name, declared)
        language = None if kind == "fun" else self.name().name
        self.expect("fun")
        name = self._dotted_name()
        if language == "java":
            return self._extern_java(start, name)
        params = self.parameters()
        result = self.annotation()
        path = name.name if language == "rust" else ""
        if path:
            last = path.rpartition(".")[2]
            name = (
                self.name()
                if self.accept("as")
                else tree.Name(name.end - len(last), name.end, last)
            )
        end = self.last_end()
        return tree.ExternFun(
            start, end, language, name.name, name.start, params, result, False, path
        )

    def _extern_java(self, start: int, target: tree.Name) -> tree.ExternJavaFun:
        params = self.parameter_types()
        result = self.annotation()
        self.expect("as", "give the function a Mochi name: `... as name`")
        name = self.name()
        return tree.ExternJavaFun(start, name.end, target, params, result, name.name, name.start)

    def _dotted_name(self) -> tree.Name:
        name = self.type_name()
        return tree.Name(name.start, name.end, ".".join(name.parts))


_STATEMENTS: dict[str, Callable[[DeclarationParser], tree.Stmt | None]] = {
    "let": DeclarationParser.let,
    "var": DeclarationParser.let,
    "if": DeclarationParser.if_statement,
    "while": DeclarationParser.while_statement,
    "for": DeclarationParser.for_statement,
    "return": DeclarationParser.return_statement,
    "break": DeclarationParser.jump,
    "continue": DeclarationParser.jump,
    "fun": DeclarationParser.function_statement,
    "try": DeclarationParser.try_statement,
    "expect": DeclarationParser.expect_statement,
    "update": DeclarationParser.update,
    "scope": DeclarationParser.scope,
    "emit": DeclarationParser.emit,
    "on": DeclarationParser.on,
    "fact": DeclarationParser.logic_statement,
    "rule": DeclarationParser.logic_statement,
    "export": DeclarationParser.export,
    "type": DeclarationParser.type_declaration,
    "record": DeclarationParser.type_declaration,
    "stream": DeclarationParser.stream,
    "agent": DeclarationParser.agent,
    "supervisor": DeclarationParser.supervisor,
    "test": DeclarationParser.test,
    "extern": DeclarationParser.extern,
    **dict.fromkeys(HEADER_WORDS, DeclarationParser.misplaced_header),
}
