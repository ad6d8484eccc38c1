"""One editor's view of a workspace: its folders, its open documents and its units of position."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol
from urllib.parse import quote, unquote, urlsplit

from lsprotocol import types as lsp

from transpiler.driver.project.libraries import EXTENSION
from transpiler.lsp.positions import Lines
from transpiler.source import is_standard
from transpiler.workspace.checking import Workspace
from transpiler.workspace.files import File, canonical, on_disk
from transpiler.workspace.outline import Declaration

MOST_DIRECTORIES = 50_000
_NOT_SOURCES = ("dist", "node_modules")
# Where a document that has no file is taken to be. Nothing is there.
_NOWHERE = "/dev/null"


class Refused(Exception):
    """A request that cannot be met. The message says why, to the user."""


class AtPosition(Protocol):
    """The parameters of any request about one place."""

    text_document: lsp.TextDocumentIdentifier
    position: lsp.Position


@dataclass
class Document:
    uri: str
    version: int
    text: str


class Session:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.encoding = "utf-16"
        self.folders: list[str] = []
        self.documents: dict[str, Document] = {}
        # The Mochi files of the folders, as `survey` last found them.
        self.sources: set[str] = set()
        self.is_surveyed_whole = True

    def path_of(self, uri: str) -> str:
        parts = urlsplit(uri)
        if parts.scheme != "file":
            return f"{_NOWHERE}/{quote(uri, safe='')}/document{EXTENSION}"
        return canonical(unquote(parts.path, errors="surrogateescape"))

    def uri_of(self, path: str) -> str:
        document = self.documents.get(path)
        return document.uri if document else Path(on_disk(path)).as_uri()

    def file_of(self, document: lsp.TextDocumentIdentifier) -> File:
        return self.workspace.files[self.path_of(document.uri)]

    def place(self, params: AtPosition) -> tuple[File, int]:
        file = self.file_of(params.text_document)
        return file, self.lines(file).offset(params.position)

    def lines(self, file: File) -> Lines:
        if not isinstance(lines := file.derived.get(Lines), Lines):
            document = self.documents.get(file.path)
            original = document.text if document else ""
            lines = file.derived[Lines] = Lines(file.source.text, self.encoding, original)
        return lines

    def location(self, file: File, start: int, end: int) -> lsp.Location:
        return lsp.Location(self.uri_of(file.path), self.lines(file).range(start, end))

    def location_of(self, declaration: Declaration) -> lsp.Location:
        return self.location(declaration.file, declaration.start, declaration.end)

    def open(self, uri: str, version: int, text: str) -> str:
        path = self.path_of(uri)
        self.documents[path] = Document(uri, version, text)
        self.workspace.edit(path, text)
        self.workspace.files[path].derived.pop(Lines, None)
        return path

    def change(
        self, uri: str, version: int, changes: Iterable[lsp.TextDocumentContentChangeEvent]
    ) -> str:
        document = self.documents.get(self.path_of(uri))
        text = document.text if document else ""
        for change in changes:
            if isinstance(change, lsp.TextDocumentContentChangePartial):
                start, end = Lines(text, self.encoding).span(change.range)
                text = text[:start] + change.text + text[max(start, end) :]
            else:
                text = change.text
        return self.open(uri, version, text)

    def close(self, uri: str) -> None:
        self.documents.pop(path := self.path_of(uri), None)
        self.workspace.edit(path, None)

    def survey(self) -> None:
        """Finds the folders' files, and those of the repository around each open document."""
        workspace, pending = self.workspace, list(self.folders)
        for directory in (os.path.dirname(p) for p in self.documents if not is_standard(p)):
            is_stray = not (self.folders or directory.startswith(_NOWHERE))
            repository = workspace.graph.roots.repository_of(directory)
            pending += [repository] if repository else [directory] * is_stray
        found: set[str] = set()
        seen: set[str] = set()
        while pending and len(seen) < MOST_DIRECTORIES:
            if (directory := pending.pop()) not in seen:
                seen.add(directory)
                for name in workspace.files.names_in(directory):
                    path = os.path.join(directory, name)
                    if name.endswith(EXTENSION) and workspace.files.is_file(path):
                        found.add(canonical(path))
                    elif name not in _NOT_SOURCES and not os.path.islink(path):
                        pending.append(path)
        self.is_surveyed_whole = not pending
        workspace.affected |= dict.fromkeys(sorted(found ^ self.sources))
        self.sources = found

    def all_files(self) -> list[File]:
        """As they are on the disk now, with each in the graph."""
        self.workspace.refresh()
        self.survey()
        paths = sorted(self.sources | self.documents.keys())
        for path in paths:
            self.workspace.graph.library_of(path)
        return [self.workspace.files[path] for path in paths]
