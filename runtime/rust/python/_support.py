"""What every Mochi extension has: its exceptions and handles, and Python's side of each copy."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Mapping, Sequence, Set
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any, NoReturn, SupportsIndex

from . import _native  # noqa: TID252

# The native half finds the last three here.
__all__ = ["Exit", "Handle", "Panic", "StackOverflow", "Mapping", "Sequence", "Set"]  # noqa: RUF022

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


class Panic(Exception):
    """A panic that no Mochi code caught. `line` is 0 where no one line is to blame."""

    message: str
    code: int
    file: str
    line: int


class StackOverflow(Panic, RecursionError):
    """Mochi code recursed too deeply."""


class Exit(Panic):
    """Mochi code called `exit(status)`, which ends only the call."""

    status: int


def failure(text: str, message: str, code: int, file: str, line: int, is_panic: bool) -> Panic:
    error = Panic(text)
    if not is_panic and message.startswith("stack overflow"):
        error = StackOverflow(text)
    elif not is_panic and (called := re.match(r"exit\((-?\d+)\)", message)):
        error = Exit(text)
        error.status = int(called[1])
    error.message, error.code, error.file, error.line = message, code, file, line
    return error


class Record:
    """The base of records and variants, which may be keys as they may in Mochi."""

    __slots__ = ()

    def __hash__(self) -> int:
        fields = (getattr(self, name) for name in getattr(self, "__match_args__", ()))
        return hash(tuple(each for each in fields if isinstance(each, _HASHED)))


_HASHED = (int, float, str, Decimal, Fraction, date, timedelta, Record)


class Handle:
    """A value that stays in Mochi, such as an agent or a channel. Pass it back to use it."""

    __slots__ = ("_capsule", "_identity")
    _capsule: object
    _identity: int

    def __init__(self) -> None:
        raise TypeError(f"only Mochi code can make a {type(self).__name__}")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Handle) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} lives in Mochi, and cannot be copied or pickled")


class Function(Handle):
    """A function value of Mochi's."""

    __slots__ = ()

    def __call__(self, *arguments: object) -> Any:
        return _native.invoke(self, arguments)


def handle(kind: type[Handle], capsule: object, identity: int) -> Handle:
    made = object.__new__(kind)
    made._capsule, made._identity = capsule, identity
    return made


def variables(module: str, readers: Mapping[str, Callable[[], object]]) -> Callable[[str], object]:
    """A module's `__getattr__`, which gives the present value of a top-level variable."""

    def read(name: str) -> object:
        if name not in readers:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return readers[name]()

    return read


def mochi_type(value: object) -> str:
    """For a value that is given as an `any`."""
    names = {
        Fraction: "bigrat",
        datetime: "time",
        timedelta: "duration",
        Decimal: "decimal.Decimal",
        date: "date.Date",
    }
    return next((name for kind, name in names.items() if isinstance(value, kind)), "")


# Each `from_` gives None for a value of another kind. Big numbers cross in hexadecimal, since
# Python limits the decimal digits that it converts.
def from_int(value: object) -> str | None:
    return f"{operator.index(value):x}" if isinstance(value, SupportsIndex) else None


def to_int(digits: str) -> int:
    return int(digits, 16)


def from_fraction(value: object) -> tuple[str, str] | None:
    if isinstance(value, Fraction | int):
        return f"{value.numerator:x}", f"{value.denominator:x}"
    return None


def to_fraction(numerator: str, denominator: str) -> Fraction:
    return Fraction(to_int(numerator), to_int(denominator))


def from_decimal(value: object) -> str | None:
    if isinstance(value, Decimal) and not value.is_finite():
        raise ValueError(f"a Mochi Decimal cannot be {value}")
    return str(Decimal(value)) if isinstance(value, Decimal | int) else None


def from_date(value: object) -> str | None:
    if isinstance(value, date) and not isinstance(value, datetime):
        return date.isoformat(value)
    return None


def from_datetime(value: object) -> int | None:
    if isinstance(value, datetime) and value.utcoffset() is None:
        raise TypeError("expected a datetime with a time zone, got a naive one")
    return from_timedelta(value - _EPOCH) if isinstance(value, datetime) else None


def to_datetime(nanoseconds: int) -> datetime:
    return _EPOCH + to_timedelta(nanoseconds)


def from_timedelta(value: object) -> int | None:
    return value // _MICROSECOND * 1000 if isinstance(value, timedelta) else None


def to_timedelta(nanoseconds: int) -> timedelta:
    return timedelta(microseconds=nanoseconds // 1000)
