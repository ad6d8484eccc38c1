"""How each record and variant is laid out: by value where no one can tell, and else shared."""

from __future__ import annotations

from transpiler.analysis.change import is_agent
from transpiler.analysis.cycles import components
from transpiler.ir import types
from transpiler.ir.types import Field, NamedType, OptionalType, RecordType, Type, UnionType
from transpiler.rust.emit.names import KEYWORDS, Namespace
from transpiler.rust.emit.survey import Survey

# The words of the runtime's `record!` macro.
PLAIN, SHARED, RECURSIVE = "plain", "shared", "recursive"

# Copying a value costs its words, and much more for each reference that must be counted.
_MOST_WORDS = 8
_MOST_WORDS_WITH_COUNTS = 4
_MOST_WORDS_IN_VARIANT = 3
_UNCOUNTED = frozenset((*types.PRIMITIVES, types.TIME, types.DURATION))


class Struct:
    """A record, or the fields of a variant."""

    __slots__ = ("cycle", "field_names", "fields", "form", "label", "name", "slots")

    def __init__(
        self, label: str, fields: list[Field], slots: set[str], form: str, cycle: set[str]
    ) -> None:
        self.label = label
        self.fields = fields
        # The fields that are assigned.
        self.slots = slots
        self.form = form
        # The keys of the types that both contain it and are contained in it.
        self.cycle = cycle
        names = Namespace(KEYWORDS)
        self.field_names = {field.name: names.claim(field.name) for field in fields}
        self.name = ""


class Enum:
    """`payloads` has a struct for each variant that has fields."""

    __slots__ = ("name", "payloads", "variant_names")

    def __init__(self, union: UnionType, payloads: dict[str, Struct]) -> None:
        self.payloads = payloads
        names = Namespace(KEYWORDS)
        self.variant_names = {variant.name: names.claim(variant.name) for variant in union.variants}
        self.name = ""


class Layouts:
    """By the key of the type. Their names are left for the modules that declare them."""

    __slots__ = ("_sizes", "enums", "structs")

    def __init__(self, survey: Survey) -> None:
        self.structs: dict[str, Struct] = {}
        self.enums: dict[str, Enum] = {}
        # The words of a value, and whether a copy counts references.
        self._sizes: dict[str, tuple[int, bool]] = {}
        edges = {
            key: [inner.key for inner in types.contents(type_)]
            for key, type_ in survey.types.items()
        }
        for component in components(edges):
            cycle = set(component)
            for key in component:
                type_ = survey.types[key]
                if isinstance(type_, RecordType):
                    self._lay_out_record(type_, cycle, survey)
                elif isinstance(type_, UnionType):
                    self._lay_out_union(type_, cycle)

    def _lay_out_record(self, record: RecordType, cycle: set[str], survey: Survey) -> None:
        slots = {f.name for f in record.fields if (record.key, f.name) in survey.assigned_fields}
        form = RECURSIVE if _leads_into(record.fields, cycle) else SHARED
        self._sizes[record.key] = 1, True
        if form == SHARED and not slots and not is_agent(record):
            words, counted = self._size_of_all(record.fields)
            if words <= (_MOST_WORDS_WITH_COUNTS if counted else _MOST_WORDS):
                form = PLAIN
                self._sizes[record.key] = words, counted
        self.structs[record.key] = Struct(record.run_time_name, record.fields, slots, form, cycle)

    def _lay_out_union(self, union: UnionType, cycle: set[str]) -> None:
        # The nodes of a tree hold several values of the union, so there its size matters most.
        is_tree = any(_leads_into(variant.fields, cycle) for variant in union.variants)
        most = 1 if is_tree else _MOST_WORDS_IN_VARIANT
        payloads = {}
        sizes = [(0, False)]
        for variant in union.variants:
            if variant.fields:
                form = RECURSIVE if _leads_into(variant.fields, cycle) else SHARED
                if form == SHARED and self._size_of_all(variant.fields)[0] <= most:
                    form = PLAIN
                payloads[variant.name] = Struct(variant.name, variant.fields, set(), form, cycle)
                sizes.append(self._size_of_all(variant.fields) if form == PLAIN else (1, True))
        self._sizes[union.key] = 1 + max(sizes)[0], any(counted for _, counted in sizes)
        self.enums[union.key] = Enum(union, payloads)

    def _size_of_all(self, fields: list[Field]) -> tuple[int, bool]:
        sizes = [self._size(field.type) for field in fields]
        return sum(words for words, _ in sizes), any(counted for _, counted in sizes)

    def _size(self, type: Type) -> tuple[int, bool]:
        if isinstance(type, NamedType):
            return self._sizes[type.key]
        if isinstance(type, OptionalType):
            words, counted = self._size(type.inner)
            return (words if counted else words + 1), counted
        if type in _UNCOUNTED:
            return 1, False
        return (3 if type is types.ANY else 2), True


def _leads_into(fields: list[Field], cycle: set[str]) -> bool:
    return any(field.type.key in cycle for field in fields)
