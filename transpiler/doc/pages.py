"""Writes the pages: one for each library, an index of them, and what the search reads."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from html import escape
from urllib.parse import quote

from transpiler.diagnostics import CompileError
from transpiler.doc.markup import as_html, summary_of
from transpiler.driver.errors import BuildError
from transpiler.driver.files import read_bytes
from transpiler.driver.project.libraries import TEST_ENDING, FoundLibrary
from transpiler.driver.project.standard_modules import IMPORT_PREFIX
from transpiler.source import MODULES_PREFIX
from transpiler.syntax import tree
from transpiler.workspace.checking import Workspace
from transpiler.workspace.comments import comment_of, introduction_of
from transpiler.workspace.graph import below
from transpiler.workspace.names import prelude
from transpiler.workspace.outline import Declaration, Kind, outline_of
from transpiler.workspace.signatures import Piece, Signature, as_text
from transpiler.workspace.tidy import existing, from_here

_ASSETS = ("style.css", "search.js")
_SECTIONS = {"Types": Kind.TYPE, "Values": Kind.VARIABLE, "Functions": Kind.FUNCTION}
_PAGE = """\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'self'; script-src 'self'">
<title>{title}</title>
<link rel="stylesheet" href="style.css">
</head>
<body>
<nav>
<a class="home" href="index.html">Libraries</a>
<input id="search" type="search" placeholder="Search (press /)" aria-label="Search" autocomplete="off">
<ul>
{contents}</ul>
</nav>
<main>
<section id="search-results" aria-live="polite" hidden></section>
<article id="page-content">
{body}</article>
</main>
<script src="search-index.js"></script>
<script src="search.js"></script>
</body>
</html>
"""  # noqa: E501


def site(workspace: Workspace, paths: list[str]) -> dict[str, str | bytes]:
    """For the libraries of the files, and for those whose types they name."""
    graph = workspace.graph
    chosen = [graph.library_of(each) for each in existing(paths) if not each.endswith(TEST_ENDING)]
    _require_checked(workspace, chosen)
    writer = _Site(workspace, chosen)
    if not writer.pages:
        raise BuildError(
            "these files export nothing. Put `export` before what is to be documented."
        )
    assets = {name: read_bytes(os.path.join(os.path.dirname(__file__), name)) for name in _ASSETS}
    return {**writer.files(), **assets}


def _require_checked(workspace: Workspace, libraries: list[FoundLibrary]) -> None:
    """Where Java's classes are not at hand, only the syntax of code that uses them can be."""
    errors = []
    for library in below(libraries):
        if _is_guesswork(workspace, library):
            errors += [e for path in library.files for e in workspace.files[path].parsed.errors]
        elif library.package or len(library.files) == 1:
            errors += [error for path in library.files for error in workspace.errors(path)]
        else:
            errors += workspace.checked(library).errors
    if errors:
        raise CompileError(from_here(errors))


def _is_guesswork(workspace: Workspace, library: FoundLibrary) -> bool:
    return workspace.checked(library).uses_java and not workspace.classes_for(library.files[0])


def _anchor(declaration: Declaration) -> str:
    """A type and a value may have one name."""
    outermost, *members = reversed(declaration.around)
    prefix = "type." if outermost.kind is Kind.TYPE else ""
    return prefix + ".".join(each.name for each in (outermost, *members))


class _Site:
    def __init__(self, workspace: Workspace, chosen: list[FoundLibrary]) -> None:
        self._workspace = workspace
        own = [os.path.dirname(each.place) for each in below(chosen) if not each.is_standard]
        self._base = os.path.commonpath(own) if own else "/"
        # The file of each library that has a page. It grows as signatures name other libraries.
        self.pages: dict[FoundLibrary, str] = {}
        self._index: list[tuple[str, str, str, str]] = []
        for library in sorted(filter(self._exports, dict.fromkeys(chosen)), key=self._title):
            self._page_of(library)

    def files(self) -> dict[str, str]:
        written: dict[str, str] = {}
        while unwritten := [each for each, name in self.pages.items() if name not in written]:
            written |= {self.pages[each]: self._library_page(each) for each in unwritten}
        ordered = sorted(self.pages, key=lambda each: (each.is_standard, self._title(each)))
        links = [
            f'<a href="{self.pages[each]}">{escape(self._title(each))}</a>' for each in ordered
        ]
        rows = "".join(
            f"<dt>{link}</dt><dd>{escape(summary_of(self._introduction(library)))}</dd>\n"
            for link, library in zip(links, ordered, strict=True)
        )
        contents = "".join(f"<li>{link}</li>\n" for link in links)
        body = f'<h1>Libraries</h1>\n<dl class="libraries">\n{rows}</dl>\n'
        written["index.html"] = _PAGE.format(title="Libraries", contents=contents, body=body)
        return written | {"search-index.js": f"window.searchIndex = {json.dumps(self._index)};\n"}

    def _title(self, library: FoundLibrary) -> str:
        """The path that imports it."""
        if library.is_standard:
            return IMPORT_PREFIX + library.place.removeprefix(MODULES_PREFIX).removesuffix(".mochi")
        directory, roots = os.path.dirname(library.files[0]), self._workspace.graph.roots
        declared = roots.tried_from(directory) if roots.are_declared(directory) else []
        root = next((each for each in declared if f"{directory}/".startswith(f"{each}/")), None)
        return library.name_under(root or self._base)

    def _page_of(self, library: FoundLibrary) -> str:
        if library not in self.pages:
            stem = re.sub(r"[^a-z0-9_.-]", "_", self._title(library).lower().replace("/", "."))[
                -150:
            ]
            taken, number = {"index.html", *self.pages.values()}, 1
            while (name := f"{stem.lstrip('.')}{f'-{number}' * (number > 1)}.html") in taken:
                number += 1
            self.pages[library] = name
        return self.pages[library]

    def _exports(self, library: FoundLibrary) -> list[Declaration]:
        outlines = (outline_of(self._workspace.files[path]) for path in library.files)
        return [each for outline in outlines for each in outline.top_level if each.is_exported]

    def _introduction(self, library: FoundLibrary) -> str:
        comments = (introduction_of(self._workspace.files[path]) for path in library.files)
        return "\n\n".join(filter(None, comments))

    def _library_page(self, library: FoundLibrary) -> str:
        title, introduction = self._title(library), self._introduction(library)
        self._index.append((title, "", self.pages[library], summary_of(introduction)))
        body = [
            f"<h1>{escape(title)}</h1>\n",
            f'<pre class="import">import "{escape(title)}"</pre>\n',
        ]
        body.append(as_html(introduction))
        contents = []
        for heading, kind in _SECTIONS.items():
            if section := [each for each in self._exports(library) if each.kind is kind]:
                body.append(f"<h2>{heading}</h2>\n")
                contents.append(f'<li class="heading">{heading}</li>\n')
            for each in section:
                body += self._entry(library, each)
                contents.append(
                    f'<li><a href="#{quote(_anchor(each))}">{escape(each.name)}</a></li>\n'
                )
        return _PAGE.format(title=escape(title), contents="".join(contents), body="".join(body))

    def _entry(self, library: FoundLibrary, declaration: Declaration) -> Iterator[str]:
        anchor, comment = _anchor(declaration), comment_of(declaration)
        link = f"{self.pages[library]}#{quote(anchor)}"
        name = anchor.removeprefix("type.") if declaration.around[-1].kind is Kind.TYPE else anchor
        self._index.append((name, self._title(library), link, summary_of(comment)))
        yield f'<section class="{declaration.kind.value}" id="{escape(anchor)}">\n'
        if declaration.is_top_level:
            yield f'<h3><a href="#{quote(anchor)}">{escape(declaration.name)}</a></h3>\n'
        yield f'<pre class="signature">{self._signature(library, declaration)}</pre>\n'
        yield as_html(comment)
        is_agent = isinstance(declaration.node, tree.AgentDecl)
        for member in declaration.members.values():
            # An agent's fields are its own, and a variant's are in its signature.
            if member.kind is not Kind.FIELD or not (is_agent or declaration.kind is Kind.VARIANT):
                yield from self._entry(library, member)
        yield "</section>\n"

    def _signature(self, library: FoundLibrary, declaration: Declaration) -> str:
        signature = Signature(self._workspace, declaration, checked=True)
        inferred = signature.inferred()
        if inferred and "any" in inferred.key and _is_guesswork(self._workspace, library):
            signature.infers = False
        pieces = list(signature.pieces(wrap=True))
        if declaration.members:
            # They are listed below it.
            return escape(re.split(r" [{=]", as_text(pieces), maxsplit=1)[0])
        return "".join(map(self._piece, pieces))

    def _piece(self, piece: Piece | str) -> str:
        if isinstance(piece, str):
            return escape(piece)
        named = piece.names
        if not (named and named.is_exported and named.file is not prelude()):
            return f'<span class="type-name">{escape(piece.text)}</span>'
        page = self._page_of(self._workspace.graph.library_of(named.file.path))
        return (
            f'<a class="type-name" href="{page}#{quote(_anchor(named))}">{escape(piece.text)}</a>'
        )
