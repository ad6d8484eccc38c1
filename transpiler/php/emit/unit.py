"""What is known of the library that is being lowered, and of those that it imports."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Any

from transpiler.analysis.bounds import Bounds
from transpiler.analysis.confinement import Confinement
from transpiler.analysis.effects import Effects
from transpiler.analysis.recursion import Recursion
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.program import Function, Library
from transpiler.php.emit.file import File
from transpiler.php.emit.names import (
    MODULE,
    PROGRAM,
    RULES,
    Names,
    class_word,
    namespace_of,
    properties,
)
from transpiler.source import is_rule

# What a library's dependents must know beside its interface, by topic. It covers its imports too.
Notes = dict[str, dict[str, Any]]
# The methods that no Mochi function stands for.
START, TESTS = "startUp", "testCases"
# What is private is a member of this one object, which PHP finds much sooner than a static one.
INSTANCE = "instance"


def module_of(root: str, library: str) -> str:
    return f"{namespace_of(root, library)}\\{MODULE}"


def member_name(notes: Notes, of: Function | ir.Variable) -> str:
    """Of an export."""
    return str(notes["renamed"].get(f"{of.library}:{of.name}", of.name))


def _held_by(holder: Function | ir.Variable) -> ty.Type:
    return holder.result if isinstance(holder, Function) else holder.type


class Unit:
    """It adds to the notes."""

    def __init__(self, library: Library, notes: Notes) -> None:
        self.library = library
        self.notes = notes
        root = RULES if any(map(is_rule, library.files)) else PROGRAM
        self.file = File(root, module_of(root, library.name))
        effects = Effects(library)
        self.confinement = Confinement(library, effects)
        # These hold, or give, a PHP array and no `Vector`.
        self.arrays = {it for it in self.confinement.alone if not isinstance(it, ty.Field)}
        self.bounds = Bounds(library, effects, self.confinement)
        self.recursion = Recursion(library)
        self.properties = cache(properties)
        # The records that have had a field moved out.
        self.emptied: set[ty.Type] = set()
        self.methods = Names(START, TESTS, ignores_case=True)
        self._members: dict[str, str] = {}
        self._claim(library.functions, self.methods)
        self._claim(library.globals, Names(INSTANCE))
        if library.template_lines:
            notes["template_lines"][library.name] = library.template_lines

    def _claim(self, members: Iterable[Function | ir.Variable], names: Names) -> None:
        """Exports come first, so that no other name changes what dependents see."""
        for each in sorted(members, key=lambda each: (not each.exported, each.name)):
            name = self._members[each.name] = names.claim(each.name)
            if each.exported and name != each.name:
                self.notes["renamed"][f"{each.library}:{each.name}"] = name

    def module(self, library: str, root: str = "") -> str:
        alias = class_word(library.rpartition("/")[2].replace("-", "_"))
        return self.file.use(module_of(root or self.file.root, library), alias)

    def name_of(self, member: Function | ir.Variable) -> str:
        is_own = member.library == self.library.name
        return self._members[member.name] if is_own else member_name(self.notes, member)

    def is_private(self, member: Function | ir.Variable) -> bool:
        return member.library == self.library.name and not member.exported

    def reference(self, member: Function | ir.Variable) -> str:
        """To an export. PHP remembers what it finds by a class's name, and not by `self`."""
        sigil, owner = "$" * isinstance(member, ir.Variable), self.module(member.library or "")
        return f"{MODULE if owner == 'self' else owner}::{sigil}{self.name_of(member)}"

    def hint(self, holder: Function | ir.Variable) -> str:
        return "array" if holder in self.arrays else self.file.hint(_held_by(holder))

    def tags(self, tag: str, holder: Function | ir.Variable, name: str = "") -> list[str]:
        if holder not in self.arrays:
            return self.file.tags([(tag, _held_by(holder), name)])
        return [
            f"@{tag} array<int, {self.file.documented(_held_by(holder).parts[0])}> {name}".rstrip()
        ]

    def first_line(self, function: Function) -> int:
        """What is to be added to each of its lines."""
        if not function.template:
            return 0
        library, key = function.template
        return int(self.notes["template_lines"][library][key])
