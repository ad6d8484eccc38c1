"""Every message with which the compiler refuses a program.

A file of errors/ holds cases: `== title`, a program, `--`, and what the compiler says. In a
program, `// file: NAME` starts another file, and a first line `// target: NAME` chooses one.
`«text*N»` stands for the text N times, in which `#` counts. With MOCHI_UPDATE=1, what differs is
written again.
"""

import ast
import os
import re
import sys
from pathlib import Path

import pytest

import transpiler
from tests.snapshots.updating import assert_holds
from transpiler.back_ends import BACK_ENDS, TARGETS
from transpiler.diagnostics import CompileError, Diagnostic
from transpiler.driver.files import write_tree
from transpiler.driver.project.frontend import check_project
from transpiler.driver.project.loading import load_project
from transpiler.inputs import Options

COMPILER = Path(transpiler.__file__).parent
FILES = sorted(Path(__file__).with_name("errors").glob("*.txt"))
CASE = re.compile(r"^== (.*)\n((?:.*\n)*?)--\n((?:(?!== ).*\n)*)", re.MULTILINE)
NOT_REFUSED = "(not refused)\n"
# What the parser and the checker call to word an error.
WORDING = {"refuse", "refusal", "error", "error_on", "expected", "wrong_kind", "needs", "too_many"}
# These take seconds to reach, or need class files or interfaces that are made by hand.
LEFT_OUT = re.compile(
    "too many to prove|steps to answer|class that is hidden|not available here|no library at"
    "|except ClassFileError"
)


def repeated(match):
    return "".join(match[1].replace("#", str(number)) for number in range(int(match[2])))


def said_of(program, directory):
    text = re.sub(r"«(.*?)\*(\d+)»", repeated, program)
    _, *parts = re.split(r"(?m)^// file: (.*)\n", f"// file: main.mochi\n{text}")
    write_tree(str(directory), dict(zip(parts[::2], parts[1::2], strict=True)))
    target = re.match(r"(?:// target: (\S+))?", program)[1] or "jvm"
    os.chdir(directory)
    try:
        project = load_project("main.mochi")
        classes = BACK_ENDS["jvm"].host_classes([], str(directory.parent / "cache"))
        check_project(project, Options(TARGETS[target], java_classes=classes))
    except CompileError as error:
        return f"{error}\n"
    return NOT_REFUSED


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Each file as it should be, and the compiler's lines that were running when it spoke."""
    lines, made = set(), Diagnostic.__init__

    def noted(*arguments):
        frame = sys._getframe()
        while frame := frame.f_back:
            lines.add((frame.f_code.co_filename, frame.f_lineno))
        made(*arguments)

    def again(case):
        said = said_of(case[2], tmp_path_factory.mktemp("case"))
        return f"== {case[1]}\n{case[2]}--\n{said}\n"

    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.getbasetemp())
        patch.setattr(Diagnostic, "__init__", noted)
        texts = {path: CASE.sub(again, path.read_text("utf-8")).rstrip() + "\n" for path in FILES}
    return texts, lines


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_messages(path, run):
    assert_holds(path, run[0][path])
    assert NOT_REFUSED not in run[0][path]


def test_no_message_is_left_out(run):
    unseen = []
    for path in sorted([*COMPILER.glob("check/**/*.py"), *COMPILER.glob("syntax/parser/*.py")]):
        source = path.read_text("utf-8")
        for node in ast.walk(ast.parse(source)):
            name = isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2]
            if name in WORDING:
                span = range(node.lineno, node.end_lineno + 1)
                wording = "".join(source.splitlines()[node.lineno - 4 : node.end_lineno])
                is_seen = not run[1].isdisjoint((str(path), line) for line in span)
                if not is_seen and not LEFT_OUT.search(wording):
                    unseen.append(f"{path.relative_to(COMPILER.parent)}:{node.lineno}")
    assert not unseen, "add a case for each of:\n" + "\n".join(unseen)
