"""From a name to its declaration, and to its other uses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from lsprotocol import types as lsp

from transpiler.driver.project.libraries import FoundLibrary
from transpiler.lsp.session import AtPosition, Session
from transpiler.syntax import tree
from transpiler.workspace.checking import Workspace
from transpiler.workspace.files import File
from transpiler.workspace.names import Names, Occurrence, prelude
from transpiler.workspace.outline import Declaration, Kind


def declaration_at(session: Session, params: AtPosition) -> Declaration | None:
    file, offset = session.place(params)
    found = Names(session.workspace, file).at(offset)
    return found.meaning if found and isinstance(found.meaning, Declaration) else None


def definition(session: Session, params: AtPosition) -> list[lsp.Location]:
    declaration, workspace = declaration_at(session, params), session.workspace
    if declaration is None or declaration.file is prelude():
        return []
    if isinstance(declaration.node, tree.Import):
        library = workspace.graph.imported(declaration.file.path, declaration.node)
        if library:
            return [session.location(workspace.files[path], 0, 0) for path in library.files]
    return [session.location_of(declaration)]


def references(session: Session, params: lsp.ReferenceParams) -> list[lsp.Location]:
    files = session.all_files()
    declaration = declaration_at(session, params)
    if declaration is None:
        return []
    workspace = session.workspace
    candidates = mentioning(within_reach(workspace, declaration, files), declaration)
    return [
        session.location(file, use.start, use.end)
        for file, use in uses_of(workspace, declaration, candidates)
        if params.context.include_declaration
        or (file, use.start) != (declaration.file, declaration.start)
    ]


def highlights(session: Session, params: AtPosition) -> list[lsp.DocumentHighlight]:
    file, declaration = session.file_of(params.text_document), declaration_at(session, params)
    uses = uses_of(session.workspace, declaration, [file]) if declaration else ()
    return [lsp.DocumentHighlight(session.lines(file).range(use.start, use.end)) for _, use in uses]


def is_local(declaration: Declaration) -> bool:
    """Whether only its own file can name it."""
    is_member = declaration.kind in (Kind.FIELD, Kind.METHOD, Kind.VARIANT)
    is_child = isinstance(declaration.holder, tree.SupervisorDecl)
    return declaration.kind is Kind.IMPORT or not (
        declaration.is_top_level or is_member or is_child
    )


def within_reach(workspace: Workspace, declaration: Declaration, files: list[File]) -> list[File]:
    """Those of its libraries, and of all that import one of them, directly or not."""
    if is_local(declaration):
        return [declaration.file]
    if declaration.file is prelude():
        return files
    graph = workspace.graph
    pending: list[FoundLibrary] = list(graph.holding[declaration.file.path])
    seen = set(pending)
    while pending:
        fresh = [each for each in graph.importers.get(pending.pop(), ()) if each not in seen]
        seen.update(fresh)
        pending += fresh
    return [workspace.files[path] for path in sorted({p for each in seen for p in each.files})]


def mentioning(files: Iterable[File], declaration: Declaration, *others: str) -> list[File]:
    """Those that may have its name, or one of the others. The rest need no check."""
    names = declaration.name, *others
    is_plain = declaration.kind is not Kind.IMPORT and all(map(str.isascii, names))
    return [f for f in files if not is_plain or any(name in f.source.text for name in names)]


def occurrences_in(workspace: Workspace, file: File) -> Iterator[Occurrence]:
    """A file without a `package` is also a part of its directory's library, if that is imported."""
    graph = workspace.graph
    libraries = [graph.library_of(file.path), *([] if file.package else graph.holding[file.path])]
    for library in dict.fromkeys(libraries):
        yield from Names(workspace, file, workspace.analysis(library)).occurrences()


def uses_of(
    workspace: Workspace, declaration: Declaration, files: Iterable[File]
) -> Iterator[tuple[File, Occurrence]]:
    for file in files:
        found = (each for each in occurrences_in(workspace, file) if each.meaning is declaration)
        yield from ((file, each) for each in dict.fromkeys(found))
