"""Literals. Where the context does not fix a literal's type, the literal says it."""

from __future__ import annotations

from math import copysign, isinf, isnan

from transpiler.ir import nodes as ir
from transpiler.ir import types
from transpiler.rust.emit import tree as rust
from transpiler.rust.emit.modules import Module
from transpiler.rust.emit.printer import quote

_INT_RANGE = range(-(2**63), 2**63)
# What the runtime's `text!` takes. Past the first, evaluating it would trouble rustc.
_LONGEST_ASCII_TEXT = 10_000
_LONGEST_OTHER_TEXT = 7
_EMPTY_VALUES: dict[object, str] = {
    types.INT: "0",
    types.FLOAT: "0.0",
    types.BOOL: "false",
    types.STRING: "Str::new()",
    types.ANY: "Any::None",
    types.ListType: "List::new()",
    types.SetType: "Set::new()",
    types.OptionalType: "None",
}


def empty_value(of: types.Type) -> str | None:
    """A constant expression that can stand in a variable until it is assigned."""
    return _EMPTY_VALUES.get(of) or _EMPTY_VALUES.get(type(of))


def lower_constant(node: ir.Constant, module: Module, inferred: bool) -> rust.Expr:
    value = node.value
    if value is None:
        if isinstance(node.type, types.OptionalType):
            return rust.Atom("None" if inferred else f"None::<{module.spell(node.type.inner)}>")
        return rust.Atom("Any::None")
    if isinstance(value, str):
        return rust.Call("text!" if is_static_text(value) else "Str::from", rust.Atom(quote(value)))
    if node.type is types.BIGINT:
        assert isinstance(value, int)
        if value in _INT_RANGE:
            return rust.Call("rt::BigInt::from", _int(value, inferred=False))
        return rust.Call("rt::BigInt::from_hex", rust.Atom(f'"{value:x}"'))
    return bare_constant(node, inferred)


def bare_constant(node: ir.Constant, inferred: bool) -> rust.Expr:
    """A number, a bool or a `&str`."""
    value = node.value
    assert value is not None
    if isinstance(value, str):
        return rust.Atom(quote(value))
    if node.type is types.BOOL:
        return rust.Atom("true" if value else "false")
    return _float(value, inferred) if node.type is types.FLOAT else _int(int(value), inferred)


def is_static_text(text: str) -> bool:
    if text.isascii():
        return len(text) <= _LONGEST_ASCII_TEXT
    return len(text.encode(errors="surrogatepass")) <= _LONGEST_OTHER_TEXT


def _int(value: int, inferred: bool) -> rust.Expr:
    if value == _INT_RANGE.start:
        return rust.Atom("i64::MIN")
    return _signed(value < 0, f"{abs(value)}{'' if inferred else '_i64'}")


def _float(value: float, inferred: bool) -> rust.Expr:
    if isnan(value):
        return rust.Atom("f64::NAN")
    digits = f"{float(abs(value))!r}{'' if inferred else '_f64'}"
    return _signed(copysign(1, value) < 0, "f64::INFINITY" if isinf(value) else digits)


def _signed(is_negative: bool, digits: str) -> rust.Expr:
    return rust.Unary("-", rust.Atom(digits)) if is_negative else rust.Atom(digits)
