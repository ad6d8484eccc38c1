import os
import random
import re
from pathlib import Path

import pytest

from transpiler.diagnostics import CompileError
from transpiler.lint import lint_package
from transpiler.source import SourceFile
from transpiler.syntax import tree
from transpiler.syntax.format import format_source
from transpiler.syntax.header import scan_header
from transpiler.syntax.lexer import COMMENT, Tokens
from transpiler.syntax.parser import parse
from transpiler.workspace.tidy import format_files
from transpiler.workspaces import open_workspace

ROOT = Path(__file__).parents[3]
TOUR = Path(__file__).with_name("every_construct.mochi").read_text(encoding="utf-8")
ROUNDS = int(os.environ.get("MOCHI_FUZZ_ROUNDS", "300"))


def source(text):
    return SourceFile("a.mochi", text)


def comments(text):
    gaps = Tokens(source(text)).gaps
    return [c.rstrip() for gap in gaps for c in re.findall(COMMENT, gap, re.DOTALL)]


def meaning(text):
    file = parse(source(text))
    file.imports.sort(key=tree.dump)
    return tree.dump(file)


def check_properties(text):
    formatted = format_source(source(text))
    assert meaning(formatted) == meaning(text)
    assert sorted(comments(formatted)) == sorted(comments(text))
    assert format_source(source(formatted)) == formatted


def test_formatted_code_is_left_alone():
    assert format_source(source(TOUR)) == TOUR


def test_indentation_and_spacing_are_restored():
    head, comment, rest = re.split(r"(/\* A comment.*?\*/)", TOUR, flags=re.DOTALL)
    head, rest = (re.sub(r"(?m)^ +", "\t", part).replace("(", "( ") for part in (head, rest))
    assert format_source(source(head + comment + rest.replace(", ", " ,"))) == TOUR


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ""),
        ("\n\n// only  \n\n\n", "// only\n"),
        ("let a=1;let b=-a ;", "let a = 1\nlet b = -a\n"),
        ("if a\n{\n\nf();g()}\nelse\n{\n}", "if a {\n  f()\n  g()\n} else {}\n"),
        ("if a {f() g()}\n\n\n\nh()", "if a { f(); g() }\n\nh()\n"),
        ("if a {\n} // why\nelse {}", "if a {} // why\nelse {}\n"),
        ("let x:list<int>=[\n1,\n2\n]", "let x: list<int> = [\n  1,\n  2\n]\n"),
        ("let x=a<-1\nc<-x", "let x = a < -1\nc <- x\n"),
        ("f(fun(){\ng()\n})", "f(fun() {\n  g()\n})\n"),
        ("let s=a+\nb", "let s = a +\n  b\n"),
        ('print("a\n  b")', 'print("a\n  b")\n'),
    ],
)
def test_layout(text, expected):
    assert format_source(source(text)) == expected


def test_long_lines_are_wrapped():
    """Each paragraph of the file is put on one line first."""
    wrapped = Path(__file__).with_name("wrapped.mochi").read_text(encoding="utf-8")
    for paragraph in wrapped.split("\n\n"):
        line = " ".join(re.sub(r",\n( *[)\]}])", r"\1", paragraph).split())
        assert len(line) > 100
        assert format_source(source(line)) == paragraph.strip() + "\n"


@pytest.mark.parametrize("text", [f'print("{"x" * 120}")\n', f"f(1, 2) // {'x' * 120}\n"])
def test_what_wrapping_would_not_help_is_left_alone(text):
    assert format_source(source(text)) == text


@pytest.mark.parametrize("width", [20, 38])
def test_wrapping_at_any_width_keeps_the_meaning(width, monkeypatch):
    monkeypatch.setattr("transpiler.syntax.format.WIDTH", width)
    monkeypatch.setattr("transpiler.syntax.format.wrapping.WIDTH", width)
    for path in [*ROOT.glob("fixtures/[l-s]*/*.mochi"), *Path(__file__).parent.glob("*.mochi")]:
        text = path.read_text(encoding="utf-8")
        check_properties(text)
        assert format_source(source(text)).count("\n") > text.count("\n"), path


def test_each_run_of_imports_is_sorted_with_its_comments():
    a, b, c = 'import "a"\n', '// On b.\nimport "b" // b\n', 'import "c"\n'
    y, z = 'import "./y"\n', 'import "z"\n'
    assert format_source(source(f"// Head.\n{c}{b}{a}\n{z}{y}")) == f"// Head.\n{a}{b}{c}\n{y}{z}"


def test_imports_whose_top_levels_act_keep_their_order(mochic):
    main = 'import "./z"\nimport "./y"\nimport "./b"\nimport "./a"\n'
    mochic.write(
        {
            "main.mochi": main,
            "z.mochi": 'import "./loud"',
            "loud.mochi": 'print("first")',
            "y.mochi": "export let limits = [1, 2]",
            "b.mochi": "export let started = now()",
            "a.mochi": "export fun f() { print(1) }",
        }
    )
    mochic("fmt", "main.mochi")
    assert re.findall(r"\./(.)", (mochic.directory / "main.mochi").read_text()) == [*"azyb"]


def test_every_program_at_hand_keeps_its_tree_and_comments():
    """`MOCHI_FORMAT_CORPUS` names one more directory of programs."""
    directories = [ROOT / "fixtures", ROOT / "tests/transpiler/syntax"]
    directories += [Path(name) for name in [os.environ.get("MOCHI_FORMAT_CORPUS")] if name]
    paths = [path for directory in directories for path in directory.rglob("*.mochi")]
    assert paths
    for path in paths:
        check_properties(path.read_text(encoding="utf-8"))


def pieces(text):
    tokens = Tokens(source(text))
    return [[gap, token] for gap, token in zip(tokens.gaps, tokens.texts, strict=False) if token]


def survives(text):
    """Any text gives either a result with the formatter's properties, or a located error."""
    try:
        scan_header(source(text))
        file = parse(source(text))
        lint_package([file])
        check_properties(text)
    except CompileError as error:
        assert "change the meaning" not in str(error), text  # noqa: PT017
        assert re.match(r"a\.mochi:\d+:\d+: error: ", str(error))  # noqa: PT017
        return False
    return True


def test_comments_and_line_breaks_anywhere():
    gaps = [" ", "\n", "\n\n\n", " /* c */ ", "/* c */", " // c\n", "\n# c\n", "\n/* c\n*/ ", ";"]
    formatted = 0
    for seed in range(ROUNDS // 3):
        rng = random.Random(seed)
        parts = pieces(TOUR)
        for part in rng.sample(parts, 25):
            part[0] += rng.choice(gaps)
        formatted += survives("".join(gap + token for gap, token in parts))
    assert formatted > ROUNDS // 12


def test_mutated_programs():
    paragraphs = [pieces(text) for text in TOUR.split("\n\n")]
    vocabulary = sorted(
        {token for parts in paragraphs for _, token in parts} | {*"\"'\\$é\0", "/*"}
    )
    accepted = 0
    for seed in range(ROUNDS * 10):
        rng = random.Random(seed)
        parts = [list(part) for part in rng.choice(paragraphs)]
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(len(parts) + 1)
            inserted = [[rng.choice(" \n"), rng.choice(vocabulary)]] * rng.randint(0, 1)
            parts[at : at + rng.choice([0, 1, 1, 2, 1000])] = inserted
        accepted += survives("".join(gap + token for gap, token in parts))
    assert accepted > ROUNDS // 2


def test_files_keep_their_line_endings_and_mode(tmp_path):
    windows, tidy = tmp_path / "é w.mochi", tmp_path / "tidy.mochi"
    windows.write_bytes(b"\xef\xbb\xbff( 1 )\r\ng()\r\n")
    windows.chmod(0o755)
    tidy.write_bytes(b"f(1)\r\n")
    paths = [str(windows), str(tidy)]
    assert format_files(open_workspace(), paths, check=True) == [str(windows)]
    assert format_files(open_workspace(), paths) == [str(windows)]
    assert windows.read_bytes() == b"f(1)\r\ng()\r\n"
    assert windows.stat().st_mode & 0o777 == 0o755
    assert sorted(tmp_path.iterdir()) == [tidy, windows]


def test_a_syntax_error_leaves_every_file_as_it_was(tmp_path):
    (tmp_path / "a.mochi").write_text("f( 1 )")
    (tmp_path / "b.mochi").write_text("f(")
    with pytest.raises(CompileError, match=r"b\.mochi:1:3"):
        format_files(open_workspace(), map(str, sorted(tmp_path.iterdir())))
    assert (tmp_path / "a.mochi").read_text() == "f( 1 )"
