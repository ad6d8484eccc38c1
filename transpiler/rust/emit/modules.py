"""The modules of a crate, and the names that everything has in them."""

from __future__ import annotations

from collections.abc import Sequence

from transpiler.ir import types
from transpiler.ir.nodes import Variable
from transpiler.ir.program import Function, Library
from transpiler.ir.types import NamedType, RecordType, Type, UnionType
from transpiler.rust.emit.layout import PLAIN, RECURSIVE, Layouts, Struct
from transpiler.rust.emit.loans import Loans
from transpiler.rust.emit.names import RESERVED_TYPES, RESERVED_VALUES, Namespace, camel_case
from transpiler.rust.emit.survey import Survey, symbol_of

# The runtime implements its traits for tuples of up to this many arguments.
_TUPLE_LIMIT = 8
_LONGEST_NAME = 40
COMPILED = "compiled"
_SCALARS: dict[Type, str] = {
    types.INT: "i64",
    types.FLOAT: "f64",
    types.BOOL: "bool",
    types.STRING: "Str",
    types.BIGINT: "rt::BigInt",
    types.BIGRAT: "rt::BigRat",
    types.TIME: "rt::Time",
    types.DURATION: "rt::Duration",
    types.ANY: "Any",
    types.UNIT: "()",
    types.TYPE: "rt::Type",
    types.MAILBOX: "rt::Mailbox",
    types.SUPERVISOR: "rt::Supervisor",
}
_HANDLES = {
    "chan": "rt::Channel",
    "stream": "rt::Stream",
    "sub": "rt::Subscription",
    "future": "rt::Future",
}


class Crate:
    """With `is_called`, Rust code calls its functions, and it has no `main`."""

    __slots__ = (
        "features",
        "is_standard",
        "layouts",
        "loans",
        "modules",
        "names",
        "structural",
        "survey",
        "with_tests",
    )

    def __init__(self, libraries: Sequence[Library], with_tests: bool, is_called: bool) -> None:
        self.survey = Survey(libraries, with_tests)
        self.with_tests = with_tests
        functions = [function for library in libraries for function in library.functions]
        functions += (test.function for test in libraries[-1].tests if with_tests)
        self.loans = Loans(functions, self.survey, is_called)
        # The standard library's panics have the line of the program that called it.
        self.is_standard = False
        self.layouts = Layouts(self.survey)
        self.features: set[str] = set()
        if self.survey.types.keys() & {types.BIGINT.key, types.BIGRAT.key}:
            self.features.add("bigint")
        if self.survey.resized:
            self.features.add("resizing")
        # An executable has a thread with a deep stack. A library has only its caller's.
        if self.survey.has_tasks or (is_called and self._can_recurse()):
            self.features.add("stacks")

        # A module is a file, so its name must not be a root's, nor one that cargo gives a meaning.
        self.names = Namespace(RESERVED_TYPES | {"main", "lib", "bin"})
        self.modules = {
            library.name: Module(self, self.names.claim(_module_name(library.name)), library)
            for library in libraries
        }
        self.structural = Module(self, self.names.claim("structural"), Library("", [], []))
        for type_ in self.survey.types.values():
            if isinstance(type_, NamedType):
                self.home(type_).declare(type_)
        for module in (*self.modules.values(), self.structural):
            module.name_payloads()

    def _can_recurse(self) -> bool:
        """Through its functions, or in walking a value that nests without bound."""
        survey, layouts = self.survey, self.layouts
        payloads = [each for enum in layouts.enums.values() for each in enum.payloads.values()]
        return (
            bool(survey.recursive_functions or survey.calls_values)
            or any(struct.form == RECURSIVE for struct in (*layouts.structs.values(), *payloads))
            or any(types.ANY in types.contents(type_) for type_ in survey.types.values())
        )

    def takes_caller(self, function: Function) -> bool:
        """A standard module's function is given the site of its call, last, to panic at."""
        return not self.is_standard and symbol_of(function) in self.survey.standard_functions

    def home(self, type: NamedType) -> Module:
        return self.structural if type.structural else self.modules[type.library]


def _module_name(library: str) -> str:
    stem = library.rpartition("/")[2].lower()[:_LONGEST_NAME]
    return "program" if stem == "main" else stem


class Module:
    """Gives paths as they are written in this module, and remembers what they need imported."""

    __slots__ = (
        "_spellings",
        "crate",
        "declared",
        "functions",
        "globals",
        "imports",
        "library",
        "name",
        "site_functions",
        "type_names",
        "values",
    )

    def __init__(self, crate: Crate, name: str, library: Library) -> None:
        self.crate = crate
        self.name = name
        self.library = library
        self.declared: list[NamedType] = []
        self.imports: set[str] = set()
        self._spellings: dict[str, str] = {}
        self.type_names = Namespace(RESERVED_TYPES, crate.names)
        self.values = Namespace(RESERVED_VALUES)
        claim = self.values.claim
        self.functions = {function.name: claim(function.name) for function in library.functions}
        self.globals = {variable.name: claim(variable.name.upper()) for variable in library.globals}
        # For each Mochi file, the function that makes a `Site` in it.
        files = dict.fromkeys(function.file for function in library.all_functions())
        self.site_functions = {file: claim("at") for file in files}

    def declare(self, type: NamedType) -> None:
        self.declared.append(type)
        name = self.type_names.claim(_title(type)[:_LONGEST_NAME] if type.structural else type.name)
        if isinstance(type, RecordType):
            self.crate.layouts.structs[type.key].name = name
        else:
            self.crate.layouts.enums[type.key].name = name

    def name_payloads(self) -> None:
        """After the types themselves, which have the better claim to a name."""
        for type_ in self.declared:
            if isinstance(type_, UnionType):
                enum = self.crate.layouts.enums[type_.key]
                for variant, payload in enum.payloads.items():
                    payload.name = self.type_names.claim(enum.name + camel_case(variant))

    def path(self, home: Module, name: str) -> str:
        if home is self:
            return name
        self.imports.add(home.name)
        return f"{home.name}::{name}"

    def function_path(self, function: Function) -> str:
        library, name = symbol_of(function)
        home = self.crate.modules[library]
        return self.path(home, home.functions[name])

    def global_path(self, variable: Variable) -> str:
        assert variable.library is not None
        home = self.crate.modules[variable.library]
        return self.path(home, home.globals[variable.name])

    def struct_path(self, owner: NamedType, struct: Struct) -> str:
        return self.path(self.crate.home(owner), struct.name)

    def struct_type(self, owner: NamedType, struct: Struct) -> str:
        path = self.struct_path(owner, struct)
        return path if struct.form == PLAIN else f"Ref<{path}>"

    def spell(self, type: Type) -> str:
        spelling = self._spellings.get(type.key)
        if spelling is None:
            spelling = self._spellings[type.key] = _SCALARS.get(type) or self._spell(type)
        return spelling

    def spell_result(self, type: Type) -> str:
        return "" if type is types.UNIT else self.spell(type)

    def _spell(self, type: Type) -> str:
        if isinstance(type, RecordType):
            return self.struct_type(type, self.crate.layouts.structs[type.key])
        if isinstance(type, UnionType):
            return self.path(self.crate.home(type), self.crate.layouts.enums[type.key].name)
        parts = [self.spell(part) for part in type.parts]
        if isinstance(type, types.FunctionType):
            parts = [argument_tuple(parts[:-1], "rt::More<{}, {}>"), parts[-1]]
        return f"{generic_name(type)}<{', '.join(parts)}>"


class LibraryRoot(Module):
    """A library crate's root, which keeps its names for the API and the rest in a directory."""

    __slots__ = ()

    def path(self, home: Module, name: str) -> str:
        return f"crate::{COMPILED}::{home.name}::{name}"


def generic_name(type: Type) -> str:
    if isinstance(type, types.MapType):
        return "OrderedMap" if type.ordered else "Map"
    if isinstance(type, types.HandleType):
        return _HANDLES[type.kind]
    if isinstance(type, types.FunctionType):
        return "Fun"
    if isinstance(type, types.OptionalType):
        return "Option"
    return "Set" if isinstance(type, types.SetType) else "List"


def argument_groups(count: int) -> list[slice]:
    """The arguments of a function value that go in each tuple."""
    starts = range(0, max(count, 1), _TUPLE_LIMIT)
    return [slice(start, start + _TUPLE_LIMIT) for start in starts]


def argument_tuple(parts: list[str], joiner: str) -> str:
    """A type or a pattern for the arguments of a function value."""
    groups = (parts[group] for group in argument_groups(len(parts)))
    text, *rest = (f"({', '.join(group)}{',' if len(group) == 1 else ''})" for group in groups)
    for group in rest:
        text = joiner.format(text, group)
    return text


def _title(type: Type) -> str:
    """A name for a type that the program has not named."""
    if isinstance(type, RecordType) and not type.name:
        return "".join(camel_case(field.name) for field in type.fields[:3]) + "Record"
    if isinstance(type, NamedType):
        head = camel_case(type.name)
    else:
        head = generic_name(type).removeprefix("rt::") if type.parts else camel_case(type.key)
    return head + ("Of" if type.parts else "") + "".join(map(_title, type.parts))
