"""The Python files of an extension: a module and its stub for each library."""

from __future__ import annotations

import os
from collections.abc import Container
from textwrap import indent

from transpiler.driver.files import RUST_RUNTIME, read_bytes
from transpiler.ir.nodes import Variable
from transpiler.rust.python.annotations import GIVEN, TAKEN, Annotations, parameters_of
from transpiler.rust.python.names import SUPPORT
from transpiler.rust.python.offer import (
    PRELUDE,
    Class,
    Entry,
    Offer,
    Submodule,
    fields_of,
    is_agent,
)

_COPIED = ("_support.py", "_native.pyi")


def package_files(offer: Offer, changed: Container[Variable]) -> dict[str, str | bytes]:
    """`changed` has the parameters whose arguments a call may change."""
    files: dict[str, str | bytes] = {
        name: read_bytes(os.path.join(RUST_RUNTIME, "python", name)) for name in _COPIED
    }
    for module in offer.modules.values():
        for ending in ("py", "pyi"):
            files[f"{module.name}.{ending}"] = _Writer(
                offer, module, changed, ending == "pyi"
            ).text()
    return {**files, "__init__.py": _root(offer), "py.typed": ""}


def _root(offer: Offer) -> str:
    modules = sorted(offer.modules)
    prelude = sorted(offer.modules[PRELUDE].names.taken) if PRELUDE in modules else []
    public = [*SUPPORT, *prelude, *(name for name in modules if name != PRELUDE)]
    lines = [
        '"""Compiled from Mochi."""\n',
        "import sys as _sys\n",
        f"from . import {', '.join(['_native', *modules])}",
        *([f"from .{PRELUDE} import {', '.join(prelude)}"] if prelude else []),
        f"from ._support import {', '.join(SUPPORT)}\n",
        f"__all__ = {public}\n",
        "_native.start(_sys.modules[__name__])\n",
    ]
    return "\n".join(lines)


def _docstring(text: str) -> list[str]:
    def escaped(char: str) -> str:
        if char in '"\\':
            return f"\\{char}"
        return char if char.isprintable() or char == "\n" else ascii(char)[1:-1]

    closing = '\n"""' if "\n" in text else '"""'
    return [f'"""{"".join(map(escaped, text))}{closing}'] if text else []


def _block(head: str, body: list[str]) -> str:
    return f"{head}:\n" + indent("\n".join(body or ["..."]), "    ")


class _Writer:
    def __init__(
        self, offer: Offer, module: Submodule, changed: Container[Variable], is_stub: bool
    ) -> None:
        self._module = module
        self._changed = changed
        self._is_stub = is_stub
        self._types = Annotations(offer, module)

    def text(self) -> str:
        module = self._module
        parts = [part for each in module.classes for part in self._classes(each)]
        parts += self._declarations() if self._is_stub else self._definitions()
        heading = [
            "" if self._is_stub else "from __future__ import annotations\n",
            f"from . import {'_support' if self._is_stub else '_native, _support'}",
            *self._types.heading(),
            f"\n__all__ = {sorted(module.names.taken)}",
        ]
        top = "\n".join([*_docstring(module.comment or "Compiled from Mochi."), *heading])
        return "\n\n\n".join([top, *filter(None, parts)]) + "\n"

    def _declarations(self) -> list[str]:
        found = [self._function(each, []) for each in self._module.functions]
        for each in self._module.variables:
            assert isinstance(each.code, Variable)
            spelled = f"{self._types.standard('typing.Final')}[{self._types.spell(each.code.type)}]"
            found.append("\n".join([f"{each.name}: {spelled}", *_docstring(each.comment)]))
        return found

    def _definitions(self) -> list[str]:
        def native(entry: Entry) -> str:
            return f"_native.function(_home, {entry.position})"

        module = self._module
        lines = [f"_home = {self._types.standard('sys.modules')}[__name__]"]
        lines += (f"{each.name} = {native(each)}" for each in module.functions)
        methods = (method for each in module.classes for method in each.methods)
        lines += (f"_method{each.position} = {native(each)}" for each in methods)
        if module.variables:
            readers = ", ".join(f"{each.name!r}: {native(each)}" for each in module.variables)
            lines.append(f"__getattr__ = _support.variables(__name__, {{{readers}}})")
        return ["\n".join(lines)]

    def _function(self, entry: Entry, body: list[str]) -> str:
        offered = entry.offered
        assert offered
        own = len(entry.parameters) - len(offered.params)
        typed = zip(entry.parameters[own:], offered.params, offered.code.params[own:], strict=True)
        parameters = entry.parameters[:own] + [
            f"{name}: {self._types.spell(written.type, GIVEN if real in self._changed else TAKEN)}"
            for name, written, real in typed
        ]
        head = f"def {entry.name}({', '.join(parameters)}) -> {self._types.spell(offered.result)}"
        return _block(head, [*_docstring(entry.comment), *body])

    def _classes(self, found: Class) -> list[str]:
        offered, types = found.offered, self._types
        names, is_handle = found.variants or [found.name], is_agent(offered.written)
        variants = getattr(offered.written, "variants", ())
        comments = [offered.comments.get(each.name, "") for each in variants] or [offered.comment]
        classes, spelled = [], []
        for at, (name, variables) in enumerate(zip(names, parameters_of(found), strict=True)):
            arguments = f"[{', '.join(map(types.variable, variables))}]" if variables else ""
            bases = ["_support.Handle" if is_handle else "_support.Record"]
            bases += [types.standard("typing.Generic") + arguments] if variables else []
            body = _docstring(comments[at] or offered.comment)
            for attribute, field in zip(
                found.fields[at], fields_of(offered.written)[at], strict=True
            ):
                body.append(f"{attribute}: {types.spell(field.type)}")
                body += _docstring("" if variants else offered.comments.get(field.name, ""))
            if is_handle:
                body.append("__slots__ = ()")
            elif not self._is_stub:
                body.append("__hash__ = _support.Record.__hash__")
            for method in found.methods:
                call = f"return _method{method.position}({', '.join(method.parameters)})"
                body += ["", self._function(method, [] if self._is_stub else [call])]
            options = "frozen=True, slots=True" if variants else "slots=True"
            head = "" if is_handle else f"@{types.standard('dataclasses.dataclass')}({options})\n"
            classes.append(_block(f"{head}class {name}({', '.join(bases)})", body))
            spelled.append(name + arguments)
        if variants:
            alias = f"{found.name}: {types.standard('typing.TypeAlias')} = {' | '.join(spelled)}"
            classes.append("\n".join([alias, *_docstring(offered.comment)]))
        return classes
