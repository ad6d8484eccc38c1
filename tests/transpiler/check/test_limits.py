import pytest

from tests.transpiler.check.checking import messages
from transpiler.check.typing.resolution import MAX_MEMBERS


def members(count):
    return ", ".join(f"m{number}: int" for number in range(count))


@pytest.mark.parametrize("shape", ["fun f({}) {{}}", "type R {{ {} }}", "type U = V({}) | W"])
def test_parameters_and_fields_are_limited(shape):
    assert not messages(shape.format(members(MAX_MEMBERS)))
    [message] = messages(shape.format(members(MAX_MEMBERS + 1)))
    assert f"over {MAX_MEMBERS}" in message


def test_a_literal_with_more_bare_keys_is_a_map():
    entries = members(MAX_MEMBERS + 1).replace("int", "1")
    assert not messages(f"let wide = {{{entries}}}\nprint(wide.m7 + 1)")


def test_a_generic_type_cannot_grow_for_ever():
    errors = messages("type Nest<T> { inner: Nest<list<T>>? }")
    assert "`Nest` needs ever larger instances of itself" in errors


def test_an_alias_cannot_double_for_ever():
    aliases = [f"type T{n + 1} = map<T{n}, T{n}>" for n in range(40)]
    assert "characters long in full" in messages("\n".join(["type T0 = int", *aliases]))[0]


def test_a_nested_function_that_captures_cannot_be_used_before_its_declaration():
    program = "fun f(k: int) {\nfun a(): int { return b() + k }\nfun b(): int { return k }\n}"
    assert messages(program) == ["there is no function named `b`"]


def test_a_nested_generic_function_cannot_capture():
    program = "fun f(k: int) { fun show<T>(item: T) { print(item, k) } }"
    assert messages(program) == ["a generic function cannot use the variables around it"]


def test_an_intent_cannot_be_generic():
    assert messages("agent A { intent put<T>(item: T) {} }") == ["an intent cannot be generic"]


def test_a_fact_cannot_hold_a_run_time_value():
    assert messages("let who = input()\nfact user(who)") == [
        "nothing gives the variable `who` a value"
    ]


@pytest.mark.parametrize(
    ("program", "target", "said"),
    [
        ('import python "math"', "jvm", "`import python` is not available on the JVM"),
        ('import "java/java/util/UUID" as U', "rust", "is not available on the Rust back end"),
        ("extern fun twice(n: int): int", "jvm", "is not available on the JVM back end"),
        ("try { print(1) } catch { print(2) }", "wasi", "`try` is not available"),
    ],
)
def test_a_construct_that_a_back_end_lacks_names_both(program, target, said):
    [message] = messages(program, target=target)
    assert said in message
