"""Binds a file's imports."""

from __future__ import annotations

from transpiler.check.interface import Interface
from transpiler.check.model.context import Refusal, Unit, refusal
from transpiler.check.model.host import ForeignSymbol
from transpiler.check.model.symbols import (
    Broken,
    Local,
    Namespace,
    Origin,
    Scope,
    Symbol,
    TypeSymbol,
)
from transpiler.check.statements.declarations import declare_extern
from transpiler.inputs import LibrarySource
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.source import MODULE_LIBRARIES, is_standard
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
        for section in self.sections.values():
            unit.lost_names.update(section.get("lost", ()))
            unit.lost_members.update(section.get("lost", ()))

    def bind(self, file: tree.File, origin: Origin, scope: Scope) -> None:
        for node in file.imports:
            library = self.source.imports.get((origin.source.path, node.path), "")
            name = node.binds(self.sections.get(library, {}).get("package"))
            self.unit.import_paths.setdefault(name, node.path)
            try:
                if node.language == "java":
                    self._java_class(origin, scope, node, name)
                elif node.language == "rust" and "rust" in self.unit.options.target.foreign:
                    from transpiler.check.linking.crates import check_import

                    check_import(origin, node)
                    continue
                else:
                    self._library(origin, scope, node, name)
            except Refusal as refused:
                scope.values.setdefault(name, Broken())
                self.unit.report(refused)
            if notes := self.unit.notes(origin):
                notes.declared(scope.values[name], origin, node)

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
        if library == f"{MODULE_LIBRARIES}http" and not target.sockets:
            message = f"`{node.path}` is not available on {target.title}, which has no sockets"
            raise refusal(origin, node, message, "build for another platform")
        # A module that imports it is refused where the program imports that.
        is_own = not is_standard(origin.source.path)
        if library == f"{MODULE_LIBRARIES}errors" and is_own and not target.unwinds:
            message = f"`{node.path}` is not available on {target.title}, which cannot unwind"
            raise refusal(origin, node, message, "return a `Result` where a failure is expected")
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

        if self._does_without_java():
            scope.values[name] = _dynamic(name)
            scope.types[name] = TypeSymbol(name, None, scope, origin)
            scope.types[name].instances[()] = ty.ANY
            return
        known = scope.values.get(name)
        if known is not None and not (isinstance(known, ForeignSymbol) and known.path == node.path):
            raise _taken(origin, node, name)
        bind_class(self.unit, origin, scope, node, node.path, name)

    def java_function(self, origin: Origin, scope: Scope, node: tree.ExternJavaFun) -> Symbol:
        self._require_java(origin, node, "`extern java fun`")
        from transpiler.check.java.externs import declare

        if self._does_without_java():
            return _dynamic(node.name)
        return declare(self.unit, origin, scope, node)

    def extern_function(
        self, origin: Origin, scope: Scope, file: tree.File, node: tree.ExternFun
    ) -> Symbol:
        if node.language != "rust" or "rust" not in self.unit.options.target.foreign:
            return declare_extern(self.unit, origin, scope, node)
        from transpiler.check.linking.crates import declare_function

        return declare_function(self.unit, origin, scope, file, node)

    def _does_without_java(self) -> bool:
        """The linter needs no JDK: to it, whatever comes from Java is `any`."""
        return self.unit.findings is not None and self.unit.options.java_classes is None


def _dynamic(name: str) -> Local:
    return Local(ir.Variable(name, ty.ANY), False, None)


def _taken(origin: Origin, node: tree.Import, name: str) -> Refusal:
    message = f"something else is already imported as `{name}`"
    return refusal(origin, node, message, "rename one of them with `as`")
