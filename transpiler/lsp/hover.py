"""The type and the doc comment of what is under the cursor."""

from __future__ import annotations

import re

from lsprotocol import types as lsp

from transpiler.check.model.findings import Unplaced
from transpiler.ir import types as ty
from transpiler.java_api.errors import ClassFileError
from transpiler.lsp.builtins import BUILT_INS
from transpiler.lsp.java import Java, Shown
from transpiler.lsp.session import Session
from transpiler.syntax import tree
from transpiler.workspace.comments import comment_of, introduction_of
from transpiler.workspace.names import Meaning, Names
from transpiler.workspace.outline import Declaration, nodes_around, word_at
from transpiler.workspace.signatures import Signature, as_text, type_pieces


def markdown(code: str, prose: str = "", language: str = "mochi") -> lsp.MarkupContent:
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", code))])
    block = f"{fence}{language}\n{code}\n{fence}" if code else ""
    return lsp.MarkupContent(lsp.MarkupKind.Markdown, "\n\n".join(filter(None, (block, prose))))


def hover(session: Session, params: lsp.HoverParams) -> lsp.Hover | None:
    file, offset = session.place(params)
    names = Names(session.workspace, file)
    try:
        if found := names.at(offset):
            start, end = found.start, found.end
            contents = _of_name(names, found.meaning, file.source.text[start:end])
        else:
            start, end = word_at(file, offset)
            contents = _of_expression(names, offset) if start <= offset < end else None
    except ClassFileError:
        return None
    return lsp.Hover(contents, session.lines(file).range(start, end)) if contents else None


def _of_name(names: Names, meaning: Meaning, text: str) -> lsp.MarkupContent | None:
    workspace = names.workspace
    if isinstance(meaning, Unplaced):
        known = BUILT_INS.get(text)
        return markdown(known.signature, known.summary) if known else None
    if not isinstance(meaning, Declaration):
        return _of_java(Java.of(workspace, names.file.path).named_by(meaning))
    signature = as_text(Signature(workspace, meaning, checked=True).pieces(wrap=True))
    if not isinstance(node := meaning.node, tree.Import):
        variable = names.findings.variables.get((meaning.file.path, meaning.start))
        if variable and meaning.is_in_generic and not getattr(node, "type", None):
            return markdown(signature, f"In one instance of the generic code, `{variable.type}`.")
        return markdown(signature, comment_of(meaning))
    if node.language == "java":
        symbol = names.findings.imports.get((meaning.file.path, node.start))
        return _of_java(Java.of(workspace, names.file.path).named_by(symbol))
    library = workspace.graph.imported(meaning.file.path, node)
    introductions = [introduction_of(workspace.files[p]) for p in library.files] if library else []
    return markdown(signature, "\n\n".join(filter(None, introductions)))


def _of_java(overloads: list[Shown]) -> lsp.MarkupContent | None:
    comment = next((each.comment for each in overloads if each.comment), "")
    code = "\n".join(each.signature for each in overloads)
    return markdown(code, comment, "java") if overloads else None


def _of_expression(names: Names, offset: int) -> lsp.MarkupContent | None:
    file, types = names.file, names.findings.types
    *_, holder, node = file.tree, *nodes_around(file.tree, offset)
    if isinstance(node, tree.Field) and (overloads := java_member(names, node)):
        return _of_java(overloads)
    if isinstance(holder, tree.MapEntry) and holder.bare and node is holder.key:
        node = holder.value
    type_ = types.get((file.path, node.start, node.end)) if isinstance(node, tree.Expr) else None
    if type_ is None or type_ is ty.UNIT:
        return None
    label = f"{node.name}: " if isinstance(node, tree.Field | tree.Name) else ""
    return markdown(label + as_text(type_pieces(names.workspace, file, type_)))


def java_member(names: Names, node: tree.Field) -> list[Shown]:
    """If the field's target is a Java object."""
    receiver = names.findings.types.get((names.file.path, node.target.start, node.target.end))
    if receiver is None or not ty.mentions_foreign(receiver):
        return []
    java = Java.of(names.workspace, names.file.path)
    java_class = java.class_of(receiver)
    return java.member(java_class, node.name, static=False) if java_class else []
