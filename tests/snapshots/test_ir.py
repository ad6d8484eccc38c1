"""The IR of each ir/NAME.mochi, as each back end gets it. MOCHI_UPDATE=1 writes it again."""

from pathlib import Path

import pytest

from tests.snapshots.updating import assert_holds
from transpiler.back_ends import BACK_ENDS
from transpiler.driver.project.frontend import compile_project
from transpiler.driver.project.loading import load_project
from transpiler.inputs import Options
from transpiler.ir.printer import show_library

PROGRAMS = sorted(Path(__file__).with_name("ir").glob("*.mochi"))


@pytest.mark.parametrize("back_end", BACK_ENDS)
@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_ir(path, back_end):
    [library] = compile_project(load_project(str(path)), Options(BACK_ENDS[back_end].target))
    assert_holds(path.with_suffix(f".{back_end}.ir"), show_library(library) + "\n")
