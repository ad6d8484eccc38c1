"""The dialect of Pants before 2.30, in which a rule asks for a type with `Get`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, get_type_hints

from pants.engine import rules as pants_rules
from pants.engine.addresses import Addresses
from pants.engine.fs import CreateDigest
from pants.engine.internals.native_engine import ProcessExecutionEnvironment
from pants.engine.process import (
    FallibleProcessResult,
    InteractiveProcess,
    InteractiveProcessResult,
    Process,
)
from pants.engine.rules import Effect, Get, MultiGet
from pants.version import PANTS_SEMVER

from mochi.engine._client import this_machine
from mochi.engine._hashes import COLLECTIONS_HASH_WELL, mend_hashes
from mochi.engine._layout import LayoutError, check_layout

concurrently = MultiGet

if PANTS_SEMVER.release < COLLECTIONS_HASH_WELL:
    mend_hashes(Addresses, CreateDigest)

THIS_MACHINE = this_machine()
_rule_by_types: dict[tuple[type, type], str] = {}


def bridge(result_type: type, request_type: type, name: str) -> Any:
    # Pants looks inside a plain function only if it is annotated with a bare `Get`.
    def call(request: Any, /) -> Get:  # type: ignore[type-arg]
        return Get(result_type, request_type, request)

    vars(call).update(name=name, result_type=result_type, request_type=request_type)
    return call


async def run_interactively(process: InteractiveProcess) -> InteractiveProcessResult:
    return await Effect(
        InteractiveProcessResult,
        {process: InteractiveProcess, THIS_MACHINE: ProcessExecutionEnvironment},
    )


async def try_run_in(process: Process, where: ProcessExecutionEnvironment) -> FallibleProcessResult:
    return await Get(FallibleProcessResult, {process: Process, where: ProcessExecutionEnvironment})


def _deferred(decorator: Callable[..., Any]) -> Callable[..., Any]:
    """Leaves a stub that makes a `Get`. The rule is made later, so that rules may recurse."""

    def with_options(**options: Any) -> Callable[[Any], Any]:
        def decorate(function: Any) -> Any:
            hints = get_type_hints(function)
            result_type = hints.pop("return")
            request_type = next(iter(hints.values()))
            name = f"{function.__module__}:{function.__name__}"
            other = _rule_by_types.setdefault((request_type, result_type), name)
            if other != name:
                raise LayoutError(f"{name} and {other} have the same request and result types.")
            stub = bridge(result_type, request_type, name)
            stub.make = lambda: decorator(**options)(function)
            return stub

        return decorate

    return with_options


rule = _deferred(pants_rules.rule)
goal_rule = _deferred(pants_rules.goal_rule)


def polymorphic(**_options: Any) -> Callable[[Any], Any]:
    """Declares a call on a union. The engine finds the rule that takes the member."""

    def decorate(function: Any) -> Any:
        union, *_, result_type = get_type_hints(function).values()
        return bridge(result_type, union, f"{function.__module__}:{function.__name__}")

    return decorate


def collect(namespace: Mapping[str, Any]) -> list[Any]:
    check_layout(namespace["__file__"])
    module = f"{namespace['__name__']}:"
    made = {}
    for name, stub in list(namespace.items()):
        if callable(stub) and hasattr(stub, "make") and stub.name.startswith(module):
            if not hasattr(stub, "made"):
                stub.made = stub.make()
            made[name] = stub.made
    return list(pants_rules.collect_rules(made))
