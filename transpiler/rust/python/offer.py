"""What an extension offers: the exports of some libraries, and every type that those lead to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from transpiler.ir import types
from transpiler.ir.nodes import Variable
from transpiler.ir.program import Function, Library
from transpiler.ir.surface import OfferedFunction, OfferedType, Surface, TypeVariable
from transpiler.ir.types import NamedType, Type, UnionType
from transpiler.rust.python.names import Names, module_names

PRELUDE = "_prelude"


@dataclass
class Entry:
    """A function of the native module. With a variable for its `code`, it reads that."""

    position: int
    name: str
    parameters: list[str]
    comment: str
    code: Function | Variable
    offered: OfferedFunction | None = None


@dataclass
class Class:
    """A record, or a union, each of whose variants has a class."""

    module: str
    name: str
    offered: OfferedType
    variants: list[str]
    # The attribute of each field, for the record or for each variant.
    fields: list[list[str]] = field(default_factory=list)
    methods: list[Entry] = field(default_factory=list)


@dataclass
class Submodule:
    name: str
    comment: str = ""
    names: Names = field(default_factory=Names)
    classes: list[Class] = field(default_factory=list)
    functions: list[Entry] = field(default_factory=list)
    variables: list[Entry] = field(default_factory=list)


def declaration_of(type_: NamedType) -> tuple[str, str]:
    return type_.library, type_.symbol


class Offer:
    def __init__(self, libraries: Sequence[Library], exported: Sequence[str]) -> None:
        self._surfaces = {each.name: each.surface or Surface() for each in libraries}
        self._module_names = module_names({each.name: each.package for each in libraries})
        self._declared = {
            declaration_of(each.erased): each
            for surface in self._surfaces.values()
            for each in surface.types
        }
        self.modules: dict[str, Submodule] = {}
        self.classes: dict[tuple[str, str], Class] = {}
        self.entries: list[Entry] = []
        self.left_out = [f"{n}.{f}" for n in exported for f in self._surfaces[n].left_out]
        # Every type that crosses, and the generic ones as they are written.
        self.types: list[Type] = []
        for name in exported:
            self._export(self._module(name), self._surfaces[name])
        seen: set[str] = set()
        for type_ in self.types:
            if type_.key not in seen:
                seen.add(type_.key)
                self._reach(type_)

    def _module(self, library: str) -> Submodule:
        name = self._module_names.get(library, PRELUDE)
        comment = self._surfaces.get(library, Surface()).comment
        return self.modules.setdefault(name, Submodule(name, comment))

    def _export(self, module: Submodule, surface: Surface) -> None:
        module.functions = [self._function(module.names, each) for each in surface.functions]
        for variable, comment in surface.variables.items():
            name = module.names.claim(variable.name)
            module.variables.append(Entry(len(self.entries), name, [], comment, variable))
            self.entries.append(module.variables[-1])
            self.types.append(variable.type)
        self.types += (each.written for each in surface.types)

    def _function(self, names: Names, offered: OfferedFunction, is_method: bool = False) -> Entry:
        claim = Names().claim
        parameters = [*["self"] * is_method, *(each.name for each in offered.params)]
        entry = Entry(
            len(self.entries),
            names.claim(offered.name),
            [*map(claim, parameters)],
            offered.comment,
            offered.code,
            offered,
        )
        self.entries.append(entry)
        self.types += (*offered.code.type.parts, offered.result)
        return entry

    def _reach(self, type_: Type) -> None:
        if type_.key in types.TEXTUAL_RECORDS:
            return
        self.types += type_.parts if is_agent(type_) else types.contents(type_)
        if not isinstance(type_, NamedType) or not type_.name:
            return
        key = declaration_of(type_)
        if key not in self.classes:
            offered = self._declared.get(key) or _of_prelude(type_)
            self.types.append(offered.written)
            self.classes[key] = self._class(self._module(type_.library), offered)

    def _class(self, module: Submodule, offered: OfferedType) -> Class:
        written = offered.written
        variants = written.variants if isinstance(written, UnionType) else []
        # A variant is named more often than its union.
        names = [module.names.claim(each.name) for each in variants]
        made = Class(module.name, module.names.claim(written.name), offered, names)
        members = Names()
        for fields in fields_of(written):
            members = Names()
            made.fields.append([members.claim(each.name) for each in fields])
        made.methods = [self._function(members, each, is_method=True) for each in offered.methods]
        module.classes.append(made)
        return made


def is_agent(type_: Type) -> bool:
    return isinstance(type_, types.RecordType) and types.MAILBOX in types.contents(type_)


def fields_of(type_: NamedType) -> list[list[types.Field]]:
    """Of the record, or of each variant. An agent keeps its own."""
    if isinstance(type_, UnionType):
        return [variant.fields for variant in type_.variants]
    assert isinstance(type_, types.RecordType)
    return [[] if is_agent(type_) else type_.fields]


def _of_prelude(instance: NamedType) -> OfferedType:
    """`Option` or `Result`, whose variants hold its type arguments in turn."""
    assert isinstance(instance, UnionType)
    variables = [TypeVariable(name) for name in "TE"[: len(instance.parts)]]
    written = UnionType(instance.library, instance.name, instance.symbol, tuple(variables))
    for variant in instance.variants:
        written.variants.append(types.Variant(written, variant.name))
        written.variants[-1].fields = [
            types.Field(f.name, variables.pop(0)) for f in variant.fields
        ]
    return OfferedType(written, instance, "")
