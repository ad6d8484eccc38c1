"""One Java source file while it is being written: its imports, constants and members."""

from __future__ import annotations

from collections.abc import Callable

from transpiler.ir.intrinsics import INTRINSICS
from transpiler.jvm.emit import tree
from transpiler.jvm.emit.names import implementation_class
from transpiler.jvm.emit.printer import print_file

RUNTIME = "dev.mochi.runtime"
STANDARD_PACKAGE = f"{RUNTIME}.std"
_READERS = {"json": "json.JsonReader", "yaml": "yaml.YamlReader"}


class Unit:
    """A simple name goes to whichever asks first, a class or a variable. Java would let the
    variable hide the class, so a class that comes second is spelled in full."""

    __slots__ = (
        "_constants",
        "_owners",
        "_spellings",
        "constant_fields",
        "declaration",
        "members",
        "is_code",
        "mochi_file",
        "package",
        "parsers",
    )

    def __init__(self, qualified_name: str, kind: str, comment: str = "") -> None:
        self.package, _, name = qualified_name.rpartition(".")
        self.declaration = tree.Class(kind, name, comment)
        self.members = self.declaration.members
        self.constant_fields: list[tree.Member] = []
        # The file whose lines its statements carry, if it has any.
        self.mochi_file = ""
        # Whether it holds functions, and not a type.
        self.is_code = False
        self.parsers: set[str] = set()
        # By simple name: a class's qualified name, or "" for a variable.
        self._owners = {name: qualified_name}
        self._spellings: dict[str, str] = {}
        self._constants: dict[object, tree.Expr] = {}

    @property
    def qualified_name(self) -> str:
        return f"{self.package}.{self.declaration.name}"

    @property
    def path(self) -> str:
        return self.qualified_name.replace(".", "/") + ".java"

    def name_of(self, qualified_name: str) -> str:
        """How this file spells a class."""
        spelling = self._spellings.get(qualified_name)
        if spelling is None:
            simple = qualified_name.rpartition(".")[2]
            # Imported, a class such as `io` would hide the packages of that name.
            may_hide = simple[0].islower() and qualified_name != f"{self.package}.{simple}"
            is_free = (
                not may_hide and self._owners.setdefault(simple, qualified_name) == qualified_name
            )
            spelling = self._spellings[qualified_name] = simple if is_free else qualified_name
        return spelling

    def runtime(self, name: str) -> str:
        return self.name_of(f"{RUNTIME}.{name}")

    def call(
        self, method: str, arguments: list[tree.Expr], line: int = 0, type_arguments: str = ""
    ) -> tree.Call:
        """Calls a static method of the runtime, such as `Strings.trim`."""
        owner, _, name = method.rpartition(".")
        return tree.Call(tree.Atom(self.runtime(owner)), name, arguments, line, type_arguments)

    def call_standard(self, op: str, arguments: list[tree.Expr], line: int = 0) -> tree.Call:
        """Calls the function of the standard library that provides an operation."""
        library, name = INTRINSICS[op].standard or ("", "")
        owner = self.name_of(implementation_class(library, STANDARD_PACKAGE))
        return tree.Call(tree.Atom(owner), name, arguments, line)

    def require(self, part: str) -> None:
        """The parsers are the only parts of the platform that the runtime does not name itself."""
        if part in _READERS and part not in self.parsers:
            self.parsers.add(part)
            install = self.call(f"{_READERS[part]}.install", [])
            self.constant_fields.append(tree.Initializer([tree.Do(install)]))

    def claim(self, name: str) -> bool:
        """Takes the name for variables, unless a class or a constant has it."""
        return not self._owners.setdefault(name, "")

    def reserve(self, *names: str) -> None:
        """Takes names that have no other spelling, even from the file's own class."""
        self._owners |= dict.fromkeys(names, "")

    def constant(
        self, key: object, hint: str, type: str, make: Callable[[], tree.Expr]
    ) -> tree.Expr:
        """A static final field, made once for each key."""
        found = self._constants.get(key)
        if found is None:
            value = make()
            name = hint if hint not in self._owners else f"{hint}_{len(self._constants)}"
            while name in self._owners:
                name += "_"
            self._owners[name] = name
            self.constant_fields.append(tree.Field("private static final", type, name, value))
            found = self._constants[key] = tree.Atom(name)
        return found

    def print(self, types_in_package: frozenset[str]) -> tuple[str, list[int]]:
        """A class of `java.lang` needs an import only if one in this package has its name."""
        self.members[:0] = self.constant_fields
        imports = []
        for qualified_name, spelling in self._spellings.items():
            package = qualified_name.rpartition(".")[0]
            implicit = package == "java.lang" and spelling not in types_in_package
            if spelling != qualified_name and package != self.package and not implicit:
                imports.append(qualified_name)
        return print_file(self.package, sorted(imports), self.declaration, self.mochi_file)
