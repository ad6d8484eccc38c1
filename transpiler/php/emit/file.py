"""One file of PHP, with its one class: what it imports, and how it spells types."""

from __future__ import annotations

from collections.abc import Iterable

from transpiler.ir import types as ty
from transpiler.ir.types import Type
from transpiler.php.emit.code import indented
from transpiler.php.emit.names import RESERVED, RUNTIME, Names, class_of

_NATIVE: dict[Type, str] = {
    **{each: each.key for each in (ty.INT, ty.FLOAT, ty.BOOL, ty.STRING)},
    ty.ANY: "mixed",
    ty.UNIT: "void",
    ty.BIGINT: "\\GMP",
}
_OF_THE_RUNTIME: dict[object, str] = {
    ty.BIGRAT: "Ratio",
    ty.TIME: "Time",
    ty.DURATION: "Duration",
    ty.TYPE: "Type",
    ty.MAILBOX: "Tasks\\Mailbox",
    ty.SUPERVISOR: "Tasks\\Supervisor",
    ty.ListType: "Vector",
    ty.SetType: "Set",
    ty.MapType: "Map",
    "chan": "Tasks\\Channel",
    "sub": "Tasks\\Channel",
    "stream": "Tasks\\Stream",
    "future": "Tasks\\Future",
}


def path_of(class_name: str) -> str:
    return class_name.replace("\\", "/") + ".php"


def constructor_of(type_: Type) -> str:
    """Such as `list`, of a type that is not named."""
    return type_.key.partition("<")[0].partition("(")[0]


class File:
    """`root` is the namespace under which its libraries' classes are."""

    __slots__ = ("_aliases", "_names", "name", "root")

    def __init__(self, root: str, name: str) -> None:
        self.root = root
        self.name = name
        self._names = Names(*RESERVED, name.rpartition("\\")[2], ignores_case=True)
        self._aliases: dict[str, str] = {}

    def use(self, class_name: str, alias: str = "") -> str:
        if class_name == self.name:
            return "self"
        if class_name not in self._aliases:
            wanted = alias or class_name.rpartition("\\")[2]
            self._aliases[class_name] = self._names.claim_exactly(wanted)
        return self._aliases[class_name]

    def runtime(self, member: str) -> str:
        """A class of the runtime, perhaps with `::` and one of its members."""
        name, mark, rest = member.partition("::")
        return self.use(f"{RUNTIME}\\{name}") + mark + rest

    def class_for(self, of: ty.NamedType | ty.Variant) -> str:
        return self.use(class_of(self.root, of))

    def hint(self, type_: Type) -> str:
        if type_ in _NATIVE:
            return _NATIVE[type_]
        if isinstance(type_, ty.OptionalType):
            return f"?{self.hint(type_.inner)}"
        if isinstance(type_, ty.NamedType):
            return self.class_for(type_)
        if isinstance(type_, ty.FunctionType):
            return "\\Closure"
        kind = type_.kind if isinstance(type_, ty.HandleType) else type(type_)
        return self.runtime(_OF_THE_RUNTIME.get(type_) or _OF_THE_RUNTIME[kind])

    def documented(self, type_: Type) -> str:
        """With its type arguments, as PHPStan writes them."""
        if isinstance(type_, ty.NamedType) or not type_.parts:
            return self.hint(type_)
        *parts, last = map(self.documented, type_.parts)
        if isinstance(type_, ty.OptionalType):
            return f"{last}|null"
        if isinstance(type_, ty.FunctionType):
            result = f"({last})" if isinstance(type_.result, ty.OptionalType) else last
            return f"(\\Closure({', '.join(parts)}): {result})"
        return f"{self.hint(type_)}<{', '.join([*parts, last])}>"

    def tags(self, typed: Iterable[tuple[str, Type, str]]) -> list[str]:
        """For each tag, type and name: a line of a docblock, if it says more than the hint."""
        return [
            f"@{tag} {self.documented(type_)} {name}".rstrip()
            for tag, type_, name in typed
            if self.documented(type_).removesuffix("|null") != self.hint(type_).removeprefix("?")
        ]

    def described(self, type_: Type) -> str:
        """The literal by which the runtime knows the type. See `Type.php`."""
        return f"'{self._description(type_)}'"

    def _description(self, type_: Type) -> str:
        if isinstance(type_, ty.NamedType):
            return class_of(self.root, type_)
        parts = ",".join(map(self._description, type_.parts))
        return f"{constructor_of(type_)}<{parts}>" if parts else type_.key

    def text(self, head: list[str], members: Iterable[list[str]]) -> str:
        body = [line for member in members if member for line in ("", *member)][1:]
        namespace = self.name.rpartition("\\")[0]
        uses = [
            f"use {name};" if name.endswith(f"\\{alias}") else f"use {name} as {alias};"
            for name, alias in sorted(self._aliases.items())
            if name != f"{namespace}\\{alias}"
        ]
        start = ["<?php", "", "declare(strict_types=1);", "", f"namespace {namespace};", ""]
        return "\n".join([*start, *uses, *[""] * bool(uses), *head, "{", *indented(body), "}", ""])


def docblock(lines: list[str]) -> list[str]:
    if len(lines) < 2:
        return [f"/** {line} */" for line in lines]
    return ["/**", *(f" * {line}".rstrip() for line in lines), " */"]
