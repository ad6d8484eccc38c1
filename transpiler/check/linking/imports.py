"""Binds a file's imports."""

from __future__ import annotations

from transpiler.check.interface import Interface
from transpiler.check.model.context import Refusal, Unit, refusal
from transpiler.check.model.host import ForeignSymbol
from transpiler.check.model.symbols import Broken, Namespace, Origin, Scope, Symbol
from transpiler.inputs import LibrarySource
from transpiler.syntax import tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.check.linking.loader import Loader


class Importer:
    def __init__(
        self, unit: Unit, source: LibrarySource, interfaces: dict[str, Interface], prelude: Scope
    ) -> None:
        self.unit = unit
        self.source = source
        self.prelude = prelude
        self.sections = {
            name: section
            for interface in interfaces.values()
            for name, section in interface.sections.items()
        }
        self._loader: Loader | None = None

    def bind(self, file: tree.File, origin: Origin, scope: Scope) -> None:
        for node in file.imports:
            name = node.path.rstrip("/").rpartition("/")[2].removesuffix(".mochi")
            if node.language == "java":
                name = name.replace("$", ".").rpartition(".")[2]
            name = node.alias.name if node.alias else name
            try:
                if node.language == "java":
                    self._java_class(origin, scope, node, name)
                else:
                    self._library(origin, scope, node, name)
            except Refusal as refused:
                scope.values.setdefault(name, Broken())
                self.unit.report(refused)

    def _library(self, origin: Origin, scope: Scope, node: tree.Import, name: str) -> None:
        from transpiler.check.linking.loader import Loader

        if node.language is not None:
            message = (
                f"`import {node.language}` is not available on {self.unit.options.target.title}"
            )
            raise refusal(origin, node, message)
        library = self.source.imports.get((origin.source.path, node.path))
        if library is None or library not in self.sections:
            raise refusal(origin, node, f"there is no library at `{node.path}`")
        target = self.unit.options.target
        if library == "mochi_std/errors" and not target.unwinds:
            message = f"`{node.path}` is not available on {target.title}, which cannot unwind"
            raise refusal(origin, node, message, "return a `Result` where a failure is expected")
        if node.alias is None:
            name = self.sections[library]["package"] or name
        known = scope.values.get(name)
        if known is not None and not (isinstance(known, Namespace) and known.library == library):
            raise _taken(origin, node, name)
        self._loader = self._loader or Loader(self.unit, self.sections, self.prelude)
        scope.values[name] = self._loader.namespace(library, name)
        if library not in self.unit.library.imports:
            self.unit.library.imports.append(library)

    def _require_java(self, origin: Origin, node: tree.Node, construct: str) -> None:
        if "java" not in self.unit.options.target.foreign:
            message = f"{construct} is not available on {self.unit.options.target.title}"
            raise refusal(origin, node, message, "Java can be called only on the JVM")

    def _java_class(self, origin: Origin, scope: Scope, node: tree.Import, name: str) -> None:
        self._require_java(origin, node, '`import "java/..."`')
        from transpiler.check.java.symbols import bind_class

        known = scope.values.get(name)
        if known is not None and not (isinstance(known, ForeignSymbol) and known.path == node.path):
            raise _taken(origin, node, name)
        bind_class(self.unit, origin, scope, node, node.path, name)

    def java_function(self, origin: Origin, scope: Scope, node: tree.ExternJavaFun) -> Symbol:
        self._require_java(origin, node, "`extern java fun`")
        from transpiler.check.java.externs import declare

        return declare(self.unit, origin, scope, node)


def _taken(origin: Origin, node: tree.Import, name: str) -> Refusal:
    message = f"something else is already imported as `{name}`"
    return refusal(origin, node, message, "rename one of them with `as`")
