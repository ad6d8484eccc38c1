"""Which types can have a value that holds itself. Counting references frees all the others."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set

from transpiler.analysis.cycles import components
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.intrinsics import CALLS, INTRINSICS

_STORES = ("list.set", "list.push")


def may_close_cycle(nodes: Iterable[ir.Stmt | ir.Expr]) -> bool:
    """Of one library, whatever the others do. Tasks and connections are taken to have cycles."""
    for node in nodes:
        op = node.op if type(node) is ir.Intrinsic else ""
        if op in ("any.set", "http.fetch") or (op and INTRINSICS[op].flags & CALLS):
            return True
        if type(node) is ir.SetField or op in (*_STORES, "map.set"):
            holder, *held = (operand.type for operand in node.operands)
            if may_lead_to(holder, held):
                return True
        elif type(node) is ir.Closure:
            shared = (it for it in node.captures if it.reassigned or it is node.function.itself)
            if may_lead_to(node.type, [variable.type for variable in shared]):
                return True
    return False


def may_lead_to(holder: ty.Type | None, held: Iterable[ty.Type]) -> bool:
    """None stands for a variable that closures share."""
    return any(
        each in (holder, ty.ANY, ty.MAILBOX) or isinstance(each, (ty.FunctionType, ty.HandleType))
        for each in ty.reachable(held)
    )


class Holdings:
    """What can hold what, in a whole program. Types are known by their keys."""

    __slots__ = ("_assigned", "_hidden")

    def __init__(self) -> None:
        # What `any` and each function type may hold, which their own parts do not show.
        self._hidden: dict[str, dict[str, None]] = {}
        # A holder, and what can be put in it once it is made. No cycle closes without one.
        self._assigned: set[tuple[str, str]] = set()

    def note(self, node: ir.Stmt | ir.Expr) -> None:
        if type(node) is ir.Closure:
            for variable in node.captures:
                if variable is not node.function.itself:
                    self._hide(node.type, variable.type)
                    if variable.reassigned:
                        self._assigned.add((node.type.key, variable.type.key))
        elif type(node) is ir.SetField or (type(node) is ir.Intrinsic and node.op in _STORES):
            self._assigned.add((node.operands[0].type.key, node.operands[-1].type.key))
        elif type(node) is ir.Intrinsic and node.op == "map.set":
            holder = node.operands[0].type
            self._assigned.update((holder.key, part.key) for part in holder.parts)
        elif type(node) is ir.Intrinsic and node.op in ("chan.send", "stream.emit"):
            self._assigned.add((node.operands[0].type.key, node.operands[1].type.key))
        elif type(node) is ir.Intrinsic and node.op in ("stream.subscribe", "future.start"):
            self._assigned.add((node.type.key, node.type.parts[0].key))
        elif type(node) is ir.Intrinsic and node.op == "supervisor.watch":
            _, mailbox, reset = node.operands
            self._hide(mailbox.type, reset.type)
            self._assigned.add((mailbox.type.key, reset.type.key))
        elif type(node) is ir.Intrinsic and node.op in ("any.box", "any.cast"):
            self._hide(ty.ANY, node.operands[0].type if node.op == "any.box" else node.type)
            if node.op == "any.cast":
                # A function that is cast holds the one that it was made from.
                for each in ty.reachable([node.type]):
                    if isinstance(each, ty.FunctionType):
                        self._hide(each, ty.ANY)

    def _hide(self, holder: ty.Type, held: ty.Type) -> None:
        self._hidden.setdefault(holder.key, {})[held.key] = None

    def cyclic(self, types: Mapping[str, ty.Type], exposed: Set[str]) -> dict[str, int]:
        """The types that can lie on a cycle. Two with the same number can lie on one together.

        The `exposed` types may be assigned to through `any`.
        """
        edges = {
            key: [held for held in self._held(type_) if held in types]
            for key, type_ in types.items()
        }
        found: dict[str, int] = {}
        for number, component in enumerate(components(edges)):
            members = set(component)
            inner = [(key, held) for key in component for held in edges[key] if held in members]
            is_open = ty.ANY.key in members or not members.isdisjoint(exposed)
            if inner and (is_open or not self._assigned.isdisjoint(inner)):
                found |= dict.fromkeys(component, number)
        return found

    def _held(self, type_: ty.Type) -> list[str]:
        shown = [] if isinstance(type_, ty.FunctionType) else ty.contents(type_)
        return [*(each.key for each in shown), *self._hidden.get(type_.key, ())]
