"""What holds for a whole library: which types have values that change, and who calls whom."""

from __future__ import annotations

from transpiler.analysis.change import is_agent
from transpiler.analysis.effects import Effects
from transpiler.ir import foreign
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.intrinsics import RESIZING
from transpiler.ir.program import Function, Library
from transpiler.ir.walk import walk

# Their last operand is a function that runs as a task, or as one of an agent's messages.
MESSAGES = ("mailbox.send", "mailbox.call", "mailbox.on_close", "supervisor.watch")
STARTS = ("future.start", *MESSAGES)
CONTAINERS = (ty.ListType, ty.SetType, ty.MapType)

# A function, or the type that stands for every closure of that type.
Callee = Function | ty.Type


class Survey:
    __slots__ = (
        "_inert",
        "_recursive",
        "_written",
        "calls",
        "captures",
        "hides_functions",
        "messages",
        "open_types",
        "posts",
    )

    def __init__(self, library: Library, effects: Effects) -> None:
        places = effects.places
        # Other libraries may change what crosses to them, and `any` may hold any function.
        self._written = places.public | (places.boxed | {ty.ANY} if effects.sets_any else set())
        self.open_types = places.public | places.boxed
        self.hides_functions = any(type(each) is ty.FunctionType for each in places.boxed)
        self.captures: dict[Function, list[ir.Variable]] = {}
        # What may run on the caller's own stack, and the messages that it only sends.
        self.calls: dict[Callee, list[Callee]] = {}
        self.posts: dict[Callee, list[Callee]] = {}
        self.messages: set[Function] = set()
        self._recursive: dict[ty.Type, bool] = {}
        for function in library.all_functions():
            self._survey(function)
        self._inert: dict[ty.Type, bool] = {ty.ANY: ty.ANY not in self._written}
        if not all(map(self.is_inert, places.boxed)):
            self._inert = {ty.ANY: False}

    def _survey(self, function: Function) -> None:
        calls = self.calls[function] = []
        posts = self.posts[function] = []
        direct: set[ir.Expr] = set()
        for node in walk(function.body, closures=False):
            if type(node) is ir.Call:
                if node.function.library == function.library:
                    calls.append(node.function)
            elif type(node) is ir.CallValue:
                calls.append(node.operands[0].type)
                self.calls.setdefault(node.operands[0].type, [])
            elif type(node) is ir.SetField or _is_store(node):
                self._written.add(node.operands[0].type)
            elif type(node) is ir.Closure:
                self.captures[node.function] = node.captures
                self._survey(node.function)
                if node not in direct:
                    self.calls.setdefault(node.type, []).append(node.function)
            elif closure := handed_closure(node):
                op = getattr(node, "op", "")
                if op:
                    direct.add(closure)
                if op in MESSAGES:
                    self.messages.add(closure.function)
                if op != "future.start":
                    (posts if op == "mailbox.send" else calls).append(closure.function)

    def changes(self, type_: ty.Type) -> bool:
        """Whether a value's own parts may be replaced."""
        if isinstance(type_, ty.ForeignType):
            return not foreign.is_immutable(type_)
        return type_ in self._written and isinstance(type_, (*CONTAINERS, ty.RecordType))

    def is_inert(self, root: ty.Type) -> bool:
        """Whether nothing in a value ever changes, so that it does not matter who has it."""
        known = self._inert.get(root)
        if known is None:
            known = self._inert[root] = not any(
                self.changes(each)
                or type(each) is ty.FunctionType
                or (each is ty.ANY and not self._inert[ty.ANY])
                for each in visible_in(root)
            )
        return known

    def is_bottomless(self, root: ty.Type) -> bool:
        """Whether looking at all of a value may take recursion."""
        known = self._recursive.get(root)
        if known is None:
            known = self._recursive[root] = any(
                each is ty.ANY or each in ty.reachable(ty.contents(each))
                for each in visible_in(root)
            )
        return known


def _is_store(node: ir.Stmt | ir.Expr) -> bool:
    return type(node) is ir.Intrinsic and node.op in ("list.set", "map.set", *RESIZING)


def handed_closure(node: ir.Stmt | ir.Expr) -> ir.Closure | None:
    """The closure that the node gives to the runtime, or to the host, to run."""
    if type(node) is ir.Intrinsic:
        runs = node.op in STARTS or node.op == "scope.run"
    else:
        runs = type(node) is ir.ForeignCall and isinstance(node.member, foreign.JavaLambda)
    last = node.operands[-1] if runs else None
    return last if type(last) is ir.Closure else None


def visible_in(root: ty.Type) -> list[ty.Type]:
    """The type and those inside it. Handles and agents guard what they hold, and are left out."""
    found, seen = [], {root}
    pending = [root]
    for each in pending:
        if is_agent(each) or type(each) is ty.HandleType:
            continue
        found.append(each)
        if not isinstance(each, (ty.FunctionType, ty.ForeignType)):
            fresh = [inner for inner in ty.contents(each) if inner not in seen]
            seen.update(fresh)
            pending += fresh
    return found


def is_copied(root: ty.Type) -> bool:
    """Whether the host and Mochi share none of Mochi's own values when such a value crosses."""
    return not any(
        each is ty.ANY or isinstance(each, (ty.NamedType, ty.FunctionType))
        for each in visible_in(root)
    )
