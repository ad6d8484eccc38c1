"""A recursive-descent parser, in layers that each extend the one before:

cursor, headers, types, expressions, forms (expressions that start with a keyword), statements,
declarations.
"""

from __future__ import annotations

from transpiler.diagnostics import CompileError
from transpiler.source import SourceFile
from transpiler.syntax import tree
from transpiler.syntax.lexer import Tokens
from transpiler.syntax.partial import Partial


def parse(source: SourceFile) -> tree.File:
    """Raises `CompileError` with every syntax error found.

    At the limit of nesting this needs a recursion limit of about 3,000.
    """
    return parse_tokens(Tokens(source))


def parse_leniently(source: SourceFile) -> Partial:
    """All that can be read of a file that may have syntax errors."""
    from transpiler.syntax.parser.declarations import DeclarationParser

    try:
        tokens = Tokens(source)
    except CompileError as error:
        return Partial(tree.File(0, 0, source, None, [], [], []), error.diagnostics, [], set())
    return DeclarationParser(tokens).partial_file()


def parse_tokens(tokens: Tokens) -> tree.File:
    # Imported here so that scanning headers does not load the whole grammar.
    from transpiler.syntax.parser.declarations import DeclarationParser

    parsed = DeclarationParser(tokens).partial_file()
    if parsed.errors:
        raise CompileError(parsed.errors)
    return parsed.file
