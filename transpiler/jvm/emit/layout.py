"""Decides which class holds each function and global of a library.

A class file names one source file and holds 65,535 constants, so a library with several files,
or a huge one, takes several classes. Its implementation class then forwards to them.
"""

from __future__ import annotations

from transpiler.analysis.ranges import Ranges
from transpiler.ir import nodes as ir
from transpiler.ir.program import Function, Library
from transpiler.ir.types import PRIMITIVES
from transpiler.ir.walk import nodes_in
from transpiler.jvm.emit.modules import companions, has_own_class
from transpiler.jvm.emit.names import Names, facade_name, implementation_class, readable
from transpiler.jvm.emit.recursion import counted_functions

# A unit of weight takes at most four constants, and four bytes of the static initialiser.
_CLASS_WEIGHT = 15_000
_GLOBALS_IN_A_CLASS = 1_000


class Part:
    """The contents of one class. All its functions come from one file, and from one `template`."""

    __slots__ = ("class_name", "file", "functions", "globals", "named_for", "template", "weight")

    def __init__(
        self,
        file: str = "",
        template: tuple[str, str] | None = None,
        named_for: Function | None = None,
    ) -> None:
        self.named_for = named_for
        self.class_name = ""
        self.file = file
        self.template = template
        self.functions: list[Function] = []
        self.globals: list[ir.Variable] = []
        self.weight = 0


class Layout:
    """`parts[0]` is the implementation class."""

    __slots__ = ("_places", "counted", "library", "names", "parts", "ranges")

    def __init__(self, library: Library, names: Names) -> None:
        self.library = library
        self.names = names
        self.parts = _split(library)
        self.ranges = Ranges(library)
        self.counted = counted_functions(library)
        self._places: dict[Function | ir.Variable, tuple[str, str]] = {}
        self._name_classes()
        self._name_members()

    def place(self, member: Function | ir.Variable) -> tuple[str, str]:
        """The qualified name of the class that has it, and its name there."""
        found = self._places.get(member)
        if found is None:
            owner = implementation_class(member.library or "", self.names.base_package)
            if isinstance(member, Function) and has_own_class(member):
                owner = f"{owner}_{self._spell(member, member.name)}"
            found = self._places[member] = owner, self._spell(member, member.name)
        return found

    def _spell(self, member: Function | ir.Variable, name: str) -> str:
        spell = self.names.function if isinstance(member, Function) else self.names.variable
        return spell(name)

    def _name_classes(self) -> None:
        main = implementation_class(self.library.name, self.names.base_package)
        taken = {f"{main}Tests".lower()}
        for number, part in enumerate(self.parts):
            stem = facade_name(part.file.removesuffix(".mochi"))[:60] if part.file else "Globals"
            if function := part.named_for:
                exported = function.exported
                stem = self._spell(function, function.name) if exported else f"Shared{number}"
            name = f"{main}_{stem}" if number else main
            part.class_name = f"{name}_{number}" if name.lower() in taken else name
            taken.add(part.class_name.lower())

    def _name_members(self) -> None:
        """Only the names of exports must be predictable. The others are kept readable."""
        members: list[tuple[Function | ir.Variable, Part]] = []
        for part in self.parts:
            members += [(function, part) for function in part.functions]
            members += [(variable, part) for variable in part.globals]
        taken: set[tuple[type, str]] = set()
        for member, part in sorted(members, key=lambda pair: not pair[0].exported):
            stem = member.name if member.exported else readable(member.name)[:80]
            name = self._spell(member, stem)
            if (type(member), name) in taken:
                name = f"{name}${len(taken)}"
            taken.add((type(member), name))
            self._places[member] = part.class_name, name


def _split(library: Library) -> list[Part]:
    parts: list[Part] = []
    open_parts: dict[object, Part] = {}
    homes = companions(library)
    for function in library.all_functions():
        weight = _weight(function)
        origin = function.file, function.template, homes.get(function)
        part = open_parts.get(origin)
        if part is None or part.weight + weight > _CLASS_WEIGHT:
            part = open_parts[origin] = Part(*origin)
            parts.append(part)
        part.functions.append(function)
        part.weight += weight

    own = [part for part in parts if not part.template and not part.named_for]
    main = own[0] if len(own) == 1 else Part()
    parts = [main, *(part for part in parts if part is not main)]
    holder = main
    for variable in sorted(library.globals, key=lambda variable: not variable.exported):
        if len(holder.globals) >= _GLOBALS_IN_A_CLASS and not variable.exported:
            holder = Part()
            parts.append(holder)
        holder.globals.append(variable)
    return parts


def _weight(function: Function) -> int:
    weight = 3
    for node in nodes_in(function.body):
        if type(node) is ir.Constant:
            weight += 1 if node.type in PRIMITIVES else 3
        else:
            weight += 4 if type(node) is ir.New or type(node) is ir.Closure else 1
    return weight
