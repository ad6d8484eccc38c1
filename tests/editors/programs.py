"""The programs at hand. `MOCHI_EDITOR_CORPUS` names one more directory of them."""

import os
from pathlib import Path

from tests.editors.client import CHECKOUT
from transpiler.source import SourceFile
from transpiler.workspace.files import File

CORPUS = os.environ.get("MOCHI_EDITOR_CORPUS")


def that_parse(*directories):
    every = [*(CHECKOUT / each for each in directories), *([Path(CORPUS)] if CORPUS else [])]
    paths = (path for directory in every for path in sorted(directory.rglob("*.mochi")))
    files = (File(SourceFile.from_bytes(str(path), path.read_bytes())) for path in paths)
    return [file for file in files if not file.parsed.errors]
