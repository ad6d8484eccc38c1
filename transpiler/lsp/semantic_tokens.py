"""Colours a whole file, so that an editor without a grammar has that too."""

from __future__ import annotations

import re
from collections.abc import Iterator

from lsprotocol import types as lsp

from transpiler.check.java.symbols import ClassSymbol
from transpiler.check.model.findings import Unplaced
from transpiler.check.typing.resolution import BUILT_IN_TYPES
from transpiler.lsp.session import Session
from transpiler.source import is_standard
from transpiler.syntax import lexer, tree
from transpiler.workspace.files import File
from transpiler.workspace.names import Names, Occurrence, prelude
from transpiler.workspace.outline import Declaration, Kind, token_at

_TYPES = (
    *("namespace", "type", "class", "enum", "typeParameter", "parameter", "variable", "property"),
    *("enumMember", "function", "method", "keyword", "comment", "string", "number"),
)
_MODIFIERS = ("declaration", "readonly", "defaultLibrary")
_DECLARATION, _READONLY, _DEFAULT_LIBRARY = 1, 2, 4
LEGEND = lsp.SemanticTokensLegend(list(_TYPES), list(_MODIFIERS))

_BY_KIND = {
    Kind.FUNCTION: "function",
    Kind.METHOD: "method",
    Kind.VARIABLE: "variable",
    Kind.PARAMETER: "parameter",
    Kind.TYPE: "type",
    Kind.TYPE_PARAMETER: "typeParameter",
    Kind.FIELD: "property",
    Kind.VARIANT: "enumMember",
    Kind.IMPORT: "namespace",
}
_LITERALS = {lexer.STRING: "string", lexer.INT: "number", lexer.FLOAT: "number"}
_COMMENT = re.compile(lexer.COMMENT, re.DOTALL)
_LINE = re.compile(r"[^\r\n]+")

_Colour = tuple[str, int]


def tokens(session: Session, params: lsp.SemanticTokensParams) -> lsp.SemanticTokens:
    file = session.file_of(params.text_document)
    lines, data, last = session.lines(file), [], lsp.Position(0, 0)
    for start, end, (kind, modifiers) in _coloured(Names(session.workspace, file)):
        # Not every editor takes a token of several lines.
        for part in _LINE.finditer(file.source.text, start, end):
            here = lines.position(part.start())
            down, length = (
                here.line - last.line,
                lines.position(part.end()).character - here.character,
            )
            across = here.character - (0 if down else last.character)
            data += [down, across, length, _TYPES.index(kind), modifiers]
            last = here
    return lsp.SemanticTokens(data)


def _coloured(names: Names) -> Iterator[tuple[int, int, _Colour]]:
    file = names.file
    colours = dict(_by_syntax(file))
    colours |= {each.start: _of_name(file, each) for each in reversed(names.occurrences())}
    lexed, previous_end = file.tokens, 0
    for kind, text, start, end in zip(
        lexed.kinds, lexed.texts, lexed.starts, lexed.ends, strict=False
    ):
        for comment in _COMMENT.finditer(file.source.text, previous_end, start):
            yield comment.start(), comment.end(), ("comment", 0)
        previous_end = end
        if kind in _LITERALS:
            yield start, end, (_LITERALS[kind], 0)
        elif start in colours and text:
            yield start, end, colours[start]
        elif text in lexer.KEYWORDS:
            yield start, end, ("keyword", 0)


def _by_syntax(file: File) -> Iterator[tuple[int, _Colour]]:
    """For the names that the checker has not placed. Any other word like `from` is a keyword."""
    starts = file.tokens.starts
    called = set()
    for node in tree.walk(file.tree):
        if isinstance(node, tree.Call):
            called.add(node.callee)
        elif isinstance(node, tree.MapEntry) and node.bare:
            called.add(node.key)
            yield node.start, ("property", 0)
        elif isinstance(node, tree.Name) and node not in called:
            yield node.start, ("variable", 0)
        elif (
            isinstance(node, tree.Name) and file.tokens.texts[token_at(file, node.start) + 1] == "("
        ):
            yield node.start, ("function", 0)
        elif isinstance(node, tree.Field):
            yield (
                starts[token_at(file, node.end - 1)],
                ("method" if node in called else "property", 0),
            )
        elif isinstance(node, tree.FieldInit | tree.FieldPattern):
            yield node.start, ("property", 0)
        elif isinstance(node, tree.NamedType) and file.source.text[node.start] != "[":
            first = token_at(file, node.start)
            for at, part in enumerate(node.parts):
                yield starts[first + 2 * at], ("type", _DEFAULT_LIBRARY * (part in BUILT_IN_TYPES))
        elif isinstance(node, tree.Package):
            yield starts[token_at(file, node.end - 1)], ("namespace", _DECLARATION)


def _of_name(file: File, found: Occurrence) -> _Colour:
    meaning = found.meaning
    if isinstance(meaning, Unplaced):
        return "function", _DEFAULT_LIBRARY
    if not isinstance(meaning, Declaration):
        kind = "method" if meaning.is_function else "property"
        return "class" if isinstance(meaning, ClassSymbol) else kind, 0
    node = meaning.node
    modifiers = _DECLARATION * ((meaning.file, meaning.start) == (file, found.start))
    modifiers |= _READONLY * (isinstance(node, tree.Let) and not node.mutable)
    modifiers |= _DEFAULT_LIBRARY * (meaning.file is prelude() or is_standard(meaning.file.path))
    if isinstance(node, tree.Import) and node.language == "java":
        return "class", modifiers
    return "enum" if isinstance(node, tree.UnionDecl) else _BY_KIND[meaning.kind], modifiers
