"""The variables of a function, and where each one keeps its value."""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir.program import Function
from transpiler.ir.types import PRIMITIVES
from transpiler.rust.emit import tree as rust
from transpiler.rust.emit.constants import empty_value
from transpiler.rust.emit.modules import Module
from transpiler.rust.emit.names import RESERVED_VALUES, Namespace

# A Rust variable of the value's type, one that is a reference, and one of the runtime's places.
VALUE, REFERENCE, PLACE = range(3)


class Binding:
    __slots__ = ("depth", "kind", "name", "starts_absent")

    def __init__(self, name: str, kind: int, depth: int, starts_absent: bool = False) -> None:
        self.name = name
        self.kind = kind
        # How many Rust closures surround its declaration. No deeper one can move it.
        self.depth = depth
        # It holds an `Option`, for want of any value to start with.
        self.starts_absent = starts_absent


class Scope:
    """Serves a function and the closures inside it."""

    __slots__ = (
        "bindings",
        "caller",
        "depth",
        "first_line",
        "loans",
        "module",
        "names",
        "site_function",
    )

    def __init__(self, module: Module, function: Function) -> None:
        self.module = module
        self.names = Namespace(RESERVED_VALUES, module.values)
        self.bindings: dict[ir.Variable, Binding] = {}
        self.depth = 0
        # The Rust variable of each move that is a loan.
        self.loans: dict[ir.Move, str] = {}
        self.site_function = module.site_functions[function.file]
        self.first_line = 0
        if function.template is not None:
            library, key = function.template
            self.first_line = module.crate.modules[library].library.template_lines[key]
        self.caller = self.names.claim("caller") if module.crate.takes_caller(function) else ""

    def site(self, line: int) -> rust.Expr:
        if self.caller:
            return rust.Atom(self.caller)
        return rust.Call(self.site_function, rust.Atom(str(self.first_line + line)))

    def bind(self, variable: ir.Variable, kind: int, starts_absent: bool = False) -> Binding:
        binding = Binding(self.names.claim(variable.name), kind, self.depth, starts_absent)
        self.bindings[variable] = binding
        return binding

    def holder(self, variable: ir.Variable) -> str:
        """The runtime's place that a local is kept in, if it needs one."""
        if variable.captured and variable.reassigned:
            return "Captured"
        return "Slot" if variable in self.module.crate.loans.slots else ""

    def find(self, variable: ir.Variable) -> Binding:
        if variable.library is None:
            return self.bindings[variable]
        starts_absent = empty_value(variable.type) is None
        return Binding(self.module.global_path(variable), PLACE, 0, starts_absent)


def is_reference(variable: ir.Variable) -> bool:
    return variable.borrowed and variable.type not in PRIMITIVES
