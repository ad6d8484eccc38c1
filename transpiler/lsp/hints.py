"""Shows the types that a program leaves to be inferred, where it could have written them."""

from __future__ import annotations

from lsprotocol import types as lsp

from transpiler.lsp.session import Session
from transpiler.syntax import tree
from transpiler.workspace.outline import Declaration, Kind, outline_of, token_at
from transpiler.workspace.signatures import Signature, as_text, type_pieces

# Such a value spells its type already.
_EVIDENT = (tree.RecordLiteral, tree.Cast, tree.Lambda)
_LONGEST = 60


def inferred_types(session: Session, params: lsp.InlayHintParams) -> list[lsp.InlayHint]:
    file, workspace = session.file_of(params.text_document), session.workspace
    lines = session.lines(file)
    start, end = lines.span(params.range)
    hints = []
    for each in sorted(outline_of(file).at.values(), key=lambda each: each.start):
        offset = _place_of_type(each) if start <= each.start <= end else None
        if offset and (type_ := Signature(workspace, each, checked=True).inferred()):
            text = as_text(type_pieces(workspace, file, type_))
            label = f": {text if len(text) <= _LONGEST else text[:_LONGEST] + '…'}"
            hints.append(lsp.InlayHint(lines.position(offset), label, lsp.InlayHintKind.Type))
    return hints


def _place_of_type(declaration: Declaration) -> int | None:
    node, tokens = declaration.node, declaration.file.tokens
    if isinstance(node, tree.FunDecl):
        before = token_at(declaration.file, node.body.start) - 1
        return None if node.result else tokens.ends[before - (tokens.texts[before] == "=>")]
    if getattr(node, "type", None) or isinstance(getattr(node, "value", None), _EVIDENT):
        return None
    is_typed = declaration.kind in (Kind.VARIABLE, Kind.PARAMETER, Kind.FIELD)
    return declaration.end if is_typed and declaration.name != "_" else None
