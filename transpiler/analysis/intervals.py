"""The least and the greatest value of an operation on ints, and of all that a place ever holds."""

from __future__ import annotations

from transpiler.analysis.ranges import ANY_INT, LENGTHS, MAX_INT, Range, arithmetic, union
from transpiler.ir.program import Function

_FIXED = {
    **dict.fromkeys(("bits.count_ones", "bits.leading_zeros", "bits.trailing_zeros"), (0, 64)),
    **dict.fromkeys(("any.kind", "type.size", "type.kind"), (0, MAX_INT)),
    "string.code_at": (0, 0x10FFFF),
    "string.unit_at": (-1, 0x10FFFF),
}
# The least result of each operation whose greatest is a length.
_MEASURED = {
    **dict.fromkeys(("list.find", "string.find", "any.position"), -1),
    **dict.fromkeys((*LENGTHS, "any.size"), 0),
}
LONGEST_STEP = 8
# No run takes a counter further: at two billion steps a second, that needs four years.
_FARTHEST_COUNT = LONGEST_STEP * 2**58
# A bound that keeps growing jumps to the next of these.
_STOPS = (0, 1, 2**31 + 256, 2**32 + 256, 2**61 + 2**33, 3 * 2**61 + 2**34)
_PATIENCE = 3


def of_operation(op: str, operands: list[Range], longest: int) -> Range | None:
    """None if it may wrap."""
    if op in _MEASURED:
        return _MEASURED[op], longest
    least, greatest = _FIXED.get(op) or _exactly(op.removeprefix("checked."), operands)
    return (least, greatest) if least >= ANY_INT[0] and greatest <= ANY_INT[1] else None


def _exactly(op: str, operands: list[Range]) -> Range:
    if op in ("add", "subtract", "multiply", "divide"):
        return arithmetic(op, *operands)
    if not operands:
        return ANY_INT
    (least, greatest), (low, high) = operands[0], operands[-1]
    if op == "negate":
        return -greatest, -least
    if op == "abs":
        return 0, max(greatest, -least)
    if op == "successor":
        return least, min(greatest + 1, ANY_INT[1])
    if op == "remainder":
        most = max(high, -low, 1) - 1
        return max(min(least, 0), -most), min(max(greatest, 0), most)
    if op == "bits.and" and max(least, low) >= 0:
        return 0, min(top for bottom, top in operands if bottom >= 0)
    if op in ("bits.or", "bits.xor") and min(least, low) >= 0:
        return 0, 2 ** max(greatest, high).bit_length() - 1
    if op == "bits.shift_right" and least >= 0:
        return 0, greatest
    return ANY_INT


class Holders:
    """The range of each variable, field, result or list's elements, over a whole library.

    Each starts empty and only grows. Whatever has read one is then `pending` again.
    """

    __slots__ = ("_growths", "_ranges", "_readers", "pending", "reader")

    def __init__(self, functions: list[Function]) -> None:
        self.pending = dict.fromkeys(functions)
        self.reader: Function | None = None
        self._ranges: dict[object, Range] = {}
        self._growths: dict[object, int] = {}
        self._readers: dict[object, dict[Function, None]] = {}

    def read(self, holder: object) -> Range:
        """`None` stands for any that code out of sight can fill."""
        if holder is None:
            return ANY_INT
        if self.reader:
            self._readers.setdefault(holder, {})[self.reader] = None
        return self._ranges.get(holder, (0, 0))

    def put(self, holder: object, value: Range, is_step: bool = False) -> None:
        """A step gives a holder one of its own values, changed a little."""
        if holder is None:
            return
        if is_step:
            least, greatest = self.read((holder, "starts"))
            least, greatest = least - _FARTHEST_COUNT, greatest + _FARTHEST_COUNT
            if least >= ANY_INT[0] and greatest <= ANY_INT[1]:
                value = max(value[0], least), min(value[1], greatest)
        else:
            self._grow((holder, "starts"), value, False)
        self._grow(holder, value, is_step)

    def _grow(self, holder: object, value: Range, at_once: bool) -> None:
        old = self._ranges.get(holder)
        least, greatest = union([old or value, value])
        if (least, greatest) == old:
            return
        readers = self._readers.pop(holder, {})
        growths = self._growths[holder] = self._growths.get(holder, 0) + bool(readers)
        if old and (at_once or growths > _PATIENCE):
            least = least if least == old[0] else -_next_stop(-least, -ANY_INT[0])
            greatest = greatest if greatest == old[1] else _next_stop(greatest, ANY_INT[1])
        self._ranges[holder] = least, greatest
        self.pending |= readers


def _next_stop(bound: int, last: int) -> int:
    return next((stop for stop in _STOPS if stop >= bound), last)
