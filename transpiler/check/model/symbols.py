"""What names stand for."""

from __future__ import annotations

from transpiler.check.model.lattice import GenericInstance
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.program import Function
from transpiler.source import SourceFile, is_standard
from transpiler.syntax import tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


class Symbol:
    __slots__ = ()


class Origin:
    """Where declarations were written. `template` is set for the text of an interface.

    Code keeps the `strict_int` of its own library, whichever library makes an instance of it.
    The standard library never has it.
    """

    __slots__ = ("library", "source", "strict_int", "template")

    def __init__(
        self,
        library: str,
        source: SourceFile,
        strict_int: bool = False,
        template: tuple[str, str] | None = None,
    ) -> None:
        self.library = library
        self.source = source
        self.strict_int = strict_int and not self.is_standard
        self.template = template

    @property
    def is_standard(self) -> bool:
        """The standard library has more built-in names than a program."""
        return is_standard(self.source.path)


class Scope:
    """Types have names of their own, apart from values."""

    __slots__ = ("parent", "types", "values")

    def __init__(self, parent: Scope | None) -> None:
        self.parent = parent
        self.values: dict[str, Symbol] = {}
        self.types: dict[str, TypeSymbol] = {}

    def value(self, name: str) -> Symbol | None:
        scope: Scope | None = self
        while scope is not None:
            if name in scope.values:
                return scope.values[name]
            scope = scope.parent
        return None

    def type(self, name: str) -> TypeSymbol | None:
        scope: Scope | None = self
        while scope is not None:
            if name in scope.types:
                return scope.types[name]
            scope = scope.parent
        return None

    def value_names(self) -> Iterator[str]:
        yield from self.values
        yield from self.parent.value_names() if self.parent else ()

    def type_names(self) -> Iterator[str]:
        yield from self.types
        yield from self.parent.type_names() if self.parent else ()


class Owner:
    """The code that a variable is local to: a function, or else the top level."""

    __slots__ = ("instance",)

    def __init__(self, instance: Instance | None) -> None:
        self.instance = instance


class Local(Symbol):
    __slots__ = (
        "assigned",
        "declaration",
        "java_result",
        "mutable",
        "owner",
        "top_level",
        "variable",
    )

    def __init__(self, variable: ir.Variable, mutable: bool, owner: Owner | None) -> None:
        self.variable = variable
        self.mutable = mutable
        self.owner = owner
        self.declaration: tree.Let | None = None
        # Its initial value, if it has no written type and that is a Java result that may be null.
        self.java_result: ir.Expr | None = None
        self.top_level = False
        self.assigned = False


class Broken(Symbol):
    """Its declaration failed, so its uses are passed over in silence."""

    __slots__ = ()


class Member(Symbol):
    """A field or a method, by its bare name inside a method or an `update`."""

    __slots__ = ("receiver", "target")

    def __init__(self, receiver: Local, target: ty.Field | FunSymbol) -> None:
        self.receiver = receiver
        self.target = target


class FunSymbol(Symbol):
    """A function. It has a declaration unless it comes ready made, and is then in `instances`."""

    __slots__ = ("declaration", "instances", "name", "origin", "receiver", "scope")

    def __init__(
        self, name: str, declaration: tree.FunDecl | None, scope: Scope, origin: Origin
    ) -> None:
        self.name = name
        self.declaration = declaration
        self.scope = scope
        self.origin = origin
        self.receiver: ty.RecordType | None = None
        self.instances: dict[tuple[ty.Type, ...], Instance] = {}

    @property
    def type_params(self) -> list[str]:
        return [name.name for name in self.declaration.type_params] if self.declaration else []


class Instance:
    """A function with its type arguments given. `cause` is the call that first asked for it."""

    __slots__ = ("cause", "depth", "function", "guessed", "scope", "state", "symbol", "uses")

    def __init__(self, symbol: FunSymbol, function: Function, scope: Scope) -> None:
        self.symbol = symbol
        self.function = function
        self.scope = scope
        # One of: new, queued, checking, done.
        self.state = "new"
        # Whether it called itself while its result type was being inferred. `None` if it is not.
        self.guessed: bool | None = None
        self.cause: tuple[Origin, tree.Node] | None = None
        self.depth = 0
        self.uses: list[Instance | Local] = []


class TypeSymbol:
    """A type's name. It has a declaration unless it comes ready made, in `instances`."""

    __slots__ = (
        "declaration",
        "foreign",
        "instances",
        "name",
        "origin",
        "resolving",
        "scope",
        "symbol",
    )

    def __init__(
        self, name: str, declaration: TypeDecl | None, scope: Scope, origin: Origin
    ) -> None:
        self.name = name
        self.symbol = name
        self.declaration = declaration
        self.scope = scope
        self.origin = origin
        self.instances: dict[tuple[ty.Type, ...], ty.Type] = {}
        self.resolving = False
        # The host's class, if it names one.
        self.foreign: Symbol | None = None

    @property
    def type_params(self) -> list[str]:
        return [name.name for name in getattr(self.declaration, "type_params", ())]


TypeDecl = tree.RecordDecl | tree.UnionDecl | tree.AliasDecl | tree.StreamDecl | tree.AgentDecl


class VariantSymbol(Symbol):
    """`others` are earlier variants of the same name, which an expected type can pick."""

    __slots__ = ("name", "others", "union")

    def __init__(self, name: str, union: TypeSymbol, others: list[VariantSymbol]) -> None:
        self.name = name
        self.union = union
        self.others = others


class Namespace(Symbol):
    """An imported library, or a supervisor."""

    __slots__ = ("library", "members", "name")

    def __init__(self, name: str, members: Scope, library: str | None = None) -> None:
        self.library = library
        self.name = name
        self.members = members


class Traits:
    """What a record has besides its fields.

    An agent's or a stream's `helpers` are functions that only generated code calls.
    """

    __slots__ = ("helpers", "inside", "kind", "methods")

    def __init__(self, kind: str) -> None:
        # One of: record, agent, stream.
        self.kind = kind
        self.methods: dict[str, FunSymbol] = {}
        # What the methods' bare names call. An agent's go round its mailbox.
        self.inside = self.methods
        self.helpers: dict[str, FunSymbol] = {}


class GenericRecord(ty.RecordType, GenericInstance):
    __slots__ = ("reapply",)


class GenericUnion(ty.UnionType, GenericInstance):
    __slots__ = ("reapply",)
