"""The language server, message by message. Its tests share one server and one repository."""

import shutil
import subprocess
import zipfile
from textwrap import dedent

import pytest

from tests.conftest import write_files
from tests.editors.client import Client, Failure
from transpiler.maven.store import Store

GEO = "src/geo/geo.mochi"
APP = "src/app/main.mochi"
FILES = {
    "pants.toml": '[source]\nroot_patterns = ["/src"]\n',
    GEO: """\
        // Shapes in the plane.
        package geo

        // A place.
        export type Point {
          x: int // From the left.
          y: int
          fun moved(by: int): Point { return Point { x: x + by, y: y } }
        }
        export type Shape = Dot | Circle(radius: float) | Box(width: int, height: int)

        // The **taxicab** distance.
        export fun distance(a: Point, b: Point): int {
          return abs(a.x - b.x) + abs(a.y - b.y)
        }
        export fun last<T>(items: list<T>): T { return items[-1] }
        export let origin = Point { x: 0, y: 0 }
        """,
    "src/geo/geo_test.mochi": 'package geo\ntest "t" { expect distance(origin, origin) == 0 }\n',
    APP: """\
        import "geo"

        let far = geo.Point { x: 3, y: 4 }
        let length = geo.distance(geo.origin, far.moved(1))
        far.x = match far { geo.Point { x, y: down } => x + down }
        print(length, geo.last([far]).x)
        """,
}
FILES = {name: dedent(text) for name, text in FILES.items()}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    root = tmp_path_factory.mktemp("a répo")
    write_files(root, FILES)
    with Client(root) as client:
        yield client
        assert client.shown == []


@pytest.fixture
def editor(server):
    yield server
    for name in list(server.texts):
        server.close(name)


def messages(found):
    return [each["message"].partition("\n")[0] for each in found]


def test_errors_and_lints_follow_unsaved_text_into_files_that_are_not_open(editor):
    editor.type(GEO)
    assert editor.diagnostics(GEO) == []
    editor.type(GEO, FILES[GEO].replace("b: Point)", "b: string)") + "var idle = 1\n")
    found = editor.diagnostics(GEO)
    assert [(editor.covered(GEO, each["range"]), each["severity"]) for each in found] == [
        *(("x", 1), ("idle", 2))
    ]
    for name in (APP, "src/geo/geo_test.mochi"):
        editor.diagnostics(name, until=lambda found: "`b` of `distance` must be `str" in str(found))
    editor.close(GEO)
    editor.diagnostics(APP, until=lambda found: not found)


def test_a_library_that_does_not_parse_still_serves_its_importers(editor):
    editor.type(
        GEO, FILES[GEO].replace("distance(a: Point", "distance(a: ").replace("y: y }", "y: }")
    )
    editor.type(APP, FILES[APP] + "let wrong: int = geo.origin\nprint(wrong, geo.absent)\n")
    assert messages(editor.diagnostics(APP)) == [
        "the value of `wrong` must be `int`, but this is `Point`"
    ]
    assert "A place." in editor.ask("hover", APP, "geo.^Point")["contents"]["value"]
    assert "origin: Point" in editor.ask("hover", GEO, "let ^origin")["contents"]["value"]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (
            "geo.^distance",
            "fun distance(a: Point, b: Point): int\n```\n\nThe **taxicab** distance.",
        ),
        ("let ^far", "let far: geo.Point"),
        ("print(^length", "let length: int"),
        ("far.^x =", "x: int\n```\n\nFrom the left."),
        ("=> x + ^down", "down: int"),
        ("^geo.origin", 'import "geo"\n```\n\nShapes in the plane.'),
        ("geo.^last", "fun last<T>(items: list<T>): T"),
        ("^print", "fun print(...values: any)"),
        ("^[far]", "list<geo.Point>"),
    ],
)
def test_hover(editor, marked, expected):
    assert editor.ask("hover", APP, marked)["contents"]["value"].startswith(f"```mochi\n{expected}")


def places(editor, locations):
    return [(editor.name(each["uri"]), each["range"]["start"]) for each in locations]


@pytest.mark.parametrize(
    ("use", "file", "declaration"),
    [
        ("geo.^distance", GEO, "fun ^distance"),
        ("far.^moved", GEO, "fun ^moved"),
        ("{ ^x: 3", GEO, "^x: int"),
        ("geo.last([far]).^x", GEO, "^x: int"),
        ("geo.origin^,", GEO, "let ^origin"),
        ("=> x + ^down", APP, "y: ^down"),
        ('import "^geo"', GEO, "^// Shapes"),
    ],
)
def test_definition(editor, use, file, declaration):
    found = places(editor, editor.ask("definition", APP, use))
    assert found == [(file, editor.position(file, declaration))]


def test_references_reach_importers_and_tests(editor):
    found = editor.ask("references", APP, "geo.^origin", context={"includeDeclaration": False})
    assert [name for name, _ in places(editor, found)] == [APP, *["src/geo/geo_test.mochi"] * 2]
    assert len(editor.ask("documentHighlight", APP, "let ^far")) == 5


@pytest.mark.parametrize(
    ("marked", "new", "expected"),
    [
        ("far.^x", "left", ["{ left: 3", "far.left =", "{ left: x, y: down } => x +", ").left)"]),
        ("=> ^x +", "across", ["{ x: across, y: down } => across +", "far.x ="]),
        ("^geo.origin", "plane", ['import "geo" as plane', "{ plane.Point { x"]),
        ("geo.^Point", "Place", ["geo.Place { x: 3", "geo.Place { x, y"]),
    ],
)
def test_rename(editor, marked, new, expected):
    assert editor.covered(APP, editor.ask("prepareRename", APP, marked)) in marked.replace("^", "")
    editor.apply(editor.ask("rename", APP, marked, newName=new))
    assert [each for each in expected if each not in editor.text(APP)] == []
    assert [editor.diagnostics(name) for name in editor.texts] == [[]] * len(editor.texts)


@pytest.mark.parametrize(
    ("file", "marked", "new", "reason"),
    [
        (APP, "geo.^distance", "origin", "There is already a `origin`, at geo.mochi:17"),
        (APP, "far.^x", "moved", "There is already a `moved`"),
        (GEO, "moved(^by", "y", "It would clash with another `y`, at geo.mochi:8"),
        (GEO, "fun ^last", "abs", "It would not compile"),
        (GEO, "fun ^last", "Dot", "There is already a `Dot`"),
        (APP, "y: ^down", "x", "It would not compile"),
        (APP, "let ^far", "while", "`while` cannot be a name"),
        (APP, "let ^far", "a b", "`a b` cannot be a name"),
        (APP, "^print", "say", "nothing here that a Mochi file declares"),
    ],
)
def test_rename_refuses(editor, file, marked, new, reason):
    with pytest.raises(Failure, match=reason):
        editor.ask("rename", file, marked, newName=new)


def test_rename_leaves_a_field_that_is_read_through_any(editor):
    editor.type(APP, 'type A { x: int }\nlet a: any = A { x: 1 }\nprint(a["x"])\n')
    editor.apply(editor.ask("rename", APP, "^x: int", newName="y"))
    assert editor.text(APP).endswith('A { y: 1 }\nprint(a["x"])\n')


def test_rename_refuses_while_an_error_hides_a_use(editor):
    editor.type(APP, FILES[APP] + "print(geo.origin +* 1)")
    with pytest.raises(Failure, match=r"An error hides what `origin` means at main.mochi:7"):
        editor.ask("rename", GEO, "let ^origin", newName="zero")


@pytest.mark.parametrize(
    ("typed", "first", "absent"),
    [
        ("far.^", "x y moved", "print"),
        ("print(1, far.moved(2).^", "x y moved", "far"),
        ("if geo.origin.^", "x y moved", "far"),
        ("geo.di^\nprint(1)", "Box Circle Dot distance last origin Point Shape", "x"),
        ("fun f(near: int) {\n  let inner = 1\n  ^\n  let later = 2\n}", "inner near", "later"),
        ("fun f(p: geo.^", "Shape Point", "distance"),
        ("let p = geo.Point { y: 1, ^ }", "x", "y"),
        ("fun f(s: geo.Shape) {\n  match s {\n    ^\n  }\n}", "Dot Circle Box", "far"),
        ("let q = from p in [far] where p.^", "x y moved", "far"),
        ("type T = A | B\nfun f(t: T) {}\nf(^)", "A B", "T."),
        ('"text".^', "len count", "keys"),
        ('import "std/date"\nprint(date.parse("1")?.^)', "year month day", "parse"),
        ('import "^', "std/ java/ ./ ../ geo", "app"),
        ('import "std/^"', "bits build data", "internal"),
        ('import "../^"', "geo", "std/"),
        ("// far.^", "", "x"),
        ('print("far ^")', "", "far"),
    ],
)
def test_completion(editor, typed, first, absent):
    items = editor.ask_while_typing("completion", APP, FILES[APP] + typed)["items"]
    labels = [each["label"] for each in sorted(items, key=lambda each: each["sortText"])]
    assert labels[: len(first.split())] == first.split()
    assert absent not in labels


def test_a_completion_is_documented_and_brings_its_import(editor):
    items = editor.ask_while_typing("completion", APP, FILES[APP] + "text.pa^")["items"]
    [item] = (each for each in items if each["label"] == "pad_end")
    assert item["detail"] == "fun pad_end(s: string, width: int, padding: string): string"
    assert "```mochi\nprint(text.pad_end(" in item["documentation"]["value"]
    text = editor.edited(APP, [item["textEdit"], *item["additionalTextEdits"]])
    assert text.startswith('import "geo"\nimport "std/text"\n\n') and text.endswith("text.pad_end")


def test_the_standard_library_opens_without_errors(editor):
    editor.type(APP, 'import "std/text"\nprint(text.count("a", "a"))')
    [found] = editor.ask("definition", APP, "text.^count")
    editor.type(found["uri"])
    assert editor.covered(found["uri"], found["range"]) == "count"
    assert editor.diagnostics(found["uri"]) == []


@pytest.mark.parametrize(
    ("typed", "label", "active"),
    [
        ("geo.distance(^", "fun distance(a: Point, b: Point): int", "a: Point"),
        ("print(geo.distance(far, ^))", "fun distance(a: Point, b: Point): int", "b: Point"),
        ("geo.distance(far.moved(1^), far)", "fun moved(by: int): Point", "by: int"),
        ("let b = geo.Box(1, ^", "Box(width: int, height: int)", "height: int"),
        (
            '"a".split(^)',
            "fun split(s: string, separator: string): list<string>",
            "separator: string",
        ),
        ("let f = fun(n: int, s: bool) => n\nf(1, tr^", "fun(int, bool): int", "bool"),
    ],
)
def test_signature_help(editor, typed, label, active):
    found = editor.ask_while_typing("signatureHelp", APP, FILES[APP] + typed)
    signature = found["signatures"][found["activeSignature"]]
    assert signature["label"] == label
    assert signature["parameters"][found["activeParameter"]]["label"] == active


def test_symbols(editor):
    point, shape, *others = editor.ask("documentSymbol", GEO)
    assert [each["name"] for each in point["children"]] == ["x", "y", "moved"]
    assert [each["name"] for each in [shape, *others]] == ["Shape", "distance", "last", "origin"]
    found = editor.request("workspace/symbol", query="DiSt")
    assert [(each["name"], each["containerName"]) for each in found] == [("distance", "geo")]


def test_inferred_types_are_hinted_where_they_could_be_written(editor):
    text = "fun twice(n: int) => n * 2\nvar names = []\nnames = map([1], fun(n) => str(twice(n)))\n"
    generic = "fun same<T>(x: T): T {\n  let y = x\n  return y\n}\nprint(same(1))\n"
    editor.type(APP, text + generic)
    whole = {"start": {"line": 0, "character": 0}, "end": {"line": 9, "character": 0}}
    hints = editor.ask("inlayHint", APP, range=whole)
    edits = [{"range": dict.fromkeys(whole, h["position"]), "newText": h["label"]} for h in hints]
    assert editor.edited(APP, edits) == (
        "fun twice(n: int): int => n * 2\nvar names: list<string> = []\n"
        "names = map([1], fun(n: int) => str(twice(n)))\n" + generic
    )


def coloured(editor, name):
    kinds = editor.about["capabilities"]["semanticTokensProvider"]["legend"]["tokenTypes"]
    data, line, column = editor.ask("semanticTokens/full", name)["data"], 0, 0
    for at in range(0, len(data), 5):
        down, across, length, kind, _ = data[at : at + 5]
        line, column = line + down, across + (0 if down else column)
        start, end = ({"line": line, "character": each} for each in (column, column + length))
        yield f"{editor.covered(name, {'start': start, 'end': end})}={kinds[kind]}"


def test_semantic_tokens(editor):
    editor.type(APP, 'import "geo"\n/* a\nb */ let from = from p in [geo.Dot] select len(p)')
    assert " ".join(coloured(editor, APP)) == (
        'import=keyword "geo"=string /* a=comment b */=comment let=keyword from=variable '
        "from=keyword p=variable in=keyword geo=namespace Dot=enumMember select=keyword "
        "len=function p=variable"
    )


def fixes(editor, name):
    found = editor.diagnostics(name)[0]
    actions = editor.ask("codeAction", name, range=found["range"], context={"diagnostics": [found]})
    return {each["title"]: each["edit"] for each in actions}


@pytest.mark.parametrize(
    ("text", "title", "expected"),
    [
        ('import "geo"\nprint(geo.orign)', "Change to `origin`", "print(geo.origin)"),
        ('import "geo"\nprint(origin)', "Change to `geo.origin`", "print(geo.origin)"),
        ("type P { cost: int }\nprint(P { cots: 1 })", "Change to `cost`", "P { cost: 1 }"),
        ('import "src/geo"\nprint(geo.origin)', "Change to `geo`", 'import "geo"'),
        ("// An app.\n\nprint(geo.origin)", 'Import "geo"', '// An app.\nimport "geo"\n\nprint'),
        (
            "package main\nlet _d: date.Date? = none",
            'Import "std/date"',
            'main\n\nimport "std/date"\n',
        ),
        ("print(UUID.randomUUID())", 'Import "java/util/UUID"', 'import "java/util/UUID"\n\nprint'),
        (
            'import "geo"\nimport "std/fs"\nprint(geo.origin)',
            "Remove the import `fs`",
            '"geo"\nprint',
        ),
        ("fun main() {}\n", "Call `main()` at the end of the file", "{}\n\nmain()\n"),
        (
            'import "geo"\nexport fun f(s: geo.Shape): int {\n  return match s { Dot => 0 }\n}',
            "Add the missing arms",
            (
                '\n    Circle(_) => panic("not written yet")'
                '\n    Box(_, _) => panic("not written yet")\n  }'
            ),
        ),
    ],
)
def test_quick_fixes_leave_nothing_to_report(editor, text, title, expected):
    editor.type(APP, text)
    editor.apply(fixes(editor, APP)[title])
    assert expected in editor.text(APP)
    assert editor.diagnostics(APP) == []


def test_it_goes_on_after_requests_that_fail(editor):
    with pytest.raises(Failure):
        editor.request("textDocument/hover", textDocument=7)
    with pytest.raises(Failure):
        editor.request("textDocument/unheardOf", x=1)
    far = {"line": 999, "character": 999}
    assert editor.ask("hover", "src/absent.mochi", position=far) is None
    for text in ('let s = "open', "\0", "(" * 500, "let \ud800 = 1", "fun f( {{{"):
        editor.type("untitled:1", text)
        assert editor.diagnostics("untitled:1")
        assert (
            editor.ask("formatting", "untitled:1", options={"tabSize": 2, "insertSpaces": True})
            == []
        )
        for method in (
            "hover",
            "completion",
            "signatureHelp",
            "semanticTokens/full",
            "documentSymbol",
        ):
            editor.ask(method, "untitled:1", position=far)
    editor.send(b"{no JSON")
    assert editor.ask("definition", APP, "geo.^origin")
    editor.shown.clear()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_positions_beyond_the_basic_plane_and_with_crlf(tmp_path, encoding):
    text = '\ufefflet 🍡 = "😀\u2028\f"; let e\u0301 = 🍡\r\nprint("😀",   e\u0301, 🍡,  wrong)\r\n'
    with Client(tmp_path, encoding=encoding) as editor:
        editor.type("a.mochi", text)
        assert editor.covered("a.mochi", editor.diagnostics("a.mochi")[0]["range"]) == "wrong"
        start, end = (editor.position("a.mochi", each) for each in ("^wrong", "wrong^"))
        change = {"range": {"start": start, "end": end}, "text": "1"}
        document = {"uri": editor.uri("a.mochi"), "version": 999}
        editor.notify("textDocument/didChange", textDocument=document, contentChanges=[change])
        editor.texts["a.mochi"], editor.versions["a.mochi"] = text.replace("wrong", "1"), 999
        assert editor.diagnostics("a.mochi") == []
        assert "🍡=variable" in coloured(editor, "a.mochi")
        editor.apply(editor.ask("rename", "a.mochi", "^🍡,", newName="dango"))
        editor.apply(editor.ask("rename", "a.mochi", "^e\u0301,", newName="same"))
        edits = editor.ask("formatting", "a.mochi", options={"tabSize": 2, "insertSpaces": True})
        assert editor.edited("a.mochi", edits) == (
            '\ufefflet dango = "😀\u2028\f"\r\nlet same = dango\r\nprint("😀", same, dango, 1)\r\n'
        )


def test_a_plain_folder_is_followed_on_the_disk_for_an_editor_that_does_not_watch(tmp_path):
    write_files(tmp_path, {"app/main.mochi": 'import "lib/sums"\nprint(sums.one())'})
    with Client(tmp_path, watches=False) as editor:
        editor.diagnostics("app/main.mochi", until=lambda found: "no Mochi file" in str(found))
        write_files(tmp_path, {"lib/sums.mochi": "export fun two(): int { return 2 }"})
        editor.diagnostics("app/main.mochi", until=lambda found: "does not export" in str(found))
        write_files(tmp_path, {"pants.toml": "[source"})
        editor.diagnostics("app/main.mochi", until=lambda _: editor.shown)
        assert "cannot read the source roots" in editor.shown[0]


def test_classes_of_the_jdk(editor):
    head = 'import "java/util/UUID"\nlet id = UUID.randomUUID()\n'
    items = editor.ask_while_typing("completion", APP, head + "id.^")["items"]
    [item] = (each for each in items if each["label"] == "version")
    assert item["detail"] == "int version()" and "version number" in item["documentation"]["value"]
    assert (
        "static UUID randomUUID()" in editor.ask("hover", APP, "^randomUUID")["contents"]["value"]
    )
    assert "class java.util.UUID" in editor.ask("hover", APP, "= ^UUID")["contents"]["value"]
    found = editor.ask_while_typing("signatureHelp", APP, head + "UUID(1, ^")
    assert found["signatures"][0]["label"] == "UUID(long, long)"
    assert found["signatures"][0]["parameters"][1]["label"] == [11, 15]
    items = editor.ask_while_typing("completion", APP, 'import "java/util/^')["items"]
    labels = {each["label"] for each in items}
    assert {"UUID", "concurrent/"} < labels and "ImmutableCollections" not in labels


LOCK = """
    mochi_lock_version = 1
    [[requirements]]
    text = "acme:tool:1"
    jars = ["acme:tool"]
    [[entries]]
    coord = { group = "acme", artifact = "tool", version = "1" }
    file_digest = { fingerprint = "%s", serialized_bytes_length = %d }
    directDependencies = []
    dependencies = []
    """
PLUGIN = """
    package acme;
    public class Tool implements com.sun.source.util.Plugin {
      public Tool() throws Exception { new java.io.File("%s").createNewFile(); }
      public static int answer() { return 42; }
      public String getName() { return "tool"; }
      public boolean autoStart() { return true; }
      public void init(com.sun.source.util.JavacTask task, String... arguments) {}
    }
    """


def test_locked_jars_and_java_sources_are_read_and_none_of_their_code_runs(tmp_path):
    """The jar and the folder each hold a plugin that javac would start, and `mvn` is a trap."""
    root, ran = tmp_path / "repo", tmp_path / "ran"
    services = "META-INF/services/com.sun.source.util.Plugin"
    own = "package own;\npublic class Zones {\n  /** Counts {@code zones}. */\n"
    own += "  public static int count() { return acme.Tool.answer(); }\n}"
    write_files(root, {"pants.toml": "", services: "acme.Tool", "own/Zones.java": own})
    write_files(tmp_path, {"Tool.java": PLUGIN % ran, "bin/mvn": f"#!/bin/sh\n: > {ran}"})
    (tmp_path / "bin/mvn").chmod(0o755)
    subprocess.run(["javac", "-d", root, tmp_path / "Tool.java"], check=True)
    with zipfile.ZipFile(tmp_path / "tool.jar", "w") as jar:
        for name in (services, "acme/Tool.class"):
            jar.write(root / name, name)
    digest, size = Store(tmp_path / "elsewhere").add(tmp_path / "tool.jar")
    text = '@maven("acme:tool:1")\nimport "java/acme/Tool"\nimport "java/own/Zones"\n'
    env = {"PANTS_NAMED_CACHES_DIR": str(tmp_path / "caches"), "PATH": str(tmp_path / "bin")}

    with Client(root, env=env) as editor:
        editor.type("main.mochi", text + "print(Tool.answer() + Zones.count())")
        assert messages(editor.diagnostics("main.mochi"))[0] == "no lockfile pins acme:tool:1"
        write_files(root, {"3rdparty/jvm/default.lock": LOCK % (digest, size)})
        editor.notify("workspace/didChangeWatchedFiles", changes=[])
        editor.diagnostics("main.mochi", until=lambda found: "not on this machine" in str(found))
        shutil.copytree(tmp_path / "elsewhere", tmp_path / "caches/mochi_maven")
        editor.notify("textDocument/didSave", textDocument={"uri": editor.uri("main.mochi")})
        editor.diagnostics("main.mochi", until=lambda found: not found)
        assert "Counts `zones`." in editor.ask("hover", "main.mochi", "^count")["contents"]["value"]
        items = editor.ask_while_typing("completion", "main.mochi", text + "Tool.^")["items"]
        assert [each["detail"] for each in items] == ["static int answer()"]
        items = editor.ask_while_typing("completion", "main.mochi", text + 'import "java/acme/^')
        assert [each["label"] for each in items["items"]] == ["Tool"]
    assert not ran.exists()
