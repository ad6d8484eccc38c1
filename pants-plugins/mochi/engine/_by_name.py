"""The dialect of Pants 2.30 and later, in which rules call each other by name."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, get_type_hints

from pants.engine import rules as pants_rules
from pants.engine.unions import is_union

from mochi.engine._client import this_machine

# Through `Any`, since the type checker reads the release that lacks these.
_rules: Any = pants_rules
rule = _rules.rule
goal_rule = _rules.goal_rule
concurrently = _rules.concurrently
implicitly = _rules.implicitly
_intrinsics: Any = import_module("pants.engine.intrinsics")
_execute = _intrinsics.execute_process
_interact = _intrinsics._interactive_process
THIS_MACHINE = this_machine(execute_in_workspace=False, keep_sandboxes="never")


async def run_interactively(process: Any) -> Any:
    """As Pants' `run_interactive_process`, which cannot be told to stay on this machine."""
    _intrinsics.task_side_effected()
    vars(process)["__squelch_warning"] = True
    return await _interact(process, THIS_MACHINE)


async def try_run_in(process: Any, where: Any) -> Any:
    return await _execute(process, where)


def collect(namespace: Mapping[str, Any]) -> list[Any]:
    bases = {name: getattr(each, "base_rule", each) for name, each in namespace.items()}
    return list(_rules.collect_rules(bases))


def polymorphic(**options: Any) -> Callable[[Any], Any]:
    """Declares a call on a union. The engine finds the rule that takes the member."""

    def decorate(function: Any) -> Any:
        union, *_ = get_type_hints(function).values()
        base = rule(polymorphic=True, **options)(function)
        call = _call(base, union)
        call.base_rule = base
        return call

    return decorate


def bridge(result_type: type, request_type: type, name: str) -> Any:
    module, _, attribute = name.partition(":")
    target = getattr(import_module(module), attribute)
    gives = get_type_hints(target.__wrapped__)["return"]
    if gives is not result_type:
        raise TypeError(f"{name} gives {gives}, and the plugin expects {result_type}.")
    return _call(target, request_type)


def _call(target: Any, request_type: type) -> Any:
    """Pants looks inside `async def` functions only, and finds `target` in their closure."""
    function = target.__wrapped__
    first_parameter = next(iter(inspect.signature(function).parameters))

    async def pass_request(request: Any, /) -> Any:
        return await target(request, **implicitly())

    async def provide_request(request: Any, /) -> Any:
        return await target(**implicitly({request: request_type}))

    takes_request = get_type_hints(function)[first_parameter] is request_type
    return pass_request if takes_request and not is_union(request_type) else provide_request
