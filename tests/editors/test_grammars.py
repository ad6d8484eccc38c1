"""Both grammars, in their real engines, against the compiler's own lexer and parser."""

import json
import re
import shutil
from itertools import accumulate
from pathlib import Path

import pytest

from tests.editors.client import CHECKOUT
from tests.editors.programs import that_parse
from transpiler.driver.stack import on_deep_stack
from transpiler.syntax import lexer, tree
from transpiler.workspace.outline import outline_of, token_at

HERE = Path(__file__).parent
NODES = {
    tree.FunDecl: "function_declaration intent",
    tree.Lambda: "lambda",
    tree.RecordDecl: "record_declaration",
    tree.UnionDecl: "union_declaration",
    tree.AliasDecl: "alias_declaration",
    tree.AgentDecl: "agent_declaration",
    tree.Import: "import",
    tree.Test: "test",
    tree.Assign: "assignment",
    tree.Send: "send_statement",
    tree.Expect: "expect_statement",
    tree.While: "while_statement",
    tree.Match: "match_expression",
    tree.MatchArm: "match_arm",
    tree.Query: "query",
    tree.RecordLiteral: "record_literal",
    tree.SetLiteral: "set_literal",
}


@pytest.fixture(scope="module")
def files():
    places = (
        "fixtures",
        "runtime/std",
        "tests/programs",
        "tests/transpiler/syntax",
        "tests/editors",
    )
    return on_deep_stack(lambda: that_parse(*places))


def texts_of(files):
    return json.dumps([file.source.text for file in files])


def test_tree_sitter_finds_the_compilers_nodes(run, files, tmp_path):
    grammar = shutil.copytree(CHECKOUT / "editors/tree-sitter", tmp_path / "grammar")
    home = {"XDG_CACHE_HOME": str(tmp_path)}
    run("tree-sitter", "generate", cwd=grammar, env=home)
    run("tree-sitter", "build", "--output", "mochi.so", cwd=grammar, env=home)
    kinds = {kind: node.__name__ for node, names in NODES.items() for kind in names.split()}
    command = "nvim", "--clean", "-i", "NONE", "-l", HERE / "parse.lua", grammar, json.dumps(kinds)
    said = json.loads(run(*command, input=texts_of(files), env=home))

    differences = {}
    for file, found in zip(files, said["files"], strict=True):
        text = file.source.text
        at = list(accumulate((len(char.encode()) for char in text), initial=0))
        nodes = (node for node in tree.walk(file.tree) if type(node) in NODES)
        expected = {(type(node).__name__, at[node.start], at[node.end]) for node in nodes}
        if differing := expected ^ set(map(tuple, found)):
            kind, start, end = min(differing, key=lambda each: each[2] - each[1])
            differences[file.path] = kind, text.encode()[start:end][:100]
    assert differences == {}
    assert {"keyword", "function", "type.builtin", "constructor", "comment"} < set(said["captures"])


def names_and_keywords(file):
    """The starts of the words that are surely names, and of those that are surely keywords."""
    nodes, tokens = list(tree.walk(file.tree)), file.tokens
    names = {each.start for each in outline_of(file).at.values()}
    names |= {n.start for n in nodes if isinstance(n, tree.Name | tree.FieldInit)}
    names |= {tokens.starts[token_at(file, n.end - 1)] for n in nodes if isinstance(n, tree.Field)}
    opening = (tree.Let, tree.FunDecl, tree.If, tree.For, tree.Query, tree.Test, tree.RecordDecl)
    opening += (tree.Import, tree.Match, tree.Expect, tree.Return, tree.UnionDecl, tree.JoinClause)
    # A body after `=>` is parsed as a `return`.
    arrows = {tokens.starts[at + 1] for at, text in enumerate(tokens.texts) if text == "=>"}
    return names, {node.start for node in nodes if isinstance(node, opening)} - arrows


def test_textmate_marks_what_the_compiler_reads(run, files):
    grammar = CHECKOUT / "editors/vscode/syntaxes/mochi.tmLanguage.json"
    said = run("node", HERE / "tokenize.js", grammar, input=texts_of(files))
    literals = {lexer.STRING: "s", lexer.INT: "n", lexer.FLOAT: "n"}
    differences = {}
    for file, marks in zip(files, json.loads(said), strict=True):
        text, tokens = file.source.text, file.tokens
        names, keywords = names_and_keywords(file)
        expected = []
        for kind, start, end, gap in zip(
            tokens.kinds, tokens.starts, tokens.ends, tokens.gaps, strict=False
        ):
            for comment in re.finditer(lexer.COMMENT, gap, re.DOTALL):
                expected.append((*(start - len(gap) + each for each in comment.span()), "c"))
            allowed = "k" if start in keywords else "_" if start in names else "k_"
            expected.append((start, end, literals.get(kind, allowed)))
        for start, end, allowed in expected:
            if marks[start:end].replace("\n", "").strip(allowed):
                differences[file.path] = (
                    text[start:end][:40],
                    file.source.line_text(file.source.line(start)),
                )
                break
    assert differences == {}
