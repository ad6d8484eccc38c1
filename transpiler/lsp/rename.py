"""Renames a declaration everywhere. The result is checked before it is offered."""

from __future__ import annotations

import os
import unicodedata

from lsprotocol import types as lsp

from transpiler.diagnostics import Edit, edited
from transpiler.lsp import navigation
from transpiler.lsp.session import MOST_DIRECTORIES, AtPosition, Refused, Session
from transpiler.source import SourceFile, is_standard
from transpiler.syntax import tree
from transpiler.syntax.lexer import NAME
from transpiler.workspace.checking import Workspace
from transpiler.workspace.files import File
from transpiler.workspace.names import Names, Occurrence, prelude
from transpiler.workspace.outline import Declaration, Kind, outline_of

_Place = tuple[str, int]


def prepare(session: Session, params: AtPosition) -> lsp.Range:
    _renamable(session, params)
    file, offset = session.place(params)
    found = Names(session.workspace, file).at(offset)
    assert found
    return session.lines(file).range(found.start, found.end)


def rename(session: Session, params: lsp.RenameParams) -> lsp.WorkspaceEdit:
    workspace, everything = session.workspace, session.all_files()
    declaration = _renamable(session, params)
    name = unicodedata.normalize("NFC", params.new_name)
    tokens = File(SourceFile("", name)).tokens
    if (tokens.kinds[0], tokens.texts[0]) != (NAME, name) or name == "_":
        raise Refused(f"`{name}` cannot be a name.")
    if name == declaration.name:
        return lsp.WorkspaceEdit(changes={})
    if not (session.is_surveyed_whole or navigation.is_local(declaration)):
        raise Refused(f"This folder has over {MOST_DIRECTORIES:,} directories. Open a smaller one.")
    if twin := next((each for each in _peers(workspace, declaration) if each.name == name), None):
        raise Refused(f"There is already a `{name}`, at {_shown(twin.file, twin.start)}.")
    reach = navigation.within_reach(workspace, declaration, everything)
    files = navigation.mentioning(reach, declaration, name)
    for file in files:
        _require_understood(workspace, file, declaration.name)
    edits: dict[File, list[Edit]] = {}
    for file, use in navigation.uses_of(workspace, declaration, files):
        edits.setdefault(file, []).append(_edit(file, use, declaration, name))
    changes = {session.uri_of(f.path): session.lines(f).edits(each) for f, each in edits.items()}
    _try_out(workspace, declaration, name, edits, reach if len(reach) < 50 else files)
    return lsp.WorkspaceEdit(changes=changes)


def _renamable(session: Session, params: AtPosition) -> Declaration:
    declaration = navigation.declaration_at(session, params)
    if declaration is None:
        raise Refused("There is nothing here that a Mochi file declares.")
    if declaration.file is prelude() or is_standard(declaration.file.path):
        raise Refused(f"`{declaration.name}` belongs to the standard library.")
    if isinstance(declaration.node, tree.ExternFun):
        raise Refused(f"`{declaration.name}` is the name of a C function.")
    if isinstance(declaration.holder, tree.RecordType):
        raise Refused("The uses of an anonymous record's field cannot be told from any other's.")
    return declaration


def _peers(workspace: Workspace, declaration: Declaration) -> list[Declaration]:
    """Those that its name must differ from, even if no use would be taken for another's."""
    file, kind = declaration.file, declaration.kind
    found = [each for each in outline_of(file).at.values() if each.holder is declaration.holder]
    if kind is Kind.VARIANT or (declaration.is_top_level and kind is not Kind.IMPORT):
        outlines = (
            outline_of(workspace.files[p]) for p in workspace.graph.package_files(file.path)
        )
        top = [each for outline in outlines for each in outline.top_level]
        found += [each for each in top if each.kind is not Kind.IMPORT]
        # Two unions may each have a variant of one name.
        members = (each for outer in top for each in outer.members.values())
        found += [each for each in members if each.kind is Kind.VARIANT is not kind]
    types = (Kind.TYPE, Kind.TYPE_PARAMETER)
    return [each for each in found if (each.kind in types) == (declaration.kind in types)]


def _require_understood(workspace: Workspace, file: File, name: str) -> None:
    """An error may have kept the checker from a use, which would then keep its old name."""
    if not workspace.errors(file.path):
        return
    known = {each.start for each in navigation.occurrences_in(workspace, file)}
    for text, start in zip(file.tokens.texts, file.tokens.starts, strict=False):
        if text == name and start not in known:
            place = _shown(file, start)
            raise Refused(f"An error hides what `{name}` means at {place}. Mend that file first.")


def _edit(file: File, use: Occurrence, declaration: Declaration, name: str) -> Edit:
    old = file.source.text[use.start : use.end]
    if use.is_shorthand:
        name = f"{name}: {old}" if declaration.kind is Kind.FIELD else f"{old}: {name}"
    elif declaration.kind is Kind.IMPORT and old.startswith('"'):
        name = f"{old} as {name}"
    return use.start, use.end, name


def _try_out(
    workspace: Workspace,
    declaration: Declaration,
    name: str,
    edits: dict[File, list[Edit]],
    files: list[File],
) -> None:
    """Afterwards, the words that were changed must be its uses, and there must be no new error."""
    expected: dict[_Place, _Place] = {}
    for file, each in edits.items():
        shift = 0
        for start, end, text in sorted(each):
            is_first = declaration.kind is Kind.FIELD
            inside = 0 if is_first else len(text) - len(name)
            expected[file.path, start] = file.path, start + shift + inside
            shift += len(text) - (end - start)
    paths = [file.path for file in files]
    before = {path: len(workspace.errors(path)) for path in paths}
    path, start = expected[declaration.file.path, declaration.start]
    with workspace.trying({f.path: edited(f.source.text, each) for f, each in edits.items()}):
        now = [workspace.files[each] for each in paths]
        for file in now:
            if len(errors := workspace.errors(file.path)) > before[file.path]:
                error = next((each for each in errors if name in each.message), errors[0])
                raise Refused(f"It would not compile: {_shown(file, error.start)}: {error.message}")
        declarations = outline_of(workspace.files[path]).at.values()
        renamed = next((each for each in declarations if each.start == start), None)
        uses = navigation.uses_of(workspace, renamed, now) if renamed else ()
        if differing := {(f.path, use.start) for f, use in uses} ^ set(expected.values()):
            place = _shown(workspace.files[min(differing)[0]], min(differing)[1])
            raise Refused(f"It would clash with another `{name}`, at {place}.")


def _shown(file: File, offset: int) -> str:
    return f"{os.path.basename(file.path)}:{file.source.line(offset)}"
