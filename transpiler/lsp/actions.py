"""Edits on request: formatting, and the quick fixes of diagnostics."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate

from lsprotocol import types as lsp

from transpiler.diagnostics import CompileError, Diagnostic, Fix, Suggestion
from transpiler.java_api.errors import ClassFileError
from transpiler.lsp import importing
from transpiler.lsp.java import Java
from transpiler.lsp.publishing import as_protocol
from transpiler.lsp.session import Session
from transpiler.workspace.files import File
from transpiler.workspace.outline import token_at
from transpiler.workspace.tidy import formatted

OPTIONS = lsp.CodeActionOptions(code_action_kinds=[lsp.CodeActionKind.QuickFix])

_UNKNOWN_NAME = ("nothing ", "there is no type named", "there is no function named")
# Comparing more lines than this takes longer than sending them all.
_MOST_LINES_COMPARED = 3_000


def formatting(session: Session, params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit]:
    """Only the lines that change are sent, so that the editor's marks stay. A file that does not
    parse is left alone: its errors are on show already."""
    file = session.file_of(params.text_document)
    try:
        text = formatted(session.workspace, file.source, file.path)
    except CompileError:
        return []
    old, new = (re.findall(r".*\n|.+", each) for each in (file.source.text, text))
    starts = list(accumulate(map(len, old), initial=0))
    changes = [("equal" if old == new else "replace", 0, len(old), 0, len(new))]
    if len(old) <= _MOST_LINES_COMPARED:
        changes = [*SequenceMatcher(None, old, new).get_opcodes()]
    return session.lines(file).edits(
        (starts[first], starts[last], "".join(new[begin:end]))
        for kind, first, last, begin, end in changes
        if kind != "equal"
    )


def quick_fixes(session: Session, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    file, workspace = session.file_of(params.text_document), session.workspace
    lines, wanted = session.lines(file), params.range
    if params.context.only and lsp.CodeActionKind.QuickFix not in params.context.only:
        return []
    actions: dict[str, lsp.CodeAction] = {}
    for found in workspace.errors(file.path) + workspace.warnings(file.path):
        shown = as_protocol(lines, found)
        if shown.range.start.line <= wanted.end.line and wanted.start.line <= shown.range.end.line:
            for at, fix in enumerate(_fixes(session, file, found)):
                edit = lsp.WorkspaceEdit({params.text_document.uri: lines.edits(fix.edits)})
                action = lsp.CodeAction(
                    fix.title, lsp.CodeActionKind.QuickFix, [shown], is_preferred=not at, edit=edit
                )
                actions.setdefault(repr(fix.edits), action)
    return list(actions.values())


def _fixes(session: Session, file: File, found: Diagnostic) -> Iterator[Fix]:
    if found.fix:
        yield found.fix
    if found.message.startswith(_UNKNOWN_NAME):
        for path in _imports_for(session, file, found.start):
            yield Fix(f'Import "{path}"', [importing.adding_import(file, path)])
    if isinstance(hint := found.hint, Suggestion):
        text = file.source.text[found.start : found.end]
        slips = list(re.finditer(rf"(?<!\w){re.escape(hint.wrong)}(?!\w)", text))
        if slips:
            # `a.b` is about its last word, and `a: b` about its first.
            slip = slips[-1] if slips[-1].end() == len(text) and ":" not in text else slips[0]
            edit = found.start + slip.start(), found.start + slip.end(), hint.right
            yield Fix(f"Change to `{hint.right}`", [edit])


def _imports_for(session: Session, file: File, offset: int) -> Iterator[str]:
    """Where several libraries have the name, those that export what follows it."""
    at = token_at(file, offset)
    name, dot, member = file.tokens.texts[at : at + 3]
    if dot == ".":
        session.survey()
        named = list(importing.libraries_named(session, file, name))
        exporting = [
            each
            for each in named
            if any(e.name == member for e in importing.exports_of(session.workspace, each.library))
        ]
        yield from (each.path for each in exporting or named)
    if name[:1].isupper():
        try:
            yield from Java.of(session.workspace, file.path).imports_named(name)
        except ClassFileError:
            return
