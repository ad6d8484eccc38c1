"""Checks libraries on demand, and again only when their text or an import's interface changes."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from transpiler.check.interface import Interface
from transpiler.check.library import Analysis, analyse
from transpiler.check.model.findings import Word
from transpiler.diagnostics import CompileError, Diagnostic
from transpiler.driver.errors import BuildError, internal_error
from transpiler.driver.project.libraries import EXTENSION, FoundLibrary
from transpiler.inputs import LibrarySource, Options
from transpiler.java_api.class_path import ClassPath
from transpiler.lint import lint_checked, lint_package
from transpiler.source import is_rule
from transpiler.syntax import tree
from transpiler.target import Target
from transpiler.workspace.files import File, Files
from transpiler.workspace.graph import Graph, Roots, name_of

Classes = Callable[[], ClassPath]
# From the files with `@maven` lines, the repository, the source roots, and whom to tell of each
# other file that it reads. `BackEnd.classes_at_hand` is one.
FindClasses = Callable[[list[tree.File], str, list[str], Callable[[str], None]], Classes | None]

# An analysis holds the library's IR. Others are made again when they are asked for.
_ANALYSES_KEPT = 12


@dataclass
class Checked:
    # The versions of its files, and for each import, that library's interface.
    inputs: tuple[object, ...]
    interface: Interface
    errors: list[Diagnostic]
    warnings: list[Diagnostic]
    # Those of this library and the ones below it that have `@maven` lines.
    maven_files: frozenset[str]
    uses_java: bool


class Workspace:
    """Paths are `canonical`. Without `find_classes`, what comes from Java is `any`."""

    def __init__(
        self,
        target: Target,
        find_classes: FindClasses | None = None,
        roots: Sequence[str] = (),
        programs: Collection[str] = (),
    ) -> None:
        self.files = Files()
        self.graph = Graph(self.files, Roots(self.files, roots), programs)
        # The files whose diagnostics may have changed. Whoever shows them takes them out.
        self.affected: dict[str, None] = {}
        # For each `@maven` coordinate, the entries of its jars, if they are known.
        self.artifacts: Mapping[str, frozenset[str]] = {}
        self._target = target
        self._find_classes = find_classes
        self._roots = roots
        self._programs = programs
        self._checked: dict[str, Checked] = {}
        self._analyses: dict[str, Analysis] = {}
        self._fresh: set[FoundLibrary] = set()
        self._classes: dict[object, Classes | None] = {}
        self._lacks_jars = False
        self._lints: dict[tuple[str, ...], tuple[list[File], list[Diagnostic]]] = {}

    def edit(self, path: str, text: str | None) -> None:
        """`None` goes back to the text on the disk."""
        before, existed = self.files.known(path), self.files.is_file(path)
        self.files.edit(path, text)
        self.affected[path] = None
        if existed != self.files.is_file(path):
            self._forget_graph(self.graph.roots)
        elif before is not None:
            self._replaced(before)

    @contextmanager
    def trying(self, texts: Mapping[str, str]) -> Iterator[None]:
        """Inside it, the files have these texts."""
        files = self.files
        before = {p: files[p].source.text if files.is_edited(p) else None for p in texts}
        try:
            for path, text in texts.items():
                self.edit(path, text)
            yield
        finally:
            for path, earlier in before.items():
                self.edit(path, earlier)

    def refresh(self, retry: bool = False) -> bool:
        """Takes in what has changed on the disk. With `retry`, it looks again for missing jars."""
        changed = self.files.changed_on_disk()
        for path in changed:
            if before := self.files.known(path):
                self.files.edit(path, None)
                self.affected[path] = None
                self._replaced(before)
        others = [path for path in changed if not self.files.known(path)]
        is_a_setting = any(not p.endswith(EXTENSION) and not os.path.isdir(p) for p in others)
        if is_a_setting or (retry and self._lacks_jars):
            self._checked, self._analyses, self._classes, self._lacks_jars = {}, {}, {}, False
            self._forget_graph(Roots(self.files, self._roots))
        elif others or not all(map(self.files.is_file, changed)):
            self._forget_graph(Roots(self.files, self._roots))
        return bool(changed)

    def _replaced(self, before: File) -> None:
        now, graph = self.files[before.path], self.graph
        if (before.package, before.imports) != (now.package, now.imports):
            self._forget_graph(graph.roots)
        elif before is not now:
            self.affected |= dict.fromkeys(graph.package_files(now.path))
            pending = list(graph.holding.get(now.path, ()))
            while pending:
                if (library := pending.pop()) in self._fresh:
                    self._fresh.remove(library)
                    self.affected |= dict.fromkeys(library.files)
                    pending += graph.importers.get(library, ())

    def _forget_graph(self, roots: Roots) -> None:
        self.affected |= dict.fromkeys(self.graph.holding)
        self.graph = Graph(self.files, roots, self._programs)
        self._fresh.clear()
        self._lints.clear()

    def checked(self, library: FoundLibrary) -> Checked:
        pending = [library]
        while pending:
            top = pending[-1]
            stale = [each for each in top.imports.values() if each not in self._fresh]
            if top not in self._fresh and stale:
                pending += stale
            elif pending.pop() not in self._fresh:
                self._check(top)
                self._fresh.add(top)
        return self._checked[name_of(library)]

    def _check(self, library: FoundLibrary) -> None:
        name, files = name_of(library), [self.files[path] for path in library.files]
        imports = {key: self._checked[name_of(each)] for key, each in library.imports.items()}
        mavens = frozenset(file.path for file in files if file.tree.mavens).union(
            *(each.maven_files for each in imports.values())
        )
        inputs = (
            files,
            {key: each.interface for key, each in imports.items()},
            sorted(tree.dump(self.files[path].tree.mavens) for path in mavens),
            self.graph.meant_package(library),
        )
        before = self._checked.get(name)
        if before and before.inputs == inputs:
            return
        uses_java = any(each.uses_java for each in imports.values()) or any(map(_uses_java, files))
        checked = Checked(inputs, Interface(name, {}), [], [], mavens, uses_java)
        self._checked[name] = checked
        self._analyses.pop(name, None)
        try:
            analysis = self._keep(name, self._analyse(library, files))
        except Exception as error:  # noqa: BLE001 (the other libraries are still of use)
            checked.errors = [Diagnostic(files[-1].source, 0, 0, *internal_error(error))]
            checked.interface = before.interface if before else checked.interface
            return
        is_same = before and before.interface.sections == analysis.interface.sections
        checked.interface = before.interface if before and is_same else analysis.interface
        sources = [file.source for file in files]
        checked.errors = [each for each in analysis.errors if each.source in sources]
        checked.warnings = lint_checked(analysis.findings, sources)

    def analysis(self, library: FoundLibrary) -> Analysis:
        self.checked(library)
        kept = self._analyses.pop(name_of(library), None)
        files = [self.files[path] for path in library.files]
        return self._keep(name_of(library), kept or self._analyse(library, files))

    def probe(self, variant: File, offset: int) -> Analysis:
        """With another text for one file. Nothing of it is kept."""
        library = self.graph.library_of(variant.path)
        self.checked(library)
        files = [variant if path == variant.path else self.files[path] for path in library.files]
        return self._analyse(library, files, (variant.path, offset))

    def _keep(self, name: str, analysis: Analysis) -> Analysis:
        self._analyses[name] = analysis
        if len(self._analyses) > _ANALYSES_KEPT:
            del self._analyses[next(iter(self._analyses))]
        return analysis

    def _analyse(
        self, library: FoundLibrary, files: list[File], probed: Word | None = None
    ) -> Analysis:
        imports = {key: name_of(each) for key, each in library.imports.items()}
        sources, meant = [file.source for file in files], self.graph.meant_package(library)
        source = LibrarySource(name_of(library), sources, imports, meant_package=meant)
        interfaces = {name: self._checked[name].interface for name in imports.values()}
        classes, problems = self._classes_with_problems(library)
        options = Options(self._target, tests=True, java_classes=classes)
        analysis = analyse(source, [file.parsed for file in files], interfaces, options, probed)
        if problems:
            # The jars that are missing would have had them.
            others = (
                e for e in analysis.errors if not e.message.startswith("there is no Java class")
            )
            analysis.errors = [*problems, *others]
        return analysis

    def classes_for(self, path: str) -> Classes | None:
        self.checked(library := self.graph.library_of(path))
        return self._classes_with_problems(library)[0]

    def _classes_with_problems(
        self, library: FoundLibrary
    ) -> tuple[Classes | None, list[Diagnostic]]:
        trees = [self.files[p].tree for p in sorted(self._checked[name_of(library)].maven_files)]
        directory = os.path.dirname(library.files[0])
        if self._find_classes is None or library.is_standard:
            return None, []
        try:
            return self._classes_of(trees, directory), []
        except CompileError as error:
            problems = error.diagnostics
        except BuildError as error:
            own = (each for each in trees if each.source.path in library.files)
            problems = [
                Diagnostic(each.source, each.mavens[0].start, each.mavens[0].end, str(error))
                for each in own
            ]
        self._lacks_jars = True
        return self._classes_of([], directory), problems

    def _classes_of(self, trees: list[tree.File], directory: str) -> Classes | None:
        assert self._find_classes
        # Only Pants builds the Java files that lie beside Mochi's.
        repository = self.graph.roots.repository_of(directory)
        roots = self.graph.roots.tried_from(directory) if repository else []
        key = repository, frozenset(roots), *sorted({tree.dump(each.mavens) for each in trees})
        if key not in self._classes:
            self._classes[key] = self._find_classes(
                trees, repository or directory, roots, self.files.watch
            )
        return self._classes[key]

    def errors(self, path: str) -> list[Diagnostic]:
        """Those that `mochic check` would report in the file."""
        file, library = self.files[path], self.graph.library_of(path)
        bad_imports = {
            node.start: Diagnostic(
                file.source, node.path_start, node.path_end, bad.message, bad.hint
            )
            for node in file.tree.imports
            if (bad := self.graph.problems.get((path, node.path)))
        }
        found = list(bad_imports.values())
        for error in self.checked(library).errors:
            if error.source is file.source:
                found += [error] * (error.start not in bad_imports)
            elif self._is_caused_by(library, error) and file.tree.package:
                # A test file's declarations can clash with those of its package.
                place = f"{os.path.basename(error.source.path)}:{error.source.line(error.start)}"
                span = file.tree.package.start, file.tree.package.end
                found.append(
                    Diagnostic(file.source, *span, f"{place}: {error.message}", error.hint)
                )
        return _once_each(found)

    def _is_caused_by(self, library: FoundLibrary, error: Diagnostic) -> bool:
        own = self.checked(self.graph.library_of(error.source.path))
        return own is not self.checked(library) and not any(
            (each.source, each.start) == (error.source, error.start) for each in own.errors
        )

    def warnings(self, path: str) -> list[Diagnostic]:
        """There are none while a file of the package has a syntax error, which may hide a use."""
        paths = tuple(self.graph.package_files(path))
        files = [self.files[each] for each in paths]
        if is_rule(path) or any(file.parsed.errors for file in files):
            return []
        if paths not in self._lints or self._lints[paths][0] != files:
            trees = [file.tree for file in files]
            self._lints[paths] = files, lint_package(trees, self.artifacts, self.graph)
        found = self._lints[paths][1] + self.checked(self.graph.library_of(path)).warnings
        return _once_each(each for each in found if each.source.path == path)


def _once_each(found: Iterable[Diagnostic]) -> list[Diagnostic]:
    return sorted({(d.start, d.message): d for d in found}.values(), key=lambda d: d.start)


def _uses_java(file: File) -> bool:
    return any(each.language == "java" for each in file.tree.imports) or any(
        isinstance(each, tree.ExternJavaFun) for each in file.tree.statements
    )
