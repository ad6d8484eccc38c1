"""Requirements as a source file gives them, and what became of them."""

import pytest

from transpiler.maven.requirement import MavenError, Requirement
from transpiler.source import SourceFile
from transpiler.syntax.parser import parse

COMMAND = "./pants generate-lockfiles"


def source(*pragmas):
    return parse(SourceFile("app/main.mochi", "".join(f"@maven({p})\n" for p in pragmas)))


def wanting(*pragmas):
    file = source(*(p if '"' in p else f'"{p}"' for p in pragmas))
    return [Requirement.from_pragma(file.source, pragma) for pragma in file.mavens]


def failure(function, *arguments, **options):
    with pytest.raises(MavenError) as caught:
        function(*arguments, **options)
    return str(caught.value)


def versions(locked):
    return {name: jar.coordinate.version for name, jar in locked.jars.items()}
