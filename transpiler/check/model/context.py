"""The state of checking: of the library, of one try at a function, and of a body inside it.

A variable declared without a type takes it from its uses. When a use widens it, the wider type is
kept as a hint and the function is checked again; only the last attempt's code and errors count.
"""

from __future__ import annotations

from transpiler.check.model.build import Builder
from transpiler.check.model.lattice import is_open, settled
from transpiler.check.model.symbols import Instance, Local, Origin, Owner, Scope, Traits, TypeSymbol
from transpiler.check.model.type_symbols import TypeSymbols
from transpiler.diagnostics import MAX_SHOWN, Diagnostic, did_you_mean
from transpiler.inputs import Options
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.program import ANONYMOUS, Function, Library
from transpiler.ir.types import Type
from transpiler.syntax import tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from transpiler.check.model.findings import Findings
    from transpiler.check.model.fixpoint import Program

    ExpressionRule = Callable[["Body", Any, Type | None], ir.Expr]
    StatementRule = Callable[["Body", Any, list[ir.Stmt]], None]
    RecordRule = Callable[["Unit", Origin, Scope, Any, ty.RecordType], None]

# `dispatch` fills these, so that the modules with the rules need not import one another.
EXPRESSION_RULES: dict[type[tree.Node], ExpressionRule] = {}
STATEMENT_RULES: dict[type[tree.Node], StatementRule] = {}
# What a record has besides the fields that it declares, if it is an agent or a stream.
RECORD_RULES: dict[type[tree.Node], RecordRule] = {}
# For each name: the least and the most arguments, and the rule that checks a call.
BUILTINS: dict[str, tuple[int, int | None, Callable[[Any], ir.Expr]]] = {}

# A type that is still widening after this many attempts becomes `any`.
MAX_ATTEMPTS = 24


class Refusal(Exception):
    """Abandons a statement. It has no diagnostic if the cause is reported elsewhere, or if it
    is a type that a later attempt will know."""

    def __init__(self, diagnostic: Diagnostic | None = None) -> None:
        self.diagnostic = diagnostic


def refusal(origin: Origin, node: tree.Node, message: str, hint: str | None = None) -> Refusal:
    start, end = node.start, node.end
    if hasattr(node, "name_start"):
        start = node.name_start
        end = start + len(node.name)  # type: ignore[attr-defined]
    return Refusal(Diagnostic(origin.source, start, end, message, hint))


class Hints:
    """The types that uses have given to declarations, kept from one attempt to the next."""

    __slots__ = ("attempts", "changed", "open", "types")

    def __init__(self) -> None:
        self.types: dict[tree.Node, Type] = {}
        self.attempts = 0
        self.changed = False
        # The variables of this attempt that were declared with a part of their type unknown.
        self.open: list[Local] = []

    def begin(self) -> None:
        self.attempts += 1
        self.changed = False
        self.open = []

    def record(self, declaration: tree.Node, type_: Type) -> None:
        self.types[declaration] = type_ if self.attempts < MAX_ATTEMPTS else ty.ANY
        self.changed = True

    def settle(self) -> None:
        for local in self.open:
            assert local.declaration is not None
            self.record(local.declaration, settled(local.variable.type))


class Unit:
    """One attempt at a whole library. Its `hints` are those of the top level."""

    def __init__(self, library: Library, options: Options, hints: Hints) -> None:
        self.library = library
        self.options = options
        self.hints = hints
        self.errors: list[Diagnostic] = []
        self.queue: list[Instance] = []
        self.traits: dict[Type, Traits] = {}
        self.type_symbols: dict[Type, TypeSymbol] = {}
        # By library and symbol.
        self.named_types: dict[tuple[str, str], TypeSymbol] = {}
        self.local_types: dict[tuple[tree.Node, object], TypeSymbol] = {}
        # The rows of groups over several sources, whose fields can be read without their source.
        self.joined_rows: dict[Type, list[str]] = {}
        # Statements that run before the top level.
        self.prologue: list[ir.Stmt] = []
        # Top-level variables that the top level has not reached yet.
        self.awaited: set[str] = set()
        # Each top-level variable, with how many uses the top level had made by its declaration.
        self.initialised: list[tuple[Local, tree.Node, Body, int]] = []
        self.tests: list[tuple[str, Instance]] = []
        self.type_depth = 0
        # What the host knows of its own types. Set once the library has used any.
        self.host_types: object = None
        # Only a check that has been asked for them keeps these.
        self.findings: Findings | None = None
        self.probe: Probe | None = None
        # What statements with syntax errors may have declared. Their uses are no further error.
        self.lost_names: set[str] = set()
        # The methods that an imported library has lost to an error of its own.
        self.lost_members: set[str] = set()
        # The names that were not found, if a slip in the `package` clause would explain them.
        self.strayed_names: list[str] | None = None
        # The path of each import of any file, by the name that it binds.
        self.import_paths: dict[str, str] = {}
        self._searches = 0
        self._names: dict[str, int] = {}
        self.symbols = TypeSymbols(library.inner_names)

    def report(self, refused: Refusal) -> None:
        if refused.diagnostic is not None:
            self.errors.append(refused.diagnostic)

    def notes(self, origin: Origin) -> Findings | None:
        """Where to note what is learned of some code. An interface's text has no position."""
        return None if origin.template else self.findings

    def is_explained(self, missing_name: str) -> bool:
        """Whether another error is the reason that there is no such name."""
        if self.strayed_names is not None:
            self.strayed_names.append(missing_name)
        return self.strayed_names is not None or missing_name in self.lost_names

    def near_miss(self, name: str, known: Iterable[str]) -> str | None:
        """Each search reads every name in scope, so errors too many to show get none."""
        self._searches += 1
        return did_you_mean(name, known) if self._searches <= 2 * MAX_SHOWN else None

    def unique(self, name: str) -> str:
        """A name that no other function or global of the library has."""
        chosen = name
        while chosen in self._names:
            self._names[name] += 1
            chosen = f"{name}_{self._names[name]}"
        self._names[chosen] = 1
        return chosen

    def make_global(self, variable: ir.Variable) -> None:
        if variable.library is None:
            variable.library = self.library.name
            variable.name = self.unique(variable.name)
            self.library.globals.append(variable)


class Attempt(Owner):
    """One try at a function of the library, with the closures in it."""

    __slots__ = ("errors", "hints", "uses")

    def __init__(self, hints: Hints, instance: Instance | None = None) -> None:
        super().__init__(instance)
        self.hints = hints
        self.errors: list[Diagnostic] = []
        # The functions and top-level variables that it mentions, in order.
        self.uses: list[Instance | Local] = []


class Body:
    """The function or closure that is being checked."""

    __slots__ = (
        "attempt",
        "barrier",
        "file_level",
        "logic",
        "loops",
        "lost_an_exit",
        "notes",
        "origin",
        "result",
        "returns",
        "scope",
        "unit",
    )

    def __init__(
        self, unit: Unit, origin: Origin, scope: Scope, attempt: Attempt, result: Type | None
    ) -> None:
        self.unit = unit
        self.origin = origin
        self.scope = scope
        self.attempt = attempt
        # `None` while it is being inferred from `returns`.
        self.result = result
        self.returns: list[tuple[ir.Return, tree.Node]] = []
        self.loops: list[ir.Label] = []
        # What the body is, where that forbids `return`.
        self.barrier = ""
        # The scope of the file, when this is its top level.
        self.file_level: Scope | None = None
        # The facts and rules so far.
        self.logic: Program | None = None
        self.notes = unit.notes(origin)
        # Whether an error has cost it a statement that control might not have got past.
        self.lost_an_exit = False

    def nested(self, result: Type | None) -> Body:
        body = Body(self.unit, self.origin, Scope(self.scope), self.attempt, result)
        body.logic = self.logic
        return body

    def line(self, node: tree.Node) -> int:
        line = self.origin.source.line(node.start)
        return line - 1 if self.origin.template else line

    def at(self, node: tree.Node) -> Builder:
        return Builder(self.line(node))

    def refuse(self, node: tree.Node, message: str, hint: str | None = None) -> Refusal:
        return refusal(self.origin, node, message, hint)

    def report(self, refused: Refusal) -> None:
        if refused.diagnostic is not None:
            self.attempt.errors.append(refused.diagnostic)

    def abandon(self, node: tree.Node, refused: Refusal, scope: Scope) -> None:
        """Goes on after a statement or a condition, in the scope that it began in."""
        self.scope = scope
        self.report(refused)
        self.lost_an_exit |= not isinstance(node, tree.Let | tree.Assign | tree.Expr)
        if self.notes:
            self.notes.salvage(self.origin, scope, node)

    @property
    def provisional(self) -> bool:
        """Whether some variable's type is unfinished, so that another attempt will follow."""
        own, shared = self.attempt.hints, self.unit.hints
        return bool(own.open or own.changed or shared.open or shared.changed)

    def raw(self, node: tree.Expr, want: Type | None = None) -> ir.Expr:
        """The expression as it stands: its type may be open, or `unit`. `want` only advises."""
        if self.notes is None:
            return EXPRESSION_RULES[type(node)](self, node, want)
        if self.notes.is_closest(self.origin, node):
            self.unit.probe = Probe(self, want)
        value = EXPRESSION_RULES[type(node)](self, node, want)
        self.notes.types[self.span(node)] = value.type
        return value

    def span(self, node: tree.Node) -> tuple[str, int, int]:
        return self.origin.source.path, node.start, node.end

    def note_discarded(self, node: tree.Expr) -> None:
        if self.notes:
            self.notes.discarded[self.span(node)] = node

    def statements(self, nodes: list[tree.Stmt]) -> list[ir.Stmt]:
        out: list[ir.Stmt] = []
        scope = self.scope
        for node in nodes:
            if self.notes and self.notes.is_closest(self.origin, node):
                self.unit.probe = Probe(self, None)
            try:
                STATEMENT_RULES[type(node)](self, node, out)
            except Refusal as refused:
                self.abandon(node, refused, scope)
        return out

    def block(self, nodes: list[tree.Stmt]) -> list[ir.Stmt]:
        self.enter()
        out = self.statements(nodes)
        self.leave()
        return out

    def enter(self) -> None:
        self.scope = Scope(self.scope)

    def leave(self) -> None:
        assert self.scope.parent is not None
        self.scope = self.scope.parent

    def bind(self, name: str, node: tree.Node, type_: Type, mutable: bool = False) -> Local:
        local = self.scope.values[name] = Local(ir.Variable(name, type_), mutable, self.attempt)
        if self.notes:
            self.notes.declared(local.variable, self.origin, node)
        return local

    def function(self, name: str, params: list[ir.Variable], result: Type, line: int) -> Function:
        function = Function(
            self.unit.library.name, name, params, result, self.origin.source.path, line
        )
        function.template = self.origin.template
        return function

    def closure(self, params: list[ir.Variable], value: ir.Expr, node: tree.Node) -> ir.Closure:
        """A function value that gives `value`."""
        build = self.at(node)
        function = self.function(ANONYMOUS, params, value.type, build.line)
        function.body = build.give(value)
        return ir.Closure(function)

    def require_known(self, type_: Type) -> None:
        if is_open(type_):
            raise Refusal


class Probe:
    """The state of the check at the smallest expression or statement around some position."""

    def __init__(self, cx: Body, want: Type | None) -> None:
        self.want = want
        # A copy, since the rest of the block may give these names to other things.
        chain = [cx.scope]
        while parent := chain[-1].parent:
            chain.append(parent)
        self.scope = Scope(None)
        for scope in reversed(chain):
            self.scope.values |= scope.values
            self.scope.types |= scope.types
        self.cx = Body(cx.unit, cx.origin, self.scope, cx.attempt, cx.result)

    def type_of(self, node: tree.Expr) -> Type | None:
        """Checks an expression as if it stood here."""
        self.cx.scope = Scope(self.scope)
        try:
            return self.cx.raw(node).type
        except Refusal:
            return None
