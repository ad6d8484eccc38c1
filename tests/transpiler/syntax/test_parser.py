from pathlib import Path

import pytest

from transpiler.diagnostics import CompileError
from transpiler.source import SourceFile
from transpiler.syntax import limits, tree
from transpiler.syntax.header import scan_header
from transpiler.syntax.parser import parse

TOUR = Path(__file__).with_name("every_construct.mochi").read_text(encoding="utf-8")


def read(text):
    return parse(SourceFile("a.mochi", text))


def kinds(text):
    return [
        type(getattr(s, "value", s) if isinstance(s, tree.ExprStatement) else s).__name__
        for s in read(text).statements
    ]


def errors(text):
    with pytest.raises(CompileError) as caught:
        parse(text if isinstance(text, SourceFile) else SourceFile("a.mochi", text))
    return [
        "{}:{} {} | {}".format(*d.source.position(d.start), d.message, d.hint)
        for d in caught.value.diagnostics
    ]


def test_the_tour_holds_every_kind_of_node():
    abstract = {tree.Node, tree.Expr, tree.Stmt, tree.Type, tree.Pattern}
    every = {value for value in vars(tree).values() if isinstance(value, type)} - abstract
    found = {type(node) for node in tree.walk(read(TOUR + "let r: {x: int} = 1"))}
    assert every - found == set()


def test_children_lie_inside_their_parents():
    for node in tree.walk(read(TOUR)):
        assert all(node.start <= c.start <= c.end <= node.end for c in tree.children(node)), node


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("a + b * c - d", "(a + (b * c)) - d"),
        ("a < b == c in d", "((a < b) == c) in d"),
        ("a ?? b || c && d", "a ?? (b || (c && d))"),
        ("a union all b ?? c except d", "(a union all (b ?? c)) except d"),
        ("-a.b as int * 2", "(-((a.b) as int)) * 2"),
        ("await f + 1", "await (f + 1)"),
        ("a as int < b", "(a as int) < b"),
        ("a as N < b && c > d", "((a as N) < b) && (c > d)"),
        ("a as P.name(1)", "(a as P).name(1)"),
        ("a as int ?? 0", "(a as int) ?? 0"),
        ("let x = a<-1", "let x = a < (-1)"),
        ("let x = a\n  - b\n  [0]", "let x = a - b[0]"),
        ("let x: list<int>= []", "let x: [int] = []"),
        ("if a {} elif b {}", "if a {} else if b {}"),
        (
            "let x = if a then 1 else if b then 2 else 3",
            "let x = if a {1} else { if b {2} else {3} }",
        ),
        ("fun f(): int => 1", "fun f(): int { return 1 }"),
        ("record P { x: int y: int }", "type P = { x: int, y: int }"),
        ("fetch u into x", "let x = fetch u"),
        ("let x = fetch u as T", "let x = (fetch u) as T"),
        (
            "from x in s where a where b order by x select x",
            "from x in s where a && b sort by x select x",
        ),
        ("match n { 1 => a\n -1 => b }", "match n { 1 => a, -1 => b }"),
        ("if a == Off {} { f() }", "if (a == Off {}) { f() }"),
        ("for x in xs {}", "for x in (xs) {}"),
        ("let set = 1 for x in set { f() }", "let set = 1 for x in (set) { f() }"),
        ("for x in set{1} { f() }", "for x in (set{1}) { f() }"),
        ("[0x1F, 0b11, 0o17, 010, nil, null]", "[31, 3, 15, 10, none, none]"),
        (r'"\x41\101\u00e9\xc3\xa9\xe9\U0001F600"', '"AAééé😀"'),
        ("let cafe\u0301 = 1", "let caf\u00e9 = 1"),
        ("\ufefflet a = 1 # x\r\n/* y */ f(a); // z", "let a = 1 f(a)"),
    ],
)
def test_reads_the_same_as(text, same):
    assert tree.dump(read(text)) == tree.dump(read(same))


CONTEXTUAL = """
agent all as async await by catch close distinct elif emit except expect export extern
fact fetch from generate group having import intent intersect into join left load not omap on order
package query record rule save scope select set skip sort spawn stream supervisor take test then to
try type union update when where with"""


@pytest.mark.parametrize("word", CONTEXTUAL.split())
def test_a_contextual_keyword_can_be_a_name(word):
    text = "var W = 1\nW = W + 1\nW(W, 2)\n"
    text += "W[0] = W - 1\nW.W = {W: W}\nlet y = W\nf(W[1])\nif W { g() }"
    renamed = tree.dump(read(text.replace("W", "plain"))).replace("plain", word)
    assert tree.dump(read(text.replace("W", word))) == renamed


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("c <- 1 c<-x f()\n<- c", ["Send", "Send", "Call", "Receive"]),
        ("a<-1", ["Binary"]),
        ("expect (a) == 1", ["Expect"]),
        ("fun expect(a: bool) {} expect(true)", ["FunDecl", "Call"]),
        ("save(rows) load(1)", ["Call", "Call"]),
        ("return\nx = 1", ["Return", "Assign"]),
        ("return\n  x", ["Return"]),
        ("type A = B type C = | D type E = F(x: int)", ["AliasDecl", "UnionDecl", "UnionDecl"]),
    ],
)
def test_statement_kinds(text, expected):
    assert kinds(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x += 1", "1:4 expected an expression, found `=` | write `x = x + y`; there is no `+=`"),
        ("if a and b {}", "1:6 expected `{`, found `and` | write `&&`"),
        ("fun f() -> int {}", "1:9 expected `{`, found `-` | a result type follows a colon"),
        ("let in = 1", "1:5 expected a name, found `in` | `in` is reserved"),
        ("f(1,\n  2\nlet x = 1", "2:4 expected `,` or `)`, found `let` | the `(` on line 1"),
        ("f() = 1", "1:1 only a variable, a field or an element can be assigned"),
        ("fun f() {\n  if a {\n    g()\n}\n", "2:8 this `{` is never closed"),
        ("f()\n}", "2:1 this `}` closes nothing"),
        ('print("a)\nprint("b")\n', "1:7 this string is never closed"),
        ("/* a", "1:1 this comment is never closed"),
        (r'"a\qb"', r"1:3 `\q` is not an escape"),
        (r'"\ud800"', r"1:2 `\ud800` is not a Unicode character"),
        ("let a = 'b'", "1:9 unexpected character `'` | strings use double quotes"),
        ("let a =\u00a01", "1:8 unexpected character U+00A0 NO-BREAK SPACE | replace it"),
        ("print(“a”)", "1:7 unexpected character U+201C LEFT DOUBLE QUOTATION MARK | strings"),
        ("12ab", "1:1 `12ab` is not a number"),
        ("1e999", "1:1 `1e999` is too large for a float"),
        ("f()\npackage p", "2:1 `package` must be the first thing in its file"),
        ('fun f() {\n  import "a"\n}', "2:3 `import` belongs at the top level of a file"),
        (
            '@maven("a:b:1", clasifier: "x")',
            "1:17 the `@maven` option `clasifier` is unknown | did",
        ),
        (
            "from x in s take 1 where x select x",
            "1:20 expected `select`, found `where` | the clauses",
        ),
        (
            "supervisor S { strategy: one_for_al }",
            "1:26 there is no strategy `one_for_al` | did you",
        ),
        ("export print(1)", "1:8 this cannot be exported"),
        ("f()\rg()", "1:4 this file ends its lines with CR alone"),
        (SourceFile.from_bytes("a", 'f("é")'.encode("latin-1")), "1:4 this file is not UTF-8"),
        (SourceFile.from_bytes("a", "f()".encode("utf-16")), "1:4 this file holds a NUL byte"),
    ],
)
def test_an_error_is_located_and_explained(text, expected):
    [error] = errors(text)
    assert error.startswith(expected)


def test_each_broken_statement_is_reported_once():
    text = "fun f() {\n  let = 1\n  if a b {\n    g()\n  }\n  h(1 2)\n}\nlet y = )\nprint(y)\n"
    assert [error.split()[0] for error in errors(text)] == ["2:7", "3:8", "6:7", "8:9"]


def test_large_programs_parse():
    assert len(read("x = x + 1\n" * 100_000).statements) == 100_000
    assert len(read(f"[{'1, ' * 100_000}]").statements[0].value.items) == 100_000
    assert kinds(" + ".join("a" * 5_000)) == ["Binary"]
    assert kinds("if a {}" + " else if a {}" * 5_000) == ["If"]
    assert kinds("[" * 250 + "]" * 250) == ["ListLiteral"]


@pytest.mark.parametrize(
    "opener",
    [
        "(",
        "[",
        "f(",
        "-",
        "if a {",
        "if ",
        "fun() => ",
        "await ",
        "match a { _ => ",
        "{a: ",
        "spawn ",
    ],
)
def test_nesting_past_the_limit_is_refused(opener):
    assert "nested more than 256 levels" in errors(opener * 20_000 + "a")[-1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("let a: " + "list<" * 300, "nested more than"),
        ("match a { " + "A(" * 300, "nested more than"),
        ("a" + " + a" * 10_001, "more than 10,000 operators"),
        ("a" + ".b" * 10_001, "more than 10,000 operators"),
        ("(a" + " + a" * 6_000 + ")" + " * a" * 6_000, "more than 10,000 operators"),
        ("if a {}" + " else if a {}" * 10_001, "more than 10,000 operators"),
        ("1" * 4_001, "at most 4,000 digits"),
        ("n" * 4_001, "a name may have at most 4,000 characters"),
        (" " * (limits.MAX_FILE_CHARACTERS + 1), "at most 16,000,000 characters"),
    ],
    ids=lambda value: value[:12],
)
def test_size_past_a_limit_is_refused(text, message):
    assert message in errors(text)[-1]


def test_the_header_scan_agrees_with_the_parser_and_ignores_other_errors():
    whole = read(TOUR)
    whole.statements = []
    broken = TOUR + 'let = $ // import "a"\nprint("import \\"b\\"", x.import)'
    assert tree.dump(scan_header(SourceFile("a.mochi", broken))) == tree.dump(whole)
    assert [(each.language, each.path) for each in whole.imports] == [
        (None, "./geo"),
        ("java", "java/util/UUID"),
        ("go", "strings"),
    ]


def test_the_header_scan_refuses_a_malformed_import():
    with pytest.raises(CompileError, match=r"a\.mochi:1:8: error: expected a path in quotes"):
        scan_header(SourceFile("a.mochi", "import geo\n"))


def test_maven_lines_may_come_before_the_package_clause():
    file = parse(SourceFile("a.mochi", '@maven("a:b:1")\n@maven("c:d:2")\npackage p\n'))
    assert (file.package.name, len(file.mavens)) == ("p", 2)
