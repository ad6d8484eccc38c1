"""Which Mochi values suit which Java types, in both directions."""

from __future__ import annotations

from transpiler.check.java.types import JavaTypes, class_view, natural
from transpiler.check.model import lattice
from transpiler.check.model.lattice import UNKNOWN
from transpiler.ir import foreign
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, BIGINT, BOOL, FLOAT, INT, STRING, UNIT, ForeignType, Type
from transpiler.java_api.members import MemberView

# The cost of passing a value. Of several overloads, the cheapest is called.
EXACT = 0
CONTAINER = 15
SUPERTYPE = 20
OBJECT = 40
# These come after `Object`, since they reshape the value or may fail.
RESHAPED = 42
VARIADIC = 45
CHECKED = 50
# A function has a result that Java does not want, or lacks one that Java would take.
_DROPPED = 5


def _in_order(*targets: str | Type) -> dict[Type, float]:
    types = (ty.foreign_of(target) if isinstance(target, str) else target for target in targets)
    return {type_: cost for cost, type_ in enumerate(types)}


_CHAR = ty.foreign_of("char")
_CHARACTERS = (_CHAR, ty.foreign_of("java.lang.Character"), foreign.array_of(_CHAR))
_SCALAR_COSTS: dict[Type, dict[Type, float]] = {
    INT: _in_order(
        *("long", "int", INT, "java.lang.Integer", "double", FLOAT, "float", "java.lang.Float"),
        *("short", "java.lang.Short", "byte", "java.lang.Byte", BIGINT, "java.math.BigInteger"),
    ),
    FLOAT: _in_order("double", FLOAT, "float", "java.lang.Float"),
    BOOL: _in_order("boolean", BOOL),
    STRING: {target: RESHAPED + cost for cost, target in enumerate(_CHARACTERS)},
}
_BITS = {"int": 32, "short": 16, "byte": 8}


def cost(java: JavaTypes, actual: Type, formal: Type, nested: bool = False) -> float | None:
    """`None` if it cannot be passed. A `nested` value is converted by the runtime alone."""
    if actual is lattice.NONE:
        return None if foreign.is_primitive(formal) else EXACT
    actual, formal = lattice.present(actual), lattice.present(formal)
    if formal in _SCALAR_COSTS.get(actual, ()):
        return _SCALAR_COSTS[actual][formal]
    if actual is formal or actual is UNKNOWN:
        return EXACT
    if formal is ANY or formal is UNKNOWN:
        return CHECKED if isinstance(actual, ty.FunctionType) else OBJECT
    if actual is ANY:
        return CHECKED
    if isinstance(actual, ForeignType):
        return _of_object(java, actual, formal, nested)
    if not isinstance(formal, ForeignType):
        if nested:
            alike = lattice.same_shape(actual, formal) and _kind(formal)
            return _of_parts(java, actual.parts, formal.parts, CONTAINER) if alike else None
        return SUPERTYPE if lattice.convertible(actual, formal) else None
    if isinstance(actual, ty.FunctionType):
        return None if nested else _of_function(java, actual, formal)
    if isinstance(actual, lattice.CONTAINERS):
        return _of_container(java, actual, formal)
    if class_view(actual) is formal:
        return EXACT
    return SUPERTYPE if java.is_subtype(actual, formal) else None


def constant_fits(value: object, formal: Type) -> bool:
    name = foreign.name_of(formal)
    primitive = foreign.BOXES.get(name, name)
    if isinstance(value, int) and primitive in _BITS:
        return (~value if value < 0 else value).bit_length() < _BITS[primitive]
    return primitive != "char" or not isinstance(value, str) or len(value.encode("utf-16-le")) == 2


def _of_object(java: JavaTypes, actual: ForeignType, formal: Type, nested: bool) -> float | None:
    if isinstance(formal, ForeignType) and java.is_subtype(actual, formal):
        return EXACT if actual.name == formal.name else SUPERTYPE
    if foreign.BOXES.get(actual.name) == foreign.name_of(formal) or class_view(formal) is actual:
        return EXACT + 1
    if nested:
        return None
    if not isinstance(formal, ForeignType):
        return RESHAPED if receivable(java, actual, formal) else None
    copied = None if natural(actual) is actual else cost(java, natural(actual), formal)
    return None if copied is None else copied + RESHAPED


def _kind(type_: Type) -> str:
    return {ty.ListType: "list", ty.SetType: "set", ty.MapType: "map"}.get(type(type_), "")


def _of_container(java: JavaTypes, actual: Type, formal: ForeignType) -> float | None:
    wanted = foreign.CONTAINERS.get(formal.name)
    if isinstance(actual, ty.RecordType):
        actual = lattice.as_map(actual)
    if isinstance(actual, ty.MapType):
        return _of_parts(java, actual.parts, formal.parts, CONTAINER) if wanted == "map" else None
    if wanted in ("collection", _kind(actual)):
        return _of_parts(java, actual.parts, formal.parts, CONTAINER)
    if wanted in ("list", "set") or foreign.is_array(formal):
        return _of_parts(java, actual.parts, formal.parts, RESHAPED)
    return None


def _of_parts(
    java: JavaTypes, actuals: tuple[Type, ...], formals: tuple[Type, ...], base: float
) -> float | None:
    """The parts only break ties."""
    for actual, formal in zip(actuals, formals, strict=True):
        part = cost(java, actual, formal, nested=True)
        if part is None:
            return None
        base += part / 100
    return base


def function_of(java: JavaTypes, interface: Type) -> tuple[MemberView, list[Type], Type] | None:
    """The method of a functional interface, with the Java types of its parameters and result."""
    view = class_view(interface) if isinstance(interface, ForeignType) else None
    method = java.members.function(java.class_of(view)) if view else None
    if view is None or method is None:
        return None
    values = java.values_of(view)
    params = [java.resolve(param, values) for param in method.params]
    return method, params, java.resolve(method.result, values)


def _of_function(java: JavaTypes, actual: ty.FunctionType, formal: Type) -> float | None:
    found = function_of(java, formal)
    if found is None:
        return None
    _, params, result = found
    if len(params) != len(actual.params):
        return None
    for given, taken in zip(params, actual.params, strict=True):
        if taken is not UNKNOWN and not receivable(java, given, taken):
            return None
    # Of `IntConsumer` and `Consumer<Integer>`, the first boxes nothing.
    base = CONTAINER - sum(map(foreign.is_primitive, params)) / 1000
    if result is UNIT:
        return base if actual.result is UNIT else base + _DROPPED
    if actual.result is UNIT:
        return base + _DROPPED if natural(result) in (ANY, UNKNOWN) else None
    returned = cost(java, actual.result, result)
    return None if returned is None else base + returned / 100


def receivable(java: JavaTypes, source: Type, target: Type) -> bool:
    """Whether a Java value can become a value of a Mochi type."""
    source, target = lattice.present(source), lattice.present(target)
    if source in (ANY, UNKNOWN, target) or target in (ANY, UNKNOWN):
        return True
    if isinstance(target, ForeignType):
        return java.is_subtype(source, target)
    if not isinstance(source, ForeignType):
        return lattice.convertible(source, target)
    if isinstance(target, ty.ListType | ty.SetType):
        element = java.element_of(source)
        return element is not None and receivable(java, element, target.element)
    if isinstance(target, ty.MapType):
        parts = java.arguments_as(source, "java/util/Map")
        return parts is not None and all(map(receivable, [java] * 2, parts, target.parts))
    if class_view(target) is source:
        return True
    return natural(source) is not source and lattice.convertible(natural(source), target)
