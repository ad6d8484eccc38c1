"""What each function, and so each node, may read, write or panic on."""

from __future__ import annotations

from transpiler.analysis.places import (
    BAD_INDEX,
    OTHER_PANIC,
    OUTSIDE,
    TASKS,
    WRITES_BOXED,
    WRITES_PUBLIC,
    Places,
    reading,
)
from transpiler.ir import intrinsics
from transpiler.ir import nodes as ir
from transpiler.ir.foreign import JavaLambda
from transpiler.ir.program import Function, Library
from transpiler.ir.types import (
    ANY,
    FLOAT,
    INT,
    PRIMITIVES,
    FunctionType,
    ListType,
    SetType,
    Type,
    reachable,
)

# Besides functions, and function types for the closures of each, these can be called.
_OTHER_LIBRARIES = "other libraries"
_ANY_FUNCTION_VALUE = "any function value"
_RESIZERS = "whatever resizes public containers"
_WHILE_BLOCKED = "whatever runs while input or a reply is awaited"

_STORES = frozenset(("list.set", "map.set"))
# They read their first operand's own slots and nothing inside those.
_SHALLOW = frozenset(
    ("list.get", "list.append", "list.concat", "list.slice", "list.reverse", "map.length")
) | {"list.fill", "list.reserve"}
_LOOKUPS = frozenset(("map.get_or", "map.find", "map.contains"))
_LENGTHS = frozenset(("list.length", "set.length", "set.items", "set.first_items"))
_BLOCKING = frozenset(("input", "console.read_line", "http.fetch"))
_CALLS_WITHOUT_TASKS = frozenset(
    ("any.call", "any.invoke", "llm.generate", "file.each_line", "panic.attempt", "data.each")
)
# On numbers and bools they have no effect.
_PLAIN = frozenset(
    op
    for op, operation in intrinsics.INTRINSICS.items()
    if "." not in op
    and op not in _BLOCKING
    and not operation.flags
    & (intrinsics.PANICS | intrinsics.EFFECT | intrinsics.CALLS | intrinsics.WRITES)
)
_WITHOUT_EFFECT = frozenset((ir.Constant, ir.Declare, ir.Evaluate, ir.Return, ir.If, ir.New))

_Blocks = list[tuple[Function, list[ir.Stmt]]]


class Effects:
    """An analysis of a whole library. It stays true while passes only rearrange functions."""

    __slots__ = (
        "_called",
        "_callees",
        "assigned_fields",
        "blocks",
        "catching",
        "grouping",
        "has_tasks",
        "places",
        "sets_any",
    )

    def __init__(self, library: Library) -> None:
        self.places = Places()
        self.assigned_fields: set[object] = set()
        self.sets_any = False
        self.has_tasks = False
        # Every list of statements in each function and its closures, as they were found.
        self.blocks: dict[Function, _Blocks] = {}
        # The functions that have a `try`.
        self.catching: set[Function] = set()
        # The functions that take all the values of a map, as a query with groups does.
        self.grouping: set[Function] = set()
        self._called: dict[object, int] = {}
        self._callees: dict[object, set[object]] = {
            _ANY_FUNCTION_VALUE: {_OTHER_LIBRARIES, _RESIZERS}
        }
        for function in library.all_functions():
            if not function.c_symbol:
                self._survey(function, self.blocks.setdefault(function, []))
        self._connect_to_others(library)
        self._propagate()

    def of_function(self, function: Function) -> int:
        return self._called.get(function, 0)

    def of(self, node: ir.Expr | ir.Stmt) -> int:
        """The effects of the node itself, with those of what it calls and not of its operands."""
        if type(node) is ir.Intrinsic:
            if node.op in _PLAIN:
                for operand in node.operands:
                    if operand.type not in PRIMITIVES:
                        break
                else:
                    return 0
            return self._of_intrinsic(node)
        if type(node) is ir.Read:
            return reading(self.places.write_variable(node.variable))
        if type(node) in _WITHOUT_EFFECT:
            return 0
        if type(node) is ir.Call:
            return self._called.get(node.function, 0)
        if type(node) is ir.GetField:
            return reading(self.places.write(node.field))
        if type(node) is ir.Assign:
            return self.places.write_variable(node.variable)
        if type(node) is ir.SetField:
            return self.places.write(node.field)
        if type(node) is ir.ForEach:
            return reading(self.places.write(node.operands[0].type))
        if type(node) is ir.CallValue:
            return self._called.get(node.operands[0].type, 0)
        if type(node) is ir.Move:
            return self.places.slot(node.operands[0])
        if type(node) is ir.ForeignCall:
            # What Java does to a container is copied back. The operands' types are public.
            effects = self._called.get(_ANY_FUNCTION_VALUE, 0)
            effects |= TASKS if isinstance(node.member, JavaLambda) else 0
            for operand in node.operands:
                effects |= self.places.write(operand.type) | self.places.read_inside(operand.type)
            return effects
        return 0

    def _of_intrinsic(self, node: ir.Intrinsic) -> int:
        op, operands, places = node.op, node.operands, self.places
        flags = intrinsics.INTRINSICS[op].flags
        if op in _STORES:
            stored = places.write(operands[0].type) | places.read_inside(operands[1].type)
            return stored | BAD_INDEX if flags & intrinsics.PANICS else stored
        if op in intrinsics.RESIZING:
            changed = places.write(operands[0].type) | places.resize(operands[0].type)
            return changed | reading(changed) | places.read_inside(operands[1].type)
        if op in _SHALLOW:
            looked = reading(places.write(operands[0].type))
            return looked | BAD_INDEX if flags & intrinsics.PANICS else looked
        if op in _LOOKUPS:
            return reading(places.write(operands[0].type)) | places.read_inside(operands[1].type)
        if op in _LENGTHS:
            return reading(places.resize(operands[0].type))
        if op == "any.box" or op == "is_none":
            return 0
        if op == "mailbox.new":
            return OUTSIDE | TASKS
        if op == "string.get":
            return BAD_INDEX
        effects = OTHER_PANIC if flags & intrinsics.PANICS and not _is_safe(node) else 0
        for operand in operands:
            if operand.type is ANY:
                effects |= OTHER_PANIC | reading(WRITES_BOXED)
            elif flags & intrinsics.READS and operand.type not in PRIMITIVES:
                effects |= places.read_inside(operand.type)
        if flags & intrinsics.EFFECT:
            # `exit` lets waiting tasks run, and they see as much as a handler would.
            effects |= OUTSIDE | OTHER_PANIC if op == "exit" else OUTSIDE
        if op in _BLOCKING:
            return effects | self._called.get(_WHILE_BLOCKED, 0)
        if flags & intrinsics.CALLS:
            effects |= 0 if op in _CALLS_WITHOUT_TASKS else TASKS
            return effects | self._called.get(_ANY_FUNCTION_VALUE, 0)
        return effects | WRITES_BOXED if flags & intrinsics.WRITES else effects

    def _survey(self, function: Function, blocks: _Blocks) -> None:
        """Records the function's own effects, what it calls, and the types that it lets out."""
        effects = 0
        callees = self._callees[function] = set()
        nodes: list[ir.Expr | ir.Stmt] = [*function.body]
        blocks.append((function, function.body))
        for node in nodes:
            if type(node) is ir.Constant:
                continue
            if type(node) is ir.Read:
                if node.variable.library is not None or node.variable.captured:
                    effects |= self.of(node)
                    if node.variable.library not in (None, function.library):
                        self.places.public.add(node.type)
                continue
            effects |= self.of(node)
            nodes += node.operands
            if type(node) is ir.Intrinsic:
                if intrinsics.INTRINSICS[node.op].flags & intrinsics.CALLS:
                    callees.add(_ANY_FUNCTION_VALUE)
                elif node.op in _BLOCKING:
                    callees.add(_WHILE_BLOCKED)
                elif node.op == "any.box":
                    self.places.boxed.add(node.operands[0].type)
                elif node.op == "any.cast":
                    self.places.boxed.add(node.type)
                elif node.op == "any.set":
                    self.sets_any = True
                elif node.op == "map.values":
                    self.grouping.add(function)
            elif isinstance(node, ir.Stmt):
                for block in node.blocks:
                    nodes += block
                    blocks.append((function, block))
                if type(node) is ir.SetField:
                    self.assigned_fields.add(node.field)
                elif type(node) is ir.Assign:
                    if node.variable.library not in (None, function.library):
                        self.places.public.add(node.variable.type)
                elif type(node) is ir.Try:
                    self.catching.add(function)
            elif type(node) is ir.Call:
                callees.add(node.function)
            elif type(node) is ir.CallValue:
                callees.add(node.operands[0].type)
            elif type(node) is ir.Sequence:
                nodes += node.statements
                blocks.append((function, node.statements))
            elif type(node) is ir.Closure:
                self._survey(node.function, blocks)
                self._callees.setdefault(node.type, set()).add(node.function)
                self._callees[_ANY_FUNCTION_VALUE].add(node.function)
            elif type(node) is ir.ForeignCall:
                callees.add(_ANY_FUNCTION_VALUE)
                self.places.public.update([node.type, *(value.type for value in node.operands)])
        self._called[function] = effects

    def _connect_to_others(self, library: Library) -> None:
        """Other libraries can do anything to what crosses to them, and can call what is theirs
        to call: a dependent may have handed them our exported functions."""
        places, callees = self.places, self._callees
        called = {callee for each in callees.values() for callee in each}
        unknown = [f for f in called if isinstance(f, Function) and f not in callees]
        exported = [function for function in library.functions if function.exported]
        crossing: list[Type] = [*places.public]
        crossing += [part for function in unknown + exported for part in function.type.parts]
        crossing += [variable.type for variable in library.globals if variable.exported]
        crossing += [named for named in library.types if named.exported]
        places.boxed = set(reachable(places.boxed))
        places.public = set(reachable(crossing))
        if ANY in places.public:
            places.public = places.boxed = places.public | places.boxed
        let_out = [kind for kind in places.public | places.boxed if type(kind) is FunctionType]
        callees[_OTHER_LIBRARIES] = {*exported, *let_out}
        for callee in (*unknown, *let_out):
            callees.setdefault(callee, set()).add(_OTHER_LIBRARIES)
        unseen = WRITES_PUBLIC | reading(WRITES_PUBLIC)
        self._called[_OTHER_LIBRARIES] = OTHER_PANIC | OUTSIDE | unseen

        self._called[_RESIZERS] = places.resize(ANY)
        # The order decides which classes share a bit, and so must be the same on every run.
        for kind in sorted(places.public, key=lambda kind: kind.key):
            if isinstance(kind, (ListType, SetType)):
                self._called[_RESIZERS] |= places.resize(kind)
        resizing = [function for function in unknown if function.resizes]
        for callee in (*resizing, *called.intersection(let_out)):
            callees[callee].add(_RESIZERS)
        self._called |= {function: TASKS for function in unknown if function.uses_tasks}
        self._connect_to_tasks(library, bool(exported))

    def _connect_to_tasks(self, library: Library, has_exports: bool) -> None:
        """While a task waits, here or in another library, the program and any other may go on."""
        callees = self._callees
        self.has_tasks = any(effects & TASKS for effects in self._called.values())
        if self.has_tasks:
            callees[_ANY_FUNCTION_VALUE].update(library.top_level)
            callees[_ANY_FUNCTION_VALUE].update(test.function for test in library.tests)
            callees[_OTHER_LIBRARIES].add(_ANY_FUNCTION_VALUE)
        if self.has_tasks or has_exports:
            callees[_WHILE_BLOCKED] = {_OTHER_LIBRARIES}

    def _propagate(self) -> None:
        """Tarjan's algorithm: the members of a cycle of calls have the same effects."""
        effects, callees = self._called, self._callees
        lowest: dict[object, float] = {}
        open_calls: list[object] = []

        def visit(caller: object) -> None:
            depth = lowest[caller] = len(open_calls)
            open_calls.append(caller)
            total = effects.get(caller, 0)
            for callee in callees.get(caller, ()):
                if callee not in lowest:
                    visit(callee)
                lowest[caller] = min(lowest[caller], lowest[callee])
                total |= effects.get(callee, 0)
            effects[caller] = total
            if lowest[caller] == depth:
                while len(open_calls) > depth:
                    member = open_calls.pop()
                    effects[member], lowest[member] = total, float("inf")

        for caller in callees:
            if caller not in lowest:
                visit(caller)


def _is_safe(node: ir.Intrinsic) -> bool:
    """Whether an operation that can panic cannot do so here."""
    if node.op == "divide" or node.op == "remainder":
        divisor = node.operands[1]
        return node.type is FLOAT or (type(divisor) is ir.Constant and bool(divisor.value))
    return node.op == "convert" and node.type is FLOAT and node.operands[0].type is INT
