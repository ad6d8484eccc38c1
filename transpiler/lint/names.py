"""Finds names that are never used, and each `var` or `let` that is not one.

Without types, a name that may be a use counts as one, so a finding is never wrong.
"""

from __future__ import annotations

from collections.abc import Iterable

from transpiler.diagnostics import Diagnostic, Fix
from transpiler.lint.imports import Libraries, unused_imports
from transpiler.source import SourceFile
from transpiler.syntax import tree

_Declaration = (
    tree.Let
    | tree.FunDecl
    | tree.ExternFun
    | tree.ExternJavaFun
    | tree.RecordDecl
    | tree.UnionDecl
    | tree.AliasDecl
    | tree.StreamDecl
    | tree.AgentDecl
)
_NOUNS = {
    tree.Let: "variable",
    tree.RecordDecl: "type",
    tree.UnionDecl: "type",
    tree.AliasDecl: "type",
    tree.StreamDecl: "stream",
    tree.AgentDecl: "agent",
}


class _Binding:
    __slots__ = ("assigned", "changed", "entered", "read")

    def __init__(self) -> None:
        self.read = False
        # It is `changed` if it is `assigned`, and also if one of its parts is.
        self.assigned = self.changed = False
        # Inside its own declaration, a mention of a name is not a use.
        self.entered = False


def unused_names(files: list[tree.File], libraries: Libraries) -> list[Diagnostic]:
    resolver = _Resolver()
    for file in files:
        resolver.source = file.source
        resolver.hoist(file.statements, variables_too=True)
    found = []
    free = [resolver.free_names_of(file) for file in files]
    for file, used in zip(files, free, strict=True):
        # A resource is a variable of the whole package.
        resources = {each.binds() for each in file.imports if each.language == "resource"}
        shared = (name for name in resources if any(name in each for each in free))
        found += unused_imports(file, used.union(shared), libraries)
    for source, node, binding in resolver.declarations:
        if finding := _finding(source, node, binding):
            message, hint, fix = finding
            span = node.name_start, node.name_start + len(node.name)
            found.append(Diagnostic(source, *span, message, hint, "warning", fix))
    return found


def _finding(
    source: SourceFile, node: _Declaration, binding: _Binding
) -> tuple[str, str, Fix | None] | None:
    if getattr(node, "exported", False) or node.name.startswith("_"):
        return None
    if not binding.read:
        message = f"the {_NOUNS.get(type(node), 'function')} `{node.name}` is never used"
        return message, "remove it, or start its name with `_`", None
    if isinstance(node, tree.Let) and node.mutable and not binding.changed:
        return f"`{node.name}` never changes", "declare it with `let`", _rewording(source, node)
    if isinstance(node, tree.Let) and not node.mutable and binding.assigned:
        message = f"`{node.name}` is declared with `let` but is assigned"
        return message, "declare it with `var`", _rewording(source, node)
    return None


def _rewording(source: SourceFile, node: tree.Let) -> Fix | None:
    old, new = ("var", "let") if node.mutable else ("let", "var")
    if not source.text.startswith(old, node.start):
        return None
    # Only a `var` may start as none and take its type later.
    is_safe = node.value is not None and not isinstance(node.value, tree.NoneLiteral)
    return Fix(f"Change to `{new}`", [(node.start, node.start + len(old), new)], is_safe)


class _Resolver:
    source: SourceFile

    def __init__(self) -> None:
        self.scopes: list[dict[str, _Binding]] = [{}]
        self.variants: dict[str, _Binding] = {}
        self.declarations: list[tuple[SourceFile, _Declaration, _Binding]] = []
        self.free_names: set[str] = set()

    def hoist(self, statements: list[tree.Stmt], variables_too: bool) -> None:
        for node in statements:
            if isinstance(node, _Declaration) and (variables_too or type(node) is not tree.Let):
                binding = self.scopes[-1].setdefault(node.name, _Binding())
                self.declarations.append((self.source, node, binding))
                if isinstance(node, tree.UnionDecl):
                    self.variants.update({variant.name: binding for variant in node.variants})

    def free_names_of(self, file: tree.File) -> set[str]:
        """Visits the file, and gives the names in it that may stand for imports."""
        self.source, self.free_names = file.source, set()
        self._visit_all(file.statements)
        return self.free_names

    def _find(self, name: str) -> _Binding | None:
        return next((scope[name] for scope in reversed(self.scopes) if name in scope), None)

    def _read(self, name: str, is_type: bool = False) -> None:
        # A variable hides an import in expressions, but not in types.
        visible = [scope[name] for scope in self.scopes if name in scope]
        if is_type or not visible or visible[-1] is self.scopes[0].get(name):
            self.free_names.add(name)
        for binding in [*(visible if is_type else visible[-1:]), self.variants.get(name)]:
            if binding is not None and not binding.entered:
                binding.read = True

    def _scoped(self, names: list[str], *nodes: tree.Node | None) -> None:
        """Visits nodes that see names which are never reported, such as parameters."""
        self.scopes.append({name: _Binding() for name in names})
        self._visit_all(nodes)
        self.scopes.pop()

    def _visit_all(self, nodes: Iterable[tree.Node | None]) -> None:
        for node in nodes:
            if node is not None:
                self.visit(node)

    def visit(self, node: tree.Node) -> None:
        match node:
            case tree.Name():
                self._read(node.name)
            case tree.NamedType():
                self._read(node.parts[0], is_type=True)
                self._visit_all(node.args)
            case tree.Let():
                self._visit_all([node.type, node.value])
                if len(self.scopes) > 1:
                    self.scopes[-1][node.name] = binding = _Binding()
                    self.declarations.append((self.source, node, binding))
            case tree.Assign() | tree.Update():
                self._change(node)
            case tree.Block() | tree.BlockExpr():
                self.scopes.append({})
                self.hoist(node.statements, variables_too=False)
                self._visit_all(node.statements)
                self.scopes.pop()
            case tree.FunDecl() | tree.RecordDecl() | tree.UnionDecl() | tree.AgentDecl():
                binding = self.scopes[-1][node.name]
                binding.entered = True
                self._declaration(node)
                binding.entered = False
            case tree.ExternFun(language="rust"):
                self.free_names.add(node.path.partition(".")[0])
                self._visit_all(tree.children(node))
            case tree.Lambda():
                self._function(node)
            case tree.SupervisorDecl():
                self._visit_all(child.value for child in node.children)
            case tree.MatchArm():
                self.visit(node.pattern)
                self._scoped(self._bound_by(node.pattern), node.guard, node.body)
            case tree.NamePattern() if node.name in self.variants:
                self._read(node.name)
            case tree.For() | tree.ForRange() | tree.On() | tree.Try():
                self._binder(node)
            case tree.Atom() | tree.Comparison():
                pass  # Names in Datalog are its own variables.
            case _:
                self._visit_all(tree.children(node))

    def _change(self, node: tree.Assign | tree.Update) -> None:
        root: tree.Expr = node.target
        while isinstance(root, tree.Field | tree.Index):
            root = root.target
        is_overwritten = isinstance(node, tree.Assign) and root is node.target
        if isinstance(root, tree.Name) and (binding := self._find(root.name)):
            binding.changed = True
            binding.assigned |= is_overwritten
        self._visit_all(tree.children(node)[is_overwritten:])

    def _declaration(
        self, node: tree.FunDecl | tree.RecordDecl | tree.UnionDecl | tree.AgentDecl
    ) -> None:
        if isinstance(node, tree.FunDecl):
            self._function(node)
            return
        fields = [] if isinstance(node, tree.UnionDecl) else node.fields
        self.scopes.append({field.name: _Binding() for field in fields})
        for member in tree.children(node):
            if isinstance(member, tree.FunDecl):
                self._function(member)
            elif isinstance(member, tree.Let):
                self._visit_all([member.type, member.value])
            else:
                self.visit(member)
        self.scopes.pop()

    def _function(self, node: tree.FunDecl | tree.Lambda) -> None:
        self._visit_all([*node.params, node.result])
        self._scoped([param.name for param in node.params], node.body)

    def _binder(self, node: tree.For | tree.ForRange | tree.On | tree.Try) -> None:
        names = [name for name in (node.variable, getattr(node, "second", None)) if name]
        *outside, body = (child for child in tree.children(node) if child not in names)
        self._visit_all(outside)
        self._scoped([name.name for name in names], body)

    def _bound_by(self, pattern: tree.Pattern) -> list[str]:
        names = (each.name for each in tree.walk(pattern) if isinstance(each, tree.NamePattern))
        return [name for name in names if name not in self.variants]
