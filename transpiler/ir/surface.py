"""A library's exports as their author wrote them, for a host language that has generics."""

from __future__ import annotations

from transpiler.ir.types import NamedType, Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.ir.nodes import Variable
    from transpiler.ir.program import Function


class TypeVariable(Type):
    """A type parameter, whose name is its key. Only a `Surface` has these."""

    __slots__ = ()


class OfferedFunction:
    """`code` has `any` for each type variable, and a method's record as its first parameter."""

    __slots__ = ("code", "comment", "name", "params", "result", "variables")

    def __init__(
        self,
        name: str,
        variables: list[Type],
        params: list[Variable],
        result: Type,
        code: Function,
        comment: str,
    ) -> None:
        self.name = name
        self.variables = variables
        self.params = params
        self.result = result
        self.code = code
        self.comment = comment


class OfferedType:
    """The parts of `written` are its type variables, and those of `erased` are `any`."""

    __slots__ = ("changes", "comment", "comments", "erased", "methods", "written")

    def __init__(self, written: NamedType, erased: NamedType, comment: str) -> None:
        self.written = written
        self.erased = erased
        self.comment = comment
        # Those of its fields or its variants, by name.
        self.comments: dict[str, str] = {}
        self.methods: list[OfferedFunction] = []
        # Whether the library changes such a record in place, which a copy would not show.
        self.changes = False


class Surface:
    __slots__ = ("comment", "functions", "left_out", "types", "variables")

    def __init__(self) -> None:
        self.comment = ""
        self.functions: list[OfferedFunction] = []
        # Each with its comment.
        self.variables: dict[Variable, str] = {}
        self.types: list[OfferedType] = []
        # The names of the generic functions that cannot be compiled with `any`.
        self.left_out: list[str] = []

    def instances(self) -> set[Function]:
        """The code that is marked as exported for the host's sake alone."""
        generic = {function.code for function in self.functions if function.variables}
        for each in self.types:
            generic |= {m.code for m in each.methods if m.variables or each.written.parts}
        return generic
