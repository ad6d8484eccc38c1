"""Finds the type arguments of a generic method or constructor."""

from __future__ import annotations

from collections.abc import Iterable

from transpiler.check.java.types import JavaTypes, Values, class_view
from transpiler.check.model import lattice
from transpiler.check.model.lattice import UNKNOWN, is_open
from transpiler.ir import foreign
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, UNIT, ForeignType, Type
from transpiler.java_api import signatures as sig

# How much a piece of evidence counts. A function's types and the wanted result fill gaps. Values
# are converted, so their types are joined. The type arguments of a Java object cannot change.
_HINT, _VALUE, _FIXED = range(3)


class Inference:
    """`known` has the receiver's type arguments. Those that are open are inferred too."""

    def __init__(self, java: JavaTypes, known: Values, bounds: sig.Bounds) -> None:
        self._java = java
        self._bounds = bounds
        self._found = dict.fromkeys(bounds, UNKNOWN) | dict(known)
        self._weights = {v: _HINT for v, type_ in self._found.items() if is_open(type_)}

    def is_free(self, type_: sig.JavaType) -> bool:
        return type_ in self._weights

    def apply(self, type_: sig.JavaType) -> Type:
        """A variable that nothing has decided is its bound, or stays unknown if it has none."""
        values = dict(self._found)
        for variable in self._weights:
            if values[variable] in (UNKNOWN, ANY):
                bound = self._java.bound(variable, self._bounds)
                values[variable] = values[variable] if bound is ANY else bound
        return self._java.resolve(type_, values)

    def learn_argument(self, pattern: sig.JavaType, actual: Type) -> None:
        self._learn(pattern, lattice.present(actual), _VALUE)

    def learn_result(self, pattern: sig.JavaType, want: Type) -> None:
        want = lattice.present(want)
        view = class_view(want)
        if isinstance(pattern, sig.TypeVariable) and isinstance(want, ForeignType):
            if self.is_free(pattern) and self._java.is_subtype(
                want, self._java.bound(pattern, self._bounds)
            ):
                self._learn(pattern, want, _HINT)
        elif isinstance(pattern, sig.ClassType) and view is not None:
            path = self._java.path
            wanted = path.ancestors(path.get(pattern.name)).get(self._java.class_of(view).name)
            if wanted is None:
                self._learn(pattern, want, _HINT)
            else:
                values = path.arguments_of(pattern)
                parts = [part and sig.substitute(part, values) for part in wanted.arguments]
                self._learn_each(parts, view.parts, _HINT)

    def _learn(self, pattern: sig.JavaType, actual: Type, weight: int) -> None:
        if isinstance(pattern, sig.TypeVariable):
            self._bind(pattern, actual, weight)
            return
        actual = lattice.present(actual)
        if weight == _VALUE and isinstance(actual, ForeignType):
            weight = _FIXED
        if isinstance(pattern, sig.Array):
            if foreign.is_array(actual) or isinstance(actual, ty.ListType | ty.SetType):
                self._learn(pattern.element, actual.parts[0], weight)
        elif isinstance(pattern, sig.ClassType) and pattern.arguments:
            if isinstance(actual, ty.FunctionType):
                self._learn_function(pattern, actual)
            elif isinstance(actual, ty.RecordType):
                self._learn(pattern, lattice.as_map(actual), weight)
            elif foreign.is_array(actual) or isinstance(actual, ty.ListType | ty.SetType):
                if pattern.name.replace("/", ".") in foreign.CONTAINERS:
                    self._learn_each(pattern.arguments, actual.parts, weight)
            else:
                parts = self._java.arguments_as(actual, pattern.name) or ()
                self._learn_each(pattern.arguments, parts, weight)

    def _learn_each(
        self, patterns: Iterable[sig.JavaType | None], actuals: Iterable[Type], weight: int
    ) -> None:
        for pattern, actual in zip(patterns, actuals, strict=False):
            if pattern is not None:
                self._learn(pattern, actual, weight)

    def _learn_function(self, pattern: sig.ClassType, actual: ty.FunctionType) -> None:
        path = self._java.path
        method = self._java.members.function(path.get(pattern.name))
        if method is not None and len(method.params) == len(actual.params):
            values = path.arguments_of(pattern)
            parts = [sig.substitute(part, values) for part in (*method.params, method.result)]
            self._learn_each(parts, map(lattice.present, actual.parts), _HINT)

    def _bind(self, variable: sig.TypeVariable, actual: Type, weight: int) -> None:
        if variable not in self._weights or lattice.present(actual) is UNKNOWN:
            return
        if actual is UNIT:
            actual = ANY
        elif foreign.is_primitive(actual):
            actual = foreign.PRIMITIVES[foreign.name_of(actual)]
        found, known = self._found[variable], self._weights[variable]
        if found is UNKNOWN or weight > known or (weight == _FIXED and found is ANY):
            found = actual
        elif weight == known == _VALUE:
            found = self._java.common(found, actual)
        elif is_open(found):
            found = lattice.join(found, actual) or found
        self._found[variable], self._weights[variable] = found, max(weight, known)
