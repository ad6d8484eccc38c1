"""The outline of a document, and the search of all declarations by name."""

from __future__ import annotations

import re

from lsprotocol import types as lsp

from transpiler.lsp.session import Session
from transpiler.syntax import tree
from transpiler.workspace.outline import Declaration, Kind, outline_of
from transpiler.workspace.signatures import Signature

_MOST_FOUND = 500
_KINDS = {
    Kind.FUNCTION: lsp.SymbolKind.Function,
    Kind.METHOD: lsp.SymbolKind.Method,
    Kind.VARIABLE: lsp.SymbolKind.Variable,
    Kind.TYPE: lsp.SymbolKind.Struct,
    Kind.FIELD: lsp.SymbolKind.Field,
    Kind.VARIANT: lsp.SymbolKind.EnumMember,
}


def _kind(declaration: Declaration) -> lsp.SymbolKind:
    is_union = isinstance(declaration.node, tree.UnionDecl)
    return lsp.SymbolKind.Enum if is_union else _KINDS[declaration.kind]


def in_document(session: Session, params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol]:
    file = session.file_of(params.text_document)
    lines = session.lines(file)

    def symbol(each: Declaration) -> lsp.DocumentSymbol:
        return lsp.DocumentSymbol(
            each.name,
            _kind(each),
            lines.range(each.node.start, each.node.end),
            lines.range(each.start, each.end),
            detail=str(Signature(session.workspace, each, checked=False)),
            children=list(map(symbol, each.members.values())) or None,
        )

    found = [symbol(each) for each in outline_of(file).top_level if each.kind in _KINDS]
    for node in file.tree.statements:
        if isinstance(node, tree.Test):
            whole, word = (lines.range(node.start, end) for end in (node.end, node.body.start))
            found.append(
                lsp.DocumentSymbol(f'test "{node.name}"', lsp.SymbolKind.Event, whole, word)
            )
    return sorted(found, key=lambda each: each.range.start)


def in_workspace(
    session: Session, params: lsp.WorkspaceSymbolParams
) -> list[lsp.SymbolInformation]:
    """A name matches if it has the query's letters in order. The closest come first."""
    query = params.query.casefold()
    letters = re.compile("".join(f"[^{c}]*+{c}" for c in map(re.escape, query)))
    top = (each for file in session.all_files() for each in outline_of(file).top_level)
    every = (
        each for outer in top if outer.kind in _KINDS for each in (outer, *outer.members.values())
    )
    found = [each for each in every if letters.match(each.name.casefold())]
    found.sort(key=lambda each: (query not in each.name.casefold(), len(each.name)))
    return [
        lsp.SymbolInformation(
            session.location_of(each),
            each.name,
            _kind(each),
            container_name=each.parent.name if each.parent else each.file.package or None,
        )
        for each in found[:_MOST_FOUND]
    ]
