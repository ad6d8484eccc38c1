"""What may be typed at the cursor: a name, a member, a variant, a field, a type or a path."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from lsprotocol import types as lsp

from transpiler.check.java.symbols import ClassSymbol
from transpiler.check.model.context import BUILTINS, Probe, Refusal
from transpiler.check.model.lattice import present
from transpiler.check.model.symbols import (
    Local,
    Namespace,
    Scope,
    Symbol,
    TypeSymbol,
    VariantSymbol,
)
from transpiler.check.scoping.names import symbol_of
from transpiler.check.typing.resolution import BUILT_IN_TYPES
from transpiler.driver.project.standard_modules import module_files
from transpiler.ir import types as ty
from transpiler.java_api.class_file import JavaClass
from transpiler.java_api.errors import ClassFileError
from transpiler.lsp import importing
from transpiler.lsp.builtins import BUILT_INS
from transpiler.lsp.cursor import BLANK, Cursor, mended
from transpiler.lsp.hover import markdown
from transpiler.lsp.java import Java
from transpiler.lsp.session import AtPosition, Session
from transpiler.source import SourceFile
from transpiler.syntax import tree
from transpiler.syntax.lexer import KEYWORDS, NAME
from transpiler.workspace.comments import comment_of, introduction_of
from transpiler.workspace.files import File
from transpiler.workspace.outline import Declaration, Kind, outline_of, token_at
from transpiler.workspace.signatures import Signature, as_text, type_pieces

OPTIONS = lsp.CompletionOptions(trigger_characters=[".", '"', "/"])

Items = Iterator[lsp.CompletionItem]
_As = lsp.CompletionItemKind
_KINDS = {
    Kind.FUNCTION: _As.Function,
    Kind.METHOD: _As.Method,
    Kind.TYPE: _As.Struct,
    Kind.TYPE_PARAMETER: _As.TypeParameter,
    Kind.FIELD: _As.Field,
    Kind.VARIANT: _As.EnumMember,
    Kind.IMPORT: _As.Module,
}
_IMPORT_BEGUN = re.compile(r'\s*import\s*"([^"]*)')
_BEGUN_WORD = re.compile(r"\w*\Z")


def complete(session: Session, params: AtPosition) -> lsp.CompletionList:
    file, offset = session.place(params)
    line = file.source.text[file.source.text.rfind("\n", 0, offset) + 1 : offset]
    if path := _IMPORT_BEGUN.fullmatch(line):
        begun = path[1].rpartition("/")[2]
        items: Iterable[lsp.CompletionItem] = (
            _item(part, _As.Folder if part.endswith("/") else _As.Module, comment=comment)
            for part, comment in importing.next_parts(session.workspace, file, path[1])
        )
    else:
        begun = _BEGUN_WORD.search(line[-200:])[0]  # type: ignore[index]
        items = (
            ()
            if line.endswith(('"', "/")) or begun[:1].isdigit()
            else _in_code(session, file, offset)
        )
    found: dict[str, lsp.CompletionItem] = {}
    replaced = session.lines(file).range(offset - len(begun), offset)
    for item in items:
        if BLANK not in item.label and item.label not in found:
            item.sort_text = f"{len(found):05}"
            item.text_edit = lsp.TextEdit(replaced, item.label)
            found[item.label] = item
    return lsp.CompletionList(is_incomplete=False, items=list(found.values()))


def _item(
    label: str, kind: lsp.CompletionItemKind, detail: str = "", comment: str = ""
) -> lsp.CompletionItem:
    documentation = markdown("", comment) if comment else None
    return lsp.CompletionItem(label, kind=kind, detail=detail or None, documentation=documentation)


def _has_blank(nodes: list[tree.Node]) -> bool:
    return BLANK in "".join(getattr(nodes[-1], "parts", None) or getattr(nodes[-1], "name", ""))


def _in_code(session: Session, file: File, offset: int) -> Items:
    if variant := mended(file, offset, BLANK, _has_blank):
        try:
            yield from _Completer(
                session, file, Cursor(session.workspace, variant, offset + 1)
            ).items()
        except ClassFileError:
            pass  # The file's errors already say that a class cannot be read.
        return
    text = file.source.text
    blanked = File(SourceFile(file.path, text[:offset] + BLANK + text[offset:]))
    at = token_at(blanked, offset)
    is_code = blanked.tokens.kinds[at] is NAME and BLANK in blanked.tokens.texts[at]
    if is_code and blanked.tokens.texts[at - 1] not in (".", "?."):
        yield from _Completer(session, file, Cursor(session.workspace, file, offset)).names()


class _Completer:
    def __init__(self, session: Session, file: File, cursor: Cursor) -> None:
        self._session = session
        self._workspace = session.workspace
        self._file = file
        self._nodes = cursor.nodes
        self._names = cursor.names
        self._probe: Probe | None = cursor.probe
        self._scope = cursor.probe.scope if cursor.probe else Scope(None)

    def items(self) -> Items:
        *_, holder, node = self._nodes
        if isinstance(node, tree.Field):
            return self._members(node.target)
        if isinstance(node, tree.FieldInit):
            return self._fields(holder)
        if isinstance(node, tree.NamePattern):
            is_short = isinstance(holder, tree.FieldPattern) and holder.start == node.start
            return self._fields(self._nodes[-3]) if is_short else self._variants()
        if isinstance(node, tree.NamedType):
            return self._types(node, with_variants=isinstance(holder, tree.Pattern | tree.Expr))
        is_declared = node.start in outline_of(self._names.file).at
        return self.names() if isinstance(node, tree.Name) and not is_declared else iter(())

    def names(self) -> Items:
        """The nearest first, after the variants of a union that is wanted here."""
        want = self._probe and self._probe.want and present(self._probe.want)
        if isinstance(want, ty.UnionType):
            yield from (
                self._symbol(v.name, s) for v in want.variants if (s := self._scope.value(v.name))
            )
        yield from (self._symbol(*each) for each in reversed(self._scope.values.items()))
        yield from (self._symbol(*each) for each in reversed(self._scope.types.items()))
        yield from map(self._built_in, filter(str.isidentifier, BUILTINS))
        yield from (_item(word, _As.Keyword) for word in sorted(KEYWORDS))
        for path, module in module_files().items():
            comment = introduction_of(self._workspace.files[module])
            item = _item(path.removeprefix("std/"), _As.Module, f'import "{path}"', comment)
            yield self._importing(item, path)

    def _types(self, node: tree.NamedType, with_variants: bool) -> Items:
        scope = self._scope
        if BLANK not in node.parts[0]:
            owner = scope.value(node.parts[0])
            if not isinstance(owner, Namespace):
                members = self._members(tree.Name(node.start, node.start, node.parts[0]))
                yield from (
                    each for each in members if each.kind in (_As.Struct, _As.Class, _As.EnumMember)
                )
                return
            scope = owner.members
        for around in self._nodes if scope is self._scope else ():
            yield from (
                _item(e.name, _As.TypeParameter) for e in getattr(around, "type_params", ())
            )
        yield from (self._symbol(*each) for each in reversed(scope.types.items()))
        wanted = (Namespace, VariantSymbol) if with_variants else Namespace
        yield from (self._symbol(n, s) for n, s in scope.values.items() if isinstance(s, wanted))
        if scope is self._scope:
            yield from (_item(name, _As.Keyword) for name in BUILT_IN_TYPES)

    def _members(self, target: tree.Expr) -> Items:
        if self._probe is None:
            return
        try:
            owner = symbol_of(self._probe.cx, target)
        except Refusal:
            return
        if isinstance(owner, Namespace):
            yield from (self._symbol(*each, owner) for each in owner.members.values.items())
            yield from (self._symbol(*each) for each in owner.members.types.items())
        elif isinstance(owner, ClassSymbol):
            yield from self._of_class(owner.java_class, static=True)
        elif owner is None and isinstance(target, tree.Name):
            yield from self._of_other_name(target.name)
        elif type_ := self._probe.type_of(target):
            yield from self._of_value(present(type_))

    def _of_other_name(self, name: str) -> Items:
        """It is a union's, or else that of a library which has yet to be imported."""
        if union := self._scope.type(name):
            declaration = self._names.meaning_of(self._names.findings.member_of(union))
            if isinstance(declaration, Declaration):
                variants = (e for e in declaration.members.values() if e.kind is Kind.VARIANT)
                yield from map(self._declared, variants)
            return
        for path, library in importing.libraries_named(self._session, self._file, name):
            for each in importing.exports_of(self._workspace, library):
                yield self._importing(self._declared(each), path)

    def _of_value(self, type_: ty.Type) -> Items:
        assert self._probe
        traits = self._probe.cx.unit.traits.get(type_)
        if isinstance(type_, ty.RecordType) and not (traits and traits.kind == "agent"):
            yield from (self._field(type_, field) for field in type_.fields)
        elif isinstance(type_, ty.UnionType):
            yield from (self._field(type_, f, v.name) for v in type_.variants for f in v.fields)
        elif isinstance(type_, ty.ForeignType) and (java_class := self._java().class_of(type_)):
            yield from self._of_class(java_class, static=False)
        for name in traits.methods if traits else ():
            method = self._names.meaning_of(self._names.findings.member_of(type_, name))
            yield (
                self._declared(method)
                if isinstance(method, Declaration)
                else _item(name, _As.Method)
            )
        yield from (self._built_in(name) for name, each in BUILT_INS.items() if each.suits(type_))

    def _of_class(self, java_class: JavaClass, static: bool) -> Items:
        java = self._java()
        for name in java.names(java_class, static):
            if overloads := java.member(java_class, name, static):
                first, more = overloads[0], len(overloads) - 1
                is_class = first.signature.startswith(("class ", "interface ", "enum "))
                kind = (
                    _As.Method
                    if first.parameters is not None
                    else _As.Class
                    if is_class
                    else _As.Field
                )
                yield _item(
                    name, kind, first.signature + f" (and {more} more)" * bool(more), first.comment
                )

    def _fields(self, holder: tree.Node) -> Items:
        """Those that a literal or a pattern has not given yet."""
        written = getattr(holder, "type", None) or getattr(holder, "stream", None)
        if isinstance(holder, tree.Update) and self._probe:
            rows = self._probe.type_of(holder.target)
            owner = rows and rows.parts and self._names.findings.member_of(rows.parts[0])
            declaration = self._names.meaning_of(owner or None)
        elif isinstance(written, tree.NamedType):
            last = token_at(self._names.file, written.end - 1)
            declaration = self._names.used_at(self._names.file.tokens.starts[last])
        else:
            return
        given = {each.name for each in getattr(holder, "fields", ())}
        for each in declaration.members.values() if isinstance(declaration, Declaration) else ():
            if each.kind is Kind.FIELD and each.name not in given:
                yield self._declared(each)

    def _variants(self) -> Items:
        *_, match, arm, _ = self._nodes[:1] + self._nodes
        is_outermost = isinstance(match, tree.Match) and isinstance(arm, tree.MatchArm)
        subject = self._probe.type_of(match.subject) if self._probe and is_outermost else None  # type: ignore[attr-defined]
        if isinstance(union := subject and present(subject), ty.UnionType):
            targets = (self._names.findings.member_of(union, each.name) for each in union.variants)
            found = map(self._names.meaning_of, targets)
            yield from (self._declared(each) for each in found if isinstance(each, Declaration))
        else:
            values = self._scope.values.items()
            yield from (
                self._symbol(n, s) for n, s in values if isinstance(s, VariantSymbol | Namespace)
            )

    def _symbol(
        self, name: str, symbol: Symbol | TypeSymbol, owner: Symbol | None = None
    ) -> lsp.CompletionItem:
        meaning = self._names.meaning_of(self._names.findings.target_of(symbol, name, owner))
        item = (
            self._declared(meaning)
            if isinstance(meaning, Declaration)
            else _item(name, _As.Variable)
        )
        item.label = name
        if isinstance(symbol, Local):
            item.detail = self._spelled(symbol.variable.type)
        return item

    def _declared(self, declaration: Declaration) -> lsp.CompletionItem:
        kind = _KINDS.get(declaration.kind, _As.Variable)
        signature = str(Signature(self._workspace, declaration, checked=False))
        return _item(declaration.name, kind, signature, comment_of(declaration))

    def _field(self, owner: ty.Type, field: ty.Field, *variant: str) -> lsp.CompletionItem:
        declared = self._names.meaning_of(
            self._names.findings.member_of(owner, *variant, field.name)
        )
        comment = comment_of(declared) if isinstance(declared, Declaration) else ""
        return _item(field.name, _As.Field, self._spelled(field.type), comment)

    def _built_in(self, name: str) -> lsp.CompletionItem:
        known = BUILT_INS.get(name)
        return _item(name, _As.Function, *((known.signature, known.summary) if known else ()))

    def _importing(self, item: lsp.CompletionItem, path: str) -> lsp.CompletionItem:
        edit = importing.adding_import(self._file, path)
        item.additional_text_edits = self._session.lines(self._file).edits([edit])
        return item

    def _spelled(self, type_: ty.Type) -> str:
        return as_text(type_pieces(self._workspace, self._file, type_))

    def _java(self) -> Java:
        return Java.of(self._workspace, self._file.path)
