"""The checker goes on after errors, and says what it learned of each position."""

import gc
import weakref

import pytest

from tests.transpiler.check.checking import checked, messages
from transpiler.check.library import analyse
from transpiler.check.model.advice import STANDARD_MODULES
from transpiler.driver.project.standard_modules import module_files
from transpiler.driver.stack import on_deep_stack
from transpiler.inputs import LibrarySource, Options
from transpiler.ir import types as ty
from transpiler.jvm.target import JVM
from transpiler.source import SourceFile
from transpiler.syntax.parser import parse_leniently

TEXT = """
type Item {
  cents: int
  fun twice(): int { return cents * 2 }
}
type Shape = Dot | Line(length: float)
let broken = (1 +
fun total(items: list<Item>): int {
  var sum = 0
  for item in items {
    sum = sum + item.cents + item.twice()
    print(sum + * 2)
  }
  return sum
}
let wrong: string = total([Item { cents: 1 }])
print(broken, match Line(1.5) { Line(size) => size, Dot => 0.0 })
print(match Line(2.5) { Line(size) => [size], Dot => [] })
fun unfinished(flag: bool) {
  if flag {
    let note = "open"
"""


@pytest.fixture(scope="module")
def analysis():
    source = LibrarySource("main", [SourceFile("main.mochi", TEXT)], {})
    return on_deep_stack(
        lambda: analyse(source, [parse_leniently(source.files[0])], {}, Options(JVM))
    )


def offset(marked):
    """`^` marks the position, in a piece of the text that occurs once."""
    assert TEXT.count(marked.replace("^", "")) == 1
    return TEXT.index(marked.replace("^", "")) + marked.index("^")


def test_each_error_is_reported_once_with_none_that_follows_from_it(analysis):
    lines = sorted(error.source.line(error.start) for error in analysis.errors)
    assert lines == [8, 12, 16, 20]


@pytest.mark.parametrize(
    ("marked", "type_"),
    [
        ("for ^item", "Item"),
        ("var ^sum", "int"),
        ("Line(^size) => [", "float"),
        ("let ^note", "string"),
    ],
)
def test_types_are_kept_by_position(analysis, marked, type_):
    assert str(analysis.findings.variables["main.mochi", offset(marked)].type) == type_


@pytest.mark.parametrize(
    ("use", "declaration", "members"),
    [
        ("in item^s", "(^items:", ()),
        ("return su^m", "var ^sum", ()),
        ("item.cent^s", "type ^Item", ("cents",)),
        ("return cent^s", "type ^Item", ("cents",)),
        ("item.twic^e", "type ^Item", ("twice",)),
        ("list<^Item>", "type ^Item", ()),
        ("= tota^l(", "fun ^total", ()),
        ("Lin^e(2.5)", "type ^Shape", ("Line",)),
        ("if fla^g", "(^flag", ()),
    ],
)
def test_a_name_leads_to_its_declaration(analysis, use, declaration, members):
    found = analysis.findings.uses["main.mochi", offset(use)]
    assert found == (("main.mochi", offset(declaration)), members)


def test_the_modules_that_hints_name_exist():
    assert {f"std/{name}" for name in STANDARD_MODULES} <= module_files().keys()


def test_a_syntax_error_does_not_hide_a_type_error():
    assert messages('let a = = 1\nlet b: int = "text"\nprint(a)') == [
        "expected an expression, found `=`",
        "the value of `b` must be `int`, but this is `string`",
    ]


def test_a_programs_types_are_freed_with_it():
    text = """
        type Tree { children: map<list<int>, Tree>, visit: fun(int): Tree? }
        let point = {only_here: 1}
        print(point.only_here)
        """
    library = checked(text).library
    types = [*ty.reachable(library.types), ty.anonymous_record({"only_here": ty.INT})]
    kept = [weakref.ref(each) for each in types if "Tree" in each.key or "only_here" in each.key]
    del library, types
    gc.collect()
    assert len(kept) == 5
    assert [each() for each in kept] == [None] * 5
