"""Refuses, on older releases of Pants, the modules that only newer releases would fail to load.

From 2.30 on, Pants reads a rule's calls when it is defined, before the rest of its module has run.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import cache
from pathlib import Path


class LayoutError(Exception):
    """A module of rules is written in a way that some supported release cannot load."""


def _is_rule(node: ast.AST) -> bool:
    return any(
        isinstance(decorator, ast.Call)
        and ast.unparse(decorator.func) in ("engine.rule", "engine.goal_rule")
        for decorator in getattr(node, "decorator_list", ())
    )


def _call_problem(caller: ast.stmt, call: ast.Call, defined: dict[str, ast.stmt]) -> str | None:
    name = ast.unparse(call.func)
    callee = defined.get(name)
    if not isinstance(callee, ast.AsyncFunctionDef):
        return None
    is_later = callee.lineno >= caller.lineno
    if not _is_rule(callee):
        return f"define the helper `{name}` above its caller" if is_later else None
    if not isinstance(caller, ast.AsyncFunctionDef):
        return f"call the rule `{name}` from an `async def` only"
    if call.keywords or len(call.args) != 1:
        return f"pass the rule `{name}` one positional argument"
    if is_later:
        if not isinstance(callee.returns, ast.Name):
            return f"annotate the result of `{name}` with a plain name"
        result = defined.get(callee.returns.id)
        if result and result.lineno > caller.lineno:
            return f"define `{callee.returns.id}` above the rules that call `{name}`"
    return None


def layout_problems(source: str) -> Iterator[tuple[int, str]]:
    """The line of each fault, with what to do about it."""
    kinds = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
    defined: dict[str, ast.stmt] = {
        node.name: node for node in ast.parse(source).body if isinstance(node, kinds)
    }
    for name, definition in defined.items():
        if isinstance(definition, ast.FunctionDef) and _is_rule(definition):
            yield definition.lineno, f"make the rule `{name}` an `async def`"
        for node in ast.walk(definition):
            if isinstance(node, ast.Call) and (problem := _call_problem(definition, node, defined)):
                yield node.lineno, problem


@cache
def check_layout(path: str) -> None:
    """Once for each module, since pantsd collects the rules again on every run."""
    source = Path(path).read_text(encoding="utf-8")
    problems = [f"{path}:{line}: {problem}" for line, problem in layout_problems(source)]
    if problems:
        raise LayoutError("\n".join(["Pants 2.30 and later would not load this:", *problems]))
