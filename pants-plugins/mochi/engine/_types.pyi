"""What both dialects offer, as the type checker sees it."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any, Concatenate, Protocol, TypeVar, overload

from pants.engine.internals.native_engine import ProcessExecutionEnvironment
from pants.engine.process import (
    FallibleProcessResult,
    InteractiveProcess,
    InteractiveProcessResult,
    Process,
)

_Request = TypeVar("_Request")
_A = TypeVar("_A")
_B = TypeVar("_B")
_C = TypeVar("_C")
_D = TypeVar("_D")

THIS_MACHINE: ProcessExecutionEnvironment

class _Decorator(Protocol):
    def __call__(
        self, function: Callable[Concatenate[_Request, ...], Awaitable[_A]], /
    ) -> Callable[[_Request], Awaitable[_A]]: ...

def rule(**options: Any) -> _Decorator: ...
def polymorphic(**options: Any) -> _Decorator: ...
def goal_rule(**options: Any) -> _Decorator: ...
async def run_interactively(process: InteractiveProcess, /) -> InteractiveProcessResult: ...
async def try_run_in(
    process: Process, where: ProcessExecutionEnvironment, /
) -> FallibleProcessResult: ...
def collect(namespace: Mapping[str, Any]) -> list[Any]: ...
def bridge(
    result_type: type[_A], request_type: type[_Request], name: str
) -> Callable[[_Request], Awaitable[_A]]: ...
@overload
async def concurrently(calls: Iterable[Awaitable[_A]], /) -> tuple[_A, ...]: ...
@overload
async def concurrently(a: Awaitable[_A], b: Awaitable[_B], /) -> tuple[_A, _B]: ...
@overload
async def concurrently(
    a: Awaitable[_A], b: Awaitable[_B], c: Awaitable[_C], /
) -> tuple[_A, _B, _C]: ...
@overload
async def concurrently(
    a: Awaitable[_A], b: Awaitable[_B], c: Awaitable[_C], d: Awaitable[_D], /
) -> tuple[_A, _B, _C, _D]: ...
