"""What must hold of the server's answers for any program. They are asked for without a process."""

import os
import random
import sys

import pytest

from tests.editors.client import CHECKOUT
from tests.editors.programs import that_parse
from transpiler.check.model.context import BUILTINS
from transpiler.diagnostics import CompileError, edited
from transpiler.driver import vendor
from transpiler.driver.project.frontend import check_project
from transpiler.driver.project.loading import load_project
from transpiler.inputs import Options
from transpiler.jvm.target import JVM
from transpiler.lsp.builtins import BUILT_INS
from transpiler.syntax import tree
from transpiler.workspace.files import canonical
from transpiler.workspace.names import Names
from transpiler.workspace.outline import Declaration, Kind
from transpiler.workspaces import open_workspace

ROUNDS = int(os.environ.get("MOCHI_FUZZ_ROUNDS", "150"))


@pytest.fixture(autouse=True)
def faults_are_raised(monkeypatch):
    monkeypatch.setenv("MOCHI_TRACEBACK", "1")
    monkeypatch.setattr(sys, "path", list(sys.path))
    vendor.require("pygls")
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(20_000)
    yield
    sys.setrecursionlimit(limit)


@pytest.fixture
def session():
    from transpiler.lsp.session import Session

    session = Session(open_workspace(java=False))
    session.all_files = lambda: [
        session.workspace.files[p] for p in session.workspace.graph.holding
    ]
    return session


@pytest.fixture(scope="module")
def paths():
    files = that_parse("fixtures", "tests/programs", "runtime/std/modules")
    is_foreign = ('"java/', "extern ")
    small = (f for f in files if len(f.source.text) < 9_000 and "/refused/" not in f.path)
    return [
        canonical(f.path) for f in small if not any(map(f.source.text.__contains__, is_foreign))
    ]


def at(session, path, offset):
    from lsprotocol import types as lsp

    position = session.lines(session.workspace.files[path]).position(offset)
    return lsp.TextDocumentIdentifier(session.uri_of(path)), position


def test_the_built_ins_that_are_described_exist():
    assert BUILT_INS.keys() <= BUILTINS.keys()
    for name, described in BUILT_INS.items():
        least, most, _ = BUILTINS[name]
        assert least <= len(described.parameters) <= (most or len(described.parameters)), name


def test_every_name_that_is_read_has_a_meaning(session, paths):
    """But for those that only a scope has: `self`, a hole, a bare key, and the like."""
    lacking = {}
    for path in paths:
        file = session.workspace.files[path]
        if session.workspace.errors(path) or path.startswith("<"):
            continue
        known = {each.start for each in Names(session.workspace, file).occurrences()}
        pending = [file.tree]
        while pending:
            node = pending.pop()
            if isinstance(node, tree.Name) and node.start not in known:
                lacking[node.name] = f"{path}:{file.source.line(node.start)}"
            elif isinstance(node, tree.MapEntry) and node.bare:
                pending.append(node.value)
            elif not isinstance(node, tree.Atom | tree.Comparison | tree.Query | tree.Update):
                pending += tree.children(node)
    assert {
        name: place for name, place in lacking.items() if name not in ("self", "this", "_")
    } == {}


def test_a_rename_is_refused_or_changes_no_meaning(session, paths):
    from lsprotocol import types as lsp

    from transpiler.lsp.rename import rename
    from transpiler.lsp.session import Refused

    workspace, refused = session.workspace, []
    sound = [path for path in paths if not (path.startswith("<") or workspace.errors(path))]
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        file = workspace.files[rng.choice(sound)]
        found = [
            e for e in Names(workspace, file).occurrences() if isinstance(e.meaning, Declaration)
        ]
        own = [e for e in found if e.meaning.file is file and e.meaning.kind is not Kind.IMPORT]
        if not own:
            continue
        chosen = rng.choice(own)
        name = "Zz9" if chosen.meaning.name[0].isupper() else "zz9"
        try:
            changes = rename(
                session, lsp.RenameParams(*at(session, file.path, chosen.start), name)
            ).changes
        except Refused as refusal:
            refused.append(f"{file.path}: {chosen.meaning.name}: {refusal}")
            continue
        file = workspace.files[file.path]
        spans = [
            (*session.lines(file).span(e.range), e.new_text)
            for e in changes[session.uri_of(file.path)]
        ]
        assert (chosen.start, chosen.end) in [span[:2] for span in spans]
        assert edited(file.source.text, spans).count(name) == len(spans)
    assert len(refused) <= ROUNDS // 15, "\n".join(refused)


def mutated(rng, file):
    """As it might be in the middle of an edit, and where the cursor would be."""
    starts, text = file.tokens.starts, file.source.text
    first = rng.randrange(len(starts))
    last = min(first + rng.choice([0, 1, 1, 2, 6]), len(starts) - 1)
    typed = rng.choice(["", "", ".", "(", ", ", f"{rng.choice(file.tokens.texts)} "])
    return text[: starts[first]] + typed + text[starts[last] :], starts[first] + len(typed)


def test_no_edit_makes_a_request_fail(session, paths):
    from lsprotocol import types as lsp

    from transpiler.lsp import server
    from transpiler.lsp.session import Refused

    workspace = session.workspace
    for path in paths:
        workspace.graph.library_of(path)
    importers = {
        p: [i.files[0] for i in workspace.graph.importers.get(workspace.graph.library_of(p), ())]
        for p in paths
    }
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        path = rng.choice(paths if seed % 2 else [each for each in paths if importers[each]])
        text, offset = mutated(rng, workspace.files[path])
        with workspace.trying({path: text}):
            for each in [path, *importers[path][:1]]:
                workspace.errors(each), workspace.warnings(each)
            document, position = at(session, path, offset)
            params = type("Params", (), {
                "text_document": document,
                "position": position,
                "range": lsp.Range(lsp.Position(0, 0), lsp.Position(999, 0)),
                "context": lsp.CodeActionContext([]),
            })  # fmt: skip
            for method, (answer, _) in server._REQUESTS.items():
                try:
                    if not method.endswith(("references", "/rename", "/symbol")):
                        answer(session, params)
                except Refused:
                    assert method.endswith("prepareRename")


@pytest.mark.parametrize(
    "path", sorted((CHECKOUT / "tests/programs/refused").glob("*.mochi")), ids=lambda p: p.stem
)
def test_the_errors_are_those_of_mochic_check(path):
    from transpiler.workspace.checking import Workspace

    with pytest.raises(CompileError) as refusal:
        check_project(load_project(str(path)), Options(JVM, tests=True))
    expected = {(each.start, each.message) for each in refusal.value.diagnostics}
    found = Workspace(JVM).errors(str(path))
    assert {(each.start, each.message) for each in found} == expected


def test_an_edit_checks_again_only_what_it_can_have_changed(tmp_path, monkeypatch):
    from transpiler.workspace import checking

    texts = {
        "low": "export fun one(): int { return 1 }",
        "middle": 'import "./low"\nexport fun two(): int { return low.one() + 1 }',
        "top": 'import "./middle"\nprint(middle.two())',
    }
    workspace, checked, analyse = open_workspace(java=False), [], checking.analyse
    monkeypatch.setattr(
        checking, "analyse", lambda s, *rest: checked.append(s.name) or analyse(s, *rest)
    )

    def rechecked(edits):
        checked.clear()
        for name, text in edits.items():
            workspace.edit(f"{tmp_path}/{name}.mochi", text)
        assert workspace.errors(f"{tmp_path}/top.mochi") == []
        return [os.path.basename(each).removesuffix(".mochi") for each in checked]

    assert rechecked(texts) == ["low", "middle", "top"]
    assert rechecked({"low": "\n" + texts["low"].replace("1", "2 +* 1")}) == ["low"]
    assert rechecked({"low": texts["low"] + "\nexport let more = 1"}) == ["low", "middle"]
