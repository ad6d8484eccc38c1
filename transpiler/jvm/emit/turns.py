"""Tells the runtime what code needs of the turn. See its class `Turn`."""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir.program import Needs
from transpiler.jvm.emit import tree
from transpiler.jvm.emit.unit import Unit

_LEVELS = {Needs.NONE: "NONE", Needs.READ: "READ", Needs.ALONE: "ALONE"}


def needs_of(function: ir.Expr) -> int:
    return function.function.needs if type(function) is ir.Closure else Needs.UNKNOWN


def spelled_needs(unit: Unit, needs: int) -> tree.Expr:
    owner = unit.runtime("concurrent.Turn")
    deep = f" | {owner}.DEEP" if needs & Needs.DEEP else ""
    return tree.Atom(f"{owner}.{_LEVELS[needs & ~Needs.DEEP]}{deep}")


def in_turn(unit: Unit, needs: int, name: str, body: list[tree.Stmt]) -> list[tree.Stmt]:
    """For code that Java calls, on a thread whose stack is Java's affair. `name` is a free one."""
    enter = unit.call("concurrent.Turn.enter", [spelled_needs(unit, needs & ~Needs.DEEP)])
    leave = unit.call("concurrent.Turn.leave", [tree.Atom(name)])
    return [tree.Local("int", name, enter), tree.Try(body, "", [], [tree.Do(leave)])]
