"""The `package` clause, imports and `@maven`."""

from __future__ import annotations

from transpiler.diagnostics import CompileError, Fix, did_you_mean
from transpiler.syntax import tree
from transpiler.syntax.lexer import NAME, STRING, Tokens
from transpiler.syntax.parser.cursor import Cursor, Mismatch

HEADER_WORDS = frozenset({"package", "import", "@"})
_MAVEN_OPTIONS = ("classifier", "exclude", "bom")


class HeaderParser(Cursor):
    def __init__(self, tokens: Tokens) -> None:
        super().__init__(tokens)
        self.package: tree.Package | None = None
        self.imports: list[tree.Import] = []
        self.mavens: list[tree.Maven] = []
        # The token after the `@maven` lines that open the file, which may come before `package`.
        self._pragmas_end = 0

    def scan(self) -> tree.File:
        """Parses the header items alone."""
        for at in [at for at, text in enumerate(self.texts) if text in HEADER_WORDS]:
            if at >= self.at and self.texts[at - 1] not in (".", "?."):
                self.at = at
                try:
                    self.header_item()
                except Mismatch as mismatch:
                    self.report(mismatch)
        if self.errors:
            raise CompileError(self.tokens.errors or self.errors)
        return self.file_of([])

    def file_of(self, statements: list[tree.Stmt]) -> tree.File:
        end = len(self.source.text)
        return tree.File(0, end, self.source, self.package, self.imports, self.mavens, statements)

    def at_header_item(self) -> bool:
        at = self.at
        text, following = self.texts[at], self.kinds[at + 1]
        named = following is NAME and not self.separated(at + 1)
        if text == "package":
            return named and (at == self._pragmas_end or self.separated(at))
        if text == "import":
            return following is STRING or (named and (at == 0 or self.separated(at)))
        return text == "@"

    def header_item(self) -> bool:
        """Parses a header item if one starts here."""
        if not self.at_header_item():
            return False
        text = self.texts[self.at]
        if text == "package":
            self._package()
        elif text == "import":
            self._import()
        else:
            opens_file = self.at == self._pragmas_end
            self._maven()
            if opens_file:
                self._pragmas_end = self.at
        return True

    def _package(self) -> None:
        first = self.at == self._pragmas_end
        start = self.advance()
        name = self.name()
        package = tree.Package(start, name.end, name.name)
        if not first:
            raise self.error_on(package, "`package` must be the first thing in its file")
        if self.kinds[self.at] == ".":
            raise self.error(self.at, "a package's name is one word", "its directory is its path")
        self.package = package

    def _import(self) -> None:
        start = self.advance()
        language = None
        if self.kinds[self.at] is NAME:
            if self.kinds[self.at + 1] is not STRING:
                raise self._unquoted_path()
            language = self.word()
        path_at = self.at
        path = self.string()
        if not path:
            raise self.error(path_at, "this import has an empty path")
        if language is None and path.startswith("java/"):
            language = "java"
        elif language == "java":
            hint = 'write `import "java/util/UUID"`, and name its jar with `@maven("g:a:v")`'
            raise self.error(path_at - 1, "a Java class is imported by its path", hint)
        alias = self.name() if self.accept("as") else None
        if not self.separated(self.at):
            self.accept("auto")
        if not self.separated(self.at) and self.accept("!"):
            self.name()
            while self.accept(","):
                self.name()
        path_start, path_end = self.starts[path_at], self.ends[path_at]
        self.imports.append(
            tree.Import(start, self.last_end(), language, path, path_start, path_end, alias)
        )

    def _unquoted_path(self) -> Mismatch:
        """As Java and Python write it."""
        last = self.at
        while self.kinds[last + 1] in (".", "/") and self.kinds[last + 2] is NAME:
            last += 2
        path = "/".join(self.texts[self.at : last + 1 : 2])
        if self.texts[last][0].isupper() and "/" in path and not path.startswith("java/"):
            path = f"java/{path}"
        mismatch = self.expected("a path in quotes", f'write `import "{path}"`')
        edit = self.starts[self.at], self.ends[last], f'"{path}"'
        mismatch.diagnostic.fix = Fix(f'Change to `"{path}"`', [edit])
        return mismatch

    def _maven(self) -> None:
        usage = 'write `@maven("group:artifact:version")`'
        start = self.advance()
        self.expect("maven", usage)
        self.expect("(", usage)
        maven = tree.Maven(start, start, self.string(), None, [], False)
        unused = list(_MAVEN_OPTIONS)
        while self.accept(",") and self.kinds[self.at] != ")":
            option = self.name()
            if option.name not in unused:
                problem = "is given twice" if option.name in _MAVEN_OPTIONS else "is unknown"
                hint = did_you_mean(option.name, unused) or "it takes classifier, exclude and bom"
                raise self.error_on(option, f"the `@maven` option `{option.name}` {problem}", hint)
            unused.remove(option.name)
            self.expect(":")
            if option.name == "classifier":
                maven.classifier = self.string()
            elif option.name == "exclude":
                maven.exclude = [self.string() for _ in self.items("[")]
            elif not self.accept("false"):
                self.expect("true")
                maven.bom = True
        maven.end = self.expect(")")
        self.mavens.append(maven)
