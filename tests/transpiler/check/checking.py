"""Runs the checker alone."""

from transpiler.back_ends import TARGETS
from transpiler.check.library import check
from transpiler.diagnostics import CompileError
from transpiler.driver.stack import on_deep_stack
from transpiler.inputs import LibrarySource, Options
from transpiler.source import SourceFile


def checked(text, name="main", interfaces=None, target="jvm", **options):
    """An import's text is the name of its library."""
    interfaces = interfaces or {}
    path = f"{name}.mochi"
    source = LibrarySource(name, [SourceFile(path, text)], {(path, n): n for n in interfaces})
    return on_deep_stack(lambda: check(source, interfaces, Options(TARGETS[target], **options)))


def messages(text, **options):
    try:
        checked(text, **options)
    except CompileError as error:
        return [diagnostic.message for diagnostic in error.diagnostics]
    return []
