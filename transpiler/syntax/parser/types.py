"""Types, parameters and fields."""

from __future__ import annotations

from transpiler.syntax import tree
from transpiler.syntax.lexer import NAME
from transpiler.syntax.limits import MAX_NESTING
from transpiler.syntax.parser.cursor import WORDS
from transpiler.syntax.parser.headers import HeaderParser

TYPE_STARTS = frozenset({NAME, "fun", "[", "{", "("})
_SCALARS = frozenset({"int", "int64", "float", "bool", "string", "bigint", "bigrat", "any"})
_CONTAINERS = frozenset({"list", "map", "set", "omap", "chan", "stream", "sub", "future"})
_INSIDE_TYPE_ARGUMENTS = TYPE_STARTS | {",", ".", ":", "?", "]", "}", ")"}


class TypeParser(HeaderParser):
    def type(self, in_cast: bool = False) -> tree.Type:
        """After `as`, a `<` or a `.` may belong to the expression instead."""
        self.descend()
        start = self.starts[self.at]
        kind = self.kinds[self.at]
        result: tree.Type
        if kind is NAME:
            result = self._named_type(in_cast)
        elif self.accept("fun"):
            params = self.parameter_types()
            returned = self.annotation()
            result = tree.FunType(start, self.last_end(), params, returned)
        elif self.accept("["):
            element = self.type()
            result = tree.NamedType(start, self.expect("]"), ["list"], [element])
        elif kind == "{":
            fields = self.field_declarations("{")
            result = tree.RecordType(start, self.last_end(), fields)
        elif self.accept("("):
            result = self.type()
            self.expect(")")
        else:
            raise self.expected("a type")
        if self.accept("?"):
            result = tree.OptionalType(start, self.last_end(), result)
        self.depth -= 1
        return result

    def annotation(self) -> tree.Type | None:
        return self.type() if self.accept(":") else None

    def type_name(self) -> tree.NamedType:
        """`Point` or `geo.Point`"""
        name = self.name()
        parts = [name.name]
        while self.accept("."):
            parts.append(self.word())
        return tree.NamedType(name.start, self.last_end(), parts, [])

    def type_parameters(self) -> list[tree.Name]:
        if not self.accept("<"):
            return []
        names = [self.name()]
        while self.accept(","):
            names.append(self.name())
        self._close_angle()
        return names

    def parameters(self) -> list[tree.Param]:
        return [self._parameter() for _ in self.items("(")]

    def parameter_types(self) -> list[tree.Type]:
        return [self._parameter_type() for _ in self.items("(")]

    def field_declarations(self, opener: str) -> list[tree.FieldDecl]:
        return [self.field_declaration() for _ in self.items(opener, commas_optional=True)]

    def field_declaration(self) -> tree.FieldDecl:
        start = self.starts[self.at]
        name = self.word()
        self.expect(":", "a field is written `name: type`")
        declared = self.type()
        return tree.FieldDecl(start, self.last_end(), name, declared)

    def _parameter(self) -> tree.Param:
        name = self.name()
        declared = self.annotation()
        return tree.Param(name.start, self.last_end(), name.name, declared)

    def _parameter_type(self) -> tree.Type:
        if self.kinds[self.at] is NAME and self.kinds[self.at + 1] == ":":
            self.at += 2
        return self.type()

    def _named_type(self, in_cast: bool) -> tree.NamedType:
        parts = [self.texts[self.at]]
        start = self.advance()
        while self.kinds[self.at] == "." and (not in_cast or self._dot_continues_type()):
            self.at += 1
            parts.append(self.word())
        args = []
        if self.kinds[self.at] == "<" and (not in_cast or self._opens_arguments(parts[-1])):
            self.at += 1
            args.append(self.type())
            while self.accept(","):
                args.append(self.type())
            self._close_angle()
        return tree.NamedType(start, self.last_end(), parts, args)

    def _close_angle(self) -> None:
        at = self.at
        if self.kinds[at] == ">=":
            # `let xs: list<int>= []`: the `=` is left as the next token.
            self.kinds[at] = self.texts[at] = "="
            self.starts[at] += 1
        else:
            self.expect(">")

    def _dot_continues_type(self) -> bool:
        """Only the checker can tell `x as geo.point` from `x as Point.name`, so it gets both."""
        return self.kinds[self.at + 1] in WORDS and self.kinds[self.at + 2] not in ("(", "=")

    def _opens_arguments(self, name: str) -> bool:
        """Tells `x as Box<int>` from `x as Count < limit`."""
        if name in _SCALARS or name in _CONTAINERS:
            return name in _CONTAINERS
        open_angles = 0
        for kind in self.kinds[self.at : self.at + MAX_NESTING]:
            if kind == "<" or kind == ">":
                open_angles += 1 if kind == "<" else -1
                if open_angles == 0:
                    return True
            elif kind not in _INSIDE_TYPE_ARGUMENTS:
                break
        return False
