"""Mochi's types, as one module of the package writes them for a type checker."""

from __future__ import annotations

from transpiler.ir import types
from transpiler.ir.surface import TypeVariable
from transpiler.ir.types import NamedType, Type
from transpiler.rust.python.names import identifier
from transpiler.rust.python.offer import Class, Offer, Submodule, declaration_of, fields_of

# What Mochi gives, what it takes, and what can be a key.
GIVEN, TAKEN, KEY = range(3)

_SCALARS = {
    "int": "int",
    "float": "float",
    "bool": "bool",
    "string": "str",
    "bigint": "int",
    "bigrat": "fractions.Fraction",
    "time": "datetime.datetime",
    "duration": "datetime.timedelta",
    "any": "typing.Any",
    types.DECIMAL_KEY: "decimal.Decimal",
    types.DATE_KEY: "datetime.date",
}
_CONTAINERS: dict[type[Type], tuple[str, str, str]] = {
    types.ListType: ("list", "collections.abc.Sequence", "tuple"),
    types.SetType: ("set", "collections.abc.Set", "frozenset"),
    types.MapType: ("dict", "collections.abc.Mapping", ""),
}


def variables_in(roots: list[Type]) -> list[str]:
    found = (
        [each.key] if type(each) is TypeVariable else variables_in([*each.parts]) for each in roots
    )
    return list(dict.fromkeys(name for names in found for name in names))


class Annotations:
    """Remembers what they need imported or declared, all under names with an underscore."""

    def __init__(self, offer: Offer, module: Submodule) -> None:
        self._offer = offer
        self._module = module
        self._imports: set[str] = set()
        self._siblings: set[str] = set()
        self._declarations: dict[str, str] = {}
        self._shapes: dict[str, str] = {}
        self._hidden = module.names.taken | {
            name
            for each in module.classes
            for names in (*each.fields, [method.name for method in each.methods])
            for name in names
        }

    def heading(self) -> list[str]:
        imports = [f"import {name} as _{name.rpartition('.')[2]}" for name in sorted(self._imports)]
        siblings = [f"from . import {name} as _mochi_{name}" for name in sorted(self._siblings)]
        return [*imports, *siblings, *self._declarations.values()]

    def standard(self, path: str) -> str:
        """A name of Python's own, such as `list` or `decimal.Decimal`."""
        home, _, name = path.rpartition(".")
        if not home and name not in self._hidden:
            return name
        self._imports.add(home or "builtins")
        return f"_{home.rpartition('.')[2] or 'builtins'}.{name}"

    def variable(self, name: str) -> str:
        alias = f"_{identifier(name)}_"
        self._declarations[alias] = f'{alias} = {self.standard("typing.TypeVar")}("{alias}")'
        return alias

    def spell(self, type_: Type, use: int = GIVEN) -> str:
        if type_ is types.UNIT:
            return "None"
        if type(type_) is TypeVariable:
            return self.variable(type_.key)
        if type_.key in _SCALARS:
            return self.standard(_SCALARS[type_.key])
        if isinstance(type_, types.OptionalType):
            return f"{self.spell(type_.inner, use)} | None"
        if isinstance(type_, types.FunctionType):
            parameters = (self.spell(p, GIVEN if use == TAKEN else TAKEN) for p in type_.params)
            is_ignored = use == TAKEN and type_.result is types.UNIT
            result = self.standard("object") if is_ignored else self.spell(type_.result, use)
            return (
                f"{self.standard('collections.abc.Callable')}[[{', '.join(parameters)}], {result}]"
            )
        if type(type_) in _CONTAINERS:
            return self._container(type_, use)
        if isinstance(type_, NamedType):
            return self._named(type_) if type_.name else self._anonymous(type_, use)
        return "_support.Handle"

    def _container(self, type_: Type, use: int) -> str:
        if not (name := _CONTAINERS[type(type_)][use]):
            return self.standard("typing.Any")
        first, *rest = type_.parts
        parts = [self.spell(first, use if isinstance(type_, types.ListType) else KEY)]
        parts += ["..."] if name == "tuple" else [self.spell(each, use) for each in rest]
        return f"{self.standard(name)}[{', '.join(parts)}]"

    def _anonymous(self, record: NamedType, use: int) -> str:
        anything = self.standard("typing.Any")
        if use == KEY or variables_in([record]):
            return (
                anything
                if use == KEY
                else f"{self.standard('dict')}[{self.standard('str')}, {anything}]"
            )
        if record.key not in self._shapes:
            name = self._shapes[record.key] = f"_Fields{len(self._shapes) + 1}"
            fields = {each.name: self.spell(each.type) for each in fields_of(record)[0]}
            self._declarations[name] = (
                f'{name} = {self.standard("typing.TypedDict")}("{name}", {fields})'
            )
        return self._shapes[record.key]

    def _named(self, type_: NamedType) -> str:
        found = self._offer.classes[declaration_of(type_)]
        if not type_.parts:
            return self._path(found, found.name)
        # Each variant has only the type variables that it uses.
        given = dict(zip(variables_in([found.offered.written]), type_.parts, strict=True))
        spelled = []
        for name, variables in zip(
            found.variants or [found.name], parameters_of(found), strict=True
        ):
            arguments = ", ".join(self.spell(given[each]) for each in variables)
            spelled.append(self._path(found, name) + (f"[{arguments}]" if arguments else ""))
        return " | ".join(spelled)

    def _path(self, owner: Class, name: str) -> str:
        if owner.module == self._module.name:
            return name
        self._siblings.add(owner.module)
        return f"_mochi_{owner.module}.{name}"


def parameters_of(found: Class) -> list[list[str]]:
    """The type variables of the record's class, or of each variant's."""
    written = found.offered.written
    declared = variables_in([written])
    if not found.variants:
        return [declared]
    used = (variables_in([each.type for each in fields]) for fields in fields_of(written))
    return [sorted(names, key=declared.index) for names in used]
