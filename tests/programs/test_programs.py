"""Each NAME.mochi under this directory that has a NAME.out or a NAME.err is a case.

NAME.out   its exact standard output
NAME.in    its standard input
NAME.err   beside a NAME.out: text that standard error must contain; the status must then be 1.
           Alone: the exact diagnostics with which the program is refused.

Other .mochi files are there to be imported. A program called main.mochi runs in a copy of its
directory, so it can read data files. Comments at the top of a program may say:

// only: rust c     // status: 3        // args: a "b c"        // env: NAME=value
// strict_int       // run its tests

With MOCHI_UPDATE=1, the .out and .err files that do not match are written again.
"""

import re
import shlex
from pathlib import Path

import pytest

from tests.batch import BACK_ENDS, Program, Stage
from tests.snapshots.updating import assert_holds

HERE = Path(__file__).parent


class Case:
    def __init__(self, path):
        self.name = path.relative_to(HERE).with_suffix("").as_posix()
        self.out, self.err, stdin = (path.with_suffix(each) for each in (".out", ".err", ".in"))
        comments = re.match(r"(//.*\n)*", path.read_text("utf-8", "replace"))[0]
        said = dict(re.findall(r"(?m)^// ([\w ]+)(?:: (.*))?$", comments))
        self.back_ends = said["only"].split() if "only" in said else BACK_ENDS
        self.status = int(said.get("status", self.err.exists()))
        self.program = Program(
            path,
            stdin=stdin.read_bytes() if stdin.exists() else b"",
            tests="run its tests" in said,
            arguments=tuple(shlex.split(said.get("args", ""))),
            environment=tuple(tuple(v.split("=", 1)) for v in shlex.split(said.get("env", ""))),
            data=path.parent if path.stem == "main" else None,
            strict_int="strict_int" in said,
        )


CASES = [
    Case(path)
    for path in sorted(HERE.rglob("*.mochi"))
    if path.with_suffix(".out").exists() or path.with_suffix(".err").exists()
]


@pytest.mark.parametrize(
    ("case", "back_end"),
    [pytest.param(c, each, id=f"{c.name}-{each}") for c in CASES for each in c.back_ends],
)
def test_program(case, back_end, batched):
    outcome = batched(back_end)[case]
    if not case.out.exists():
        assert outcome.stage is Stage.REFUSED, str(outcome)
        assert_holds(case.err, outcome.stderr + "\n")
        return
    assert outcome.status == case.status, str(outcome)
    assert_holds(case.out, outcome.stdout)
    if case.err.exists() and case.err.read_text("utf-8").strip() not in outcome.stderr:
        assert_holds(case.err, outcome.stderr)
