"""Declarations and files. Where a declaration may stand is for the checker to say."""

from __future__ import annotations

from transpiler.source import SourceFile
from transpiler.syntax.tree.annotations import Block, FieldDecl, Name, Param
from transpiler.syntax.tree.base import Node, Stmt, Type
from transpiler.syntax.tree.statements import Let, On


class FunDecl(Stmt):
    """`fun f<T>(x: T): T { }`; also a method or an `intent`. `=> e` is parsed as `{ return e }`."""

    __slots__ = ("body", "exported", "name", "name_start", "params", "result", "type_params")

    def __init__(
        self,
        start: int,
        end: int,
        name: str,
        name_start: int,
        type_params: list[Name],
        params: list[Param],
        result: Type | None,
        body: Block,
        exported: bool,
    ) -> None:
        self.start = start
        self.end = end
        self.name = name
        self.name_start = name_start
        self.type_params = type_params
        self.params = params
        self.result = result
        self.body = body
        self.exported = exported


class RecordDecl(Stmt):
    """`type P<T> { x: T  fun m() { } }`, `type P = { x: int }`, `record P { x: int }`"""

    __slots__ = ("exported", "fields", "methods", "name", "name_start", "type_params")

    def __init__(
        self,
        start: int,
        end: int,
        name: str,
        name_start: int,
        type_params: list[Name],
        fields: list[FieldDecl],
        methods: list[FunDecl],
        exported: bool,
    ) -> None:
        self.start = start
        self.end = end
        self.name = name
        self.name_start = name_start
        self.type_params = type_params
        self.fields = fields
        self.methods = methods
        self.exported = exported


class Variant(Node):
    """`Leaf`, `Node(value: int)`, `Node { value: int }`"""

    __slots__ = ("fields", "name")

    def __init__(self, start: int, end: int, name: str, fields: list[FieldDecl]) -> None:
        self.start = start
        self.end = end
        self.name = name
        self.fields = fields


class UnionDecl(Stmt):
    """`type Tree<T> = Leaf | Node(value: T)`"""

    __slots__ = ("exported", "name", "name_start", "type_params", "variants")

    def __init__(
        self,
        start: int,
        end: int,
        name: str,
        name_start: int,
        type_params: list[Name],
        variants: list[Variant],
        exported: bool,
    ) -> None:
        self.start = start
        self.end = end
        self.name = name
        self.name_start = name_start
        self.type_params = type_params
        self.variants = variants
        self.exported = exported


class AliasDecl(Stmt):
    """`type Grid = list<list<int>>`. `type A = B` is an alias, even if no type `B` exists."""

    __slots__ = ("exported", "name", "name_start", "type", "type_params")

    def __init__(
        self,
        start: int,
        end: int,
        name: str,
        name_start: int,
        type_params: list[Name],
        type: Type,
        exported: bool,
    ) -> None:
        self.start = start
        self.end = end
        self.name = name
        self.name_start = name_start
        self.type_params = type_params
        self.type = type
        self.exported = exported


class StreamDecl(Stmt):
    """`stream Sensor { id: string }`"""

    __slots__ = ("exported", "fields", "name", "name_start")

    def __init__(
        self,
        start: int,
        end: int,
        name: str,
        name_start: int,
        fields: list[FieldDecl],
        exported: bool,
    ) -> None:
        self.start = start
        self.end = end
        self.name = name
        self.name_start = name_start
        self.fields = fields
        self.exported = exported


class AgentDecl(Stmt):
    """`agent A { var n = 0  intent get(): int { }  on S as e { }  on close { } }`"""

    __slots__ = ("exported", "fields", "handlers", "intents", "name", "name_start", "on_close")

    def __init__(
        self,
        start: int,
        end: int,
        name: str,
        name_start: int,
        fields: list[Let],
        intents: list[FunDecl],
        handlers: list[On],
        on_close: Block | None,
        exported: bool,
    ) -> None:
        self.start = start
        self.end = end
        self.name = name
        self.name_start = name_start
        self.fields = fields
        self.intents = intents
        self.handlers = handlers
        self.on_close = on_close
        self.exported = exported


class SupervisorDecl(Stmt):
    """`supervisor Shop { strategy: one_for_all  max_restarts: 3  let till = spawn Till() }`

    `strategy` is one_for_one (the default), one_for_all or rest_for_one.
    Each child's value is a `Spawn`, and the child is reached as `Shop.till`.
    """

    __slots__ = ("children", "max_restarts", "name", "name_start", "strategy")

    def __init__(
        self,
        start: int,
        end: int,
        name: str,
        name_start: int,
        strategy: str,
        max_restarts: int | None,
        children: list[Let],
    ) -> None:
        self.start = start
        self.end = end
        self.name = name
        self.name_start = name_start
        self.strategy = strategy
        self.max_restarts = max_restarts
        self.children = children


class Test(Stmt):
    """`test "name" { }`"""

    __slots__ = ("body", "name")

    def __init__(self, start: int, end: int, name: str, body: Block) -> None:
        self.start = start
        self.end = end
        self.name = name
        self.body = body


class ExternFun(Stmt):
    """`extern fun c_twice(n: int): int`; `extern go fun a.b()` has a language and a dotted name.

    `extern rust fun hex.encode(text: string): string` has that `path`, and the name `encode`.
    """

    __slots__ = ("exported", "language", "name", "name_start", "params", "path", "result")

    def __init__(
        self,
        start: int,
        end: int,
        language: str | None,
        name: str,
        name_start: int,
        params: list[Param],
        result: Type | None,
        exported: bool,
        path: str = "",
    ) -> None:
        self.start = start
        self.end = end
        self.path = path
        self.language = language
        self.name = name
        self.name_start = name_start
        self.params = params
        self.result = result
        self.exported = exported


class ExternJavaFun(Stmt):
    """`extern java fun java.lang.Long.signum(int): int as sign_of`. `target` is the dotted name."""

    __slots__ = ("name", "name_start", "params", "result", "target")

    def __init__(
        self,
        start: int,
        end: int,
        target: Name,
        params: list[Type],
        result: Type | None,
        name: str,
        name_start: int,
    ) -> None:
        self.start = start
        self.end = end
        self.target = target
        self.params = params
        self.result = result
        self.name = name
        self.name_start = name_start


class ExternOther(Stmt):
    """`extern let math.pi: float`. `kind` is let, var, type or object; no back end has these."""

    __slots__ = ("kind", "name", "type")

    def __init__(self, start: int, end: int, kind: str, name: str, type: Type | None) -> None:
        self.start = start
        self.end = end
        self.kind = kind
        self.name = name
        self.type = type


class Import(Stmt):
    """`import "./geo" as g`, `import go "strings" auto`.

    For `import "java/util/List"` the language is java and the path keeps its `java/`.
    """

    __slots__ = ("alias", "language", "path", "path_end", "path_start")

    def __init__(
        self,
        start: int,
        end: int,
        language: str | None,
        path: str,
        path_start: int,
        path_end: int,
        alias: Name | None,
    ) -> None:
        self.start = start
        self.end = end
        self.language = language
        self.path = path
        self.path_start = path_start
        self.path_end = path_end
        self.alias = alias

    def binds(self, package: str | None = None) -> str:
        """The name that it declares. `package` is that of the library which it imports."""
        last = self.path.rstrip("/").rpartition("/")[2].removesuffix(".mochi")
        if self.language == "java":
            last = last.replace("$", ".").rpartition(".")[2]
        elif self.language == "rust":
            last = self.path.partition("@")[0].replace("-", "_")
        return self.alias.name if self.alias else package or last


class Maven(Stmt):
    """`@maven("g:a:v", classifier: "linux", exclude: ["g:a"], bom: true)`"""

    __slots__ = ("bom", "classifier", "coordinate", "exclude")

    def __init__(
        self,
        start: int,
        end: int,
        coordinate: str,
        classifier: str | None,
        exclude: list[str],
        bom: bool,
    ) -> None:
        self.start = start
        self.end = end
        self.coordinate = coordinate
        self.classifier = classifier
        self.exclude = exclude
        self.bom = bom


class Package(Node):
    """`package geo`"""

    __slots__ = ("name",)

    def __init__(self, start: int, end: int, name: str) -> None:
        self.start = start
        self.end = end
        self.name = name


class File(Node):
    """A parsed file. Imports and `@maven` pragmas are not among its statements."""

    __slots__ = ("imports", "mavens", "package", "source", "statements")

    def __init__(
        self,
        start: int,
        end: int,
        source: SourceFile,
        package: Package | None,
        imports: list[Import],
        mavens: list[Maven],
        statements: list[Stmt],
    ) -> None:
        self.start = start
        self.end = end
        self.source = source
        self.package = package
        self.imports = imports
        self.mavens = mavens
        self.statements = statements
