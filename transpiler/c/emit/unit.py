"""One file of C, which declares whatever it uses: a library needs no header of another."""

from __future__ import annotations

from collections.abc import Container, Mapping
from functools import cached_property

from transpiler.analysis.bounds import Bounds
from transpiler.analysis.confinement import Confinement
from transpiler.analysis.effects import Effects
from transpiler.analysis.recursion import Recursion
from transpiler.c.emit.layout import is_counted, is_plain
from transpiler.c.emit.names import Namespace, symbol
from transpiler.c.emit.tree import Compound, Printer
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.program import Function, Library
from transpiler.ir.types import Type
from transpiler.source import MODULE_LIBRARIES, is_rule, is_standard

# Each needs only those before it.
SECTIONS = (
    "names",
    "values",
    "objects",
    "declarations",
    "descriptions",
    "operations",
    "data",
    "entries",
)
_SCALARS: dict[Type, str] = {
    ty.INT: "int64_t",
    ty.FLOAT: "double",
    ty.BOOL: "bool",
    ty.STRING: "mochi_string",
    ty.TIME: "int64_t",
    ty.DURATION: "int64_t",
    ty.ANY: "mochi_any",
    ty.UNIT: "void",
    ty.TYPE: "const mochi_type *",
    **{ty.optional_of(each): f"mochi_optional_{each}" for each in (ty.INT, ty.FLOAT)},
    **{each: f"mochi_{each} *" for each in (ty.BIGINT, ty.BIGRAT, ty.MAILBOX, ty.SUPERVISOR)},
}
_RUNTIME_TYPES = {
    ty.ListType: "mochi_list",
    ty.SetType: "mochi_table",
    ty.MapType: "mochi_table",
    ty.FunctionType: "mochi_function",
    ty.UnionType: "mochi_object",
}
# No process has the addresses for a longer list.
_LONGEST = 2**56
_FAMILY = "add append at contains find get get_or new push remove set slice unwrap"
# The variables of the runtime's macros and of the functions that are written for a type.
_HELPERS_LOCALS = """
    arguments cell end entry error fallback found function held index it item key list map old
    only optional place result set site start table value
"""


def joined(spelling: str, name: str) -> str:
    return f"{spelling}{name}" if spelling.endswith("*") else f"{spelling} {name}"


def title(type_: Type) -> str:
    """Words for the type, such as `list Point`."""
    if isinstance(type_, ty.RecordType) and not type_.name:
        return " ".join(["record", *(field.name for field in type_.fields)])
    start = type_.name if isinstance(type_, ty.NamedType) else type_.key.partition("<")[0]
    return " ".join([start.partition("(")[0], *map(title, type_.parts)])[:80]


class Struct:
    """That of a record or of a variant."""

    __slots__ = ("members", "name")

    def __init__(self, name: str, fields: list[ty.Field]) -> None:
        self.name = name
        names = Namespace("object")
        self.members = {field.name: names.claim(field.name) for field in fields}


class Unit:
    """`template_lines` has those of each library whose generic functions it may instantiate."""

    def __init__(
        self, library: Library, template_lines: Mapping[str, Mapping[str, int]], prefix: str = ""
    ) -> None:
        self.library = library
        self.recursion = Recursion(library)
        self.template_lines = template_lines
        # The closures that may run on another thread.
        self.independent: Container[Function] = ()
        self.names = Namespace()
        # A name of the file is none of these, since it may be needed where one is in scope.
        self.local_names = set(_HELPERS_LOCALS.split())
        self.sections: dict[str, list[str]] = {name: [] for name in SECTIONS}
        # The name of whatever is declared on demand, by a word for it and its type's key.
        self.made: dict[tuple[str, str], str] = {}
        self._prefix = prefix
        self._is_rules = any(map(is_rule, library.files))
        self._structs: dict[tuple[str, str], Struct] = {}
        self._functions = Printer()

    @cached_property
    def bounds(self) -> Bounds:
        effects = Effects(self.library)
        return Bounds(self.library, effects, Confinement(self.library, effects), _LONGEST)

    def claim(self, name: str) -> str:
        return self.names.claim(f"{self._prefix} {name}", self.local_names)

    def claim_family(self, name: str) -> str:
        """The runtime's macros name functions after such a type, and nothing else may be so."""
        while True:
            claimed = self.claim(name)
            family = {f"{claimed}_{each}" for each in _FAMILY.split()}
            if family.isdisjoint(self.names.taken) and family.isdisjoint(self.local_names):
                self.names.taken |= family
                return claimed

    def add(self, section: str, *lines: str) -> None:
        self.sections[section] += lines

    def add_function(self, file: str, function: Compound) -> None:
        self._functions.function(file, function)

    def declarations(self) -> str:
        return "".join("\n".join(["", *lines, ""]) for lines in self.sections.values() if lines)

    def functions(self) -> str:
        return "\n".join([*self._functions.lines, ""])

    def declare(self, type_: Type, name: str) -> str:
        return joined(self.spell(type_), name)

    def spell(self, type_: Type) -> str:
        if type_ in _SCALARS:
            return _SCALARS[type_]
        if isinstance(type_, ty.HandleType):
            return f"mochi_{type_.kind} *"
        if isinstance(type_, ty.OptionalType) and is_counted(type_):
            return self.spell(type_.inner)
        return self.type_name(type_) + " *" * is_counted(type_)

    def type_name(self, type_: Type) -> str:
        if type_ in _SCALARS:
            return _SCALARS[type_]
        if name := self.made.get(("type", type_.key)):
            return name
        name = self.made["type", type_.key] = self.claim_family(title(type_))
        if isinstance(type_, ty.OptionalType):
            self.add("values", f"MOCHI_OPTIONAL({name}, {self.spell(type_.inner)})")
        elif isinstance(type_, ty.RecordType):
            self._define(type_, "", name, type_.fields)
        else:
            own = next(it for kind, it in _RUNTIME_TYPES.items() if isinstance(type_, kind))
            self.add("names", f"typedef {own} {name};")
        return name

    def struct(self, of: Type | ty.Variant) -> Struct:
        if isinstance(of, Type):
            self.type_name(of)
            return self._structs[of.key, ""]
        if (of.union.key, of.name) not in self._structs:
            self._define(of.union, of.name, self.claim(f"{title(of.union)} {of.name}"), of.fields)
        return self._structs[of.union.key, of.name]

    def _define(self, type_: Type, variant: str, name: str, fields: list[ty.Field]) -> None:
        struct = self._structs[type_.key, variant] = Struct(name, fields)
        self.add("names", f"typedef struct {name} {name};")
        members = [self.declare(field.type, struct.members[field.name]) for field in fields]
        lines = [f"    {each};" for each in ["mochi_object object"] * is_counted(type_) + members]
        self.add("values" if is_plain(type_) else "objects", f"struct {name} {{", *lines, "};")

    def tag(self, variant: ty.Variant) -> str:
        union = variant.union
        if ("tag", f"{union.key} {variant.name}") not in self.made:
            tags = {f"{union.key} {it.name}": self.claim(f"is {it.name}") for it in union.variants}
            self.made |= {("tag", key): name for key, name in tags.items()}
            self.add("names", f"enum {{ {', '.join(tags.values())} }};")
        return self.made["tag", f"{union.key} {variant.name}"]

    def symbol(self, library: str, name: str) -> str:
        return symbol(f"mochi_rules/{library}" if self._is_rules else library, name)

    def takes_caller(self, function: Function) -> bool:
        """A panic in the standard library has the line of the program that called it."""
        is_imported = self._is_rules or function.library.startswith(MODULE_LIBRARIES)
        return (
            is_imported or is_standard(function.file)
        ) and function not in self.library.top_level

    def signature(self, function: Function, name: str, parameters: list[str]) -> str:
        return f"{self.declare(function.result, name)}({', '.join(parameters) or 'void'})"

    def linkage(self, function: Function) -> str:
        is_own = function.library == self.library.name and not function.c_symbol
        return "static " if is_own and not function.exported else ""

    def function_name(self, function: Function) -> str:
        name = self.symbol(function.library, function.name)
        if ("function", name) not in self.made:
            self.made["function", name] = name
            parameters = [self.spell(each.type) for each in function.params]
            parameters += ["mochi_site"] * self.takes_caller(function)
            signature = self.signature(function, name, parameters)
            self.add("declarations", f"{self.linkage(function)}{signature};")
        return name

    def global_name(self, variable: ir.Variable) -> str:
        assert variable.library is not None
        name = self.symbol(variable.library, variable.name)
        if ("global", name) not in self.made:
            self.made["global", name] = name
            is_own = variable.library == self.library.name
            linkage = "extern " if not is_own else "" if variable.exported else "static "
            self.add("declarations", f"{linkage}{self.declare(variable.type, name)};")
        return name
