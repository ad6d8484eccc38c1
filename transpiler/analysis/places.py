"""Sets of effects on places, as the bits of an int.

Places fall into classes: each global, each captured variable, each field of a record type, and
the elements of each list or map type. A class has a bit for reading it and, next above, one for
writing it. The length of each list or set type is a class too. Locals that are not captured have
none, since only their own function sees them.
"""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir.ownership import VIEWS, is_local
from transpiler.ir.types import ANY, ListType, MapType, RecordType, SetType, Type, reachable

BAD_INDEX = 1
OTHER_PANIC = 2
PANICS = BAD_INDEX | OTHER_PANIC
OUTSIDE = 4
# It starts a task, or waits for one.
TASKS = 8
# Whatever has been put in an `any`, and whatever other libraries can reach.
WRITES_BOXED = 1 << 5
WRITES_PUBLIC = 1 << 7

_FIRST_CLASS_BIT = 9
# Further classes share bits, which loses a little precision and keeps every set small.
_MAX_CLASSES = 1021
WRITES = int("10" * (_MAX_CLASSES + 2), 2) << 4
# The first classes are lengths. Whatever may change one says so, even through an `any`.
_LENGTH_CLASSES = 32
RESIZES = int("10" * _LENGTH_CLASSES, 2) << _FIRST_CLASS_BIT - 1
# What a handler, or the user, could tell from a bad index that came first.
VISIBLE = WRITES | OUTSIDE | OTHER_PANIC


def reading(writes: int) -> int:
    """The effect of reading the classes that `writes` writes."""
    return writes >> 1


class Places:
    __slots__ = ("_bits", "_inside", "_lengths", "boxed", "public")

    def __init__(self) -> None:
        self._bits: dict[object, int] = {}
        self._inside: dict[Type, int] = {}
        self._lengths: dict[Type, int] = {}
        self.boxed: set[Type] = set()
        self.public: set[Type] = set()

    def write(self, place: object) -> int:
        """Of a variable, a field, or the elements of a container type."""
        bit = self._bits.get(place)
        if bit is None:
            number = _LENGTH_CLASSES + len(self._bits) % (_MAX_CLASSES - _LENGTH_CLASSES)
            bit = self._bits[place] = 1 << _FIRST_CLASS_BIT + number * 2
        return bit

    def resize(self, container: Type) -> int:
        """Of a list or set type. A map's length goes with its elements."""
        number = self._lengths.setdefault(container, len(self._lengths) % _LENGTH_CLASSES)
        return 1 << _FIRST_CLASS_BIT + number * 2

    def write_variable(self, variable: ir.Variable) -> int:
        if is_local(variable):
            return 0
        if variable.exported:
            return self.write(variable) | WRITES_PUBLIC
        return self.write(variable) if variable.reassigned else 0

    def read_inside(self, root: Type) -> int:
        """Of looking at all that a value of the type holds."""
        if root not in self._inside:
            writes = 0
            for part in reachable([root]):
                if isinstance(part, RecordType):
                    for field in part.fields:
                        writes |= self.write(field)
                elif isinstance(part, (ListType, MapType)):
                    writes |= self.write(part)
                elif isinstance(part, SetType):
                    writes |= self.resize(part)
                elif part is ANY:
                    writes |= WRITES_BOXED
            self._inside[root] = reading(writes)
        return self._inside[root]

    def slot(self, place: ir.Expr) -> int:
        """The writes that could put another value in the place itself."""
        if type(place) is ir.Read:
            return self.write_variable(place.variable)
        container = place.operands[0].type
        if type(place) is ir.GetField:
            return self.write(place.field) | self._unseen_writes(container)
        return self.elements(container) if isinstance(container, (ListType, MapType)) else 0

    def elements(self, container: Type) -> int:
        return self.write(container) | self._unseen_writes(container)

    def path(self, value: ir.Expr) -> int:
        """The writes that could take a borrowed value from its owner."""
        writes = 0
        while type(value) is ir.GetField or (type(value) is ir.Intrinsic and value.op in VIEWS):
            writes |= self.slot(value)
            value = value.operands[0]
        return writes | self.write_variable(value.variable) if type(value) is ir.Read else writes

    def _unseen_writes(self, container: Type) -> int:
        return (container in self.boxed) * WRITES_BOXED | (container in self.public) * WRITES_PUBLIC
