"""Runs the Mochi examples of the README and of docs/ on both back ends.

A ```mochi block is checked by the block that follows it:

```output   its exact standard output; its tests, if it has any, must pass too
```error    text that the compiler's refusal, or the panic's message, must contain

Words after ```mochi: `jvm` or `rust` for that back end only, and `strict_int`.
A block of any language with `file=PATH` is a file that the later examples of the page can use.
An ```input block is the standard input of the next example.
"""

import re
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

import pytest

from tests.batch import BACK_ENDS, Program

CHECKOUT = Path(__file__).parents[2]
BLOCK = re.compile(r"^( *)```(\S*)(.*)\n((?s:.*?))^\1```$", re.MULTILINE)


class Example:
    def __init__(self, name, words, files, stdin, kind, expected, tests=False):
        self.name = name
        self.back_ends = [each for each in BACK_ENDS if each in words] or BACK_ENDS
        self.files = files
        self.kind = kind
        self.expected = expected
        self.program = Program(Path(), stdin.encode(), tests, strict_int="strict_int" in words)

    def write(self, directory):
        for name, text in self.files.items():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            (directory / name).write_text(text, "utf-8")
        self.program = replace(self.program, path=directory / "main.mochi", data=directory)


def examples_in(page):
    text = page.read_text("utf-8")
    blocks = list(BLOCK.finditer(text))
    files, stdin = {}, ""
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        language, words, body = block[2], block[3].split(), dedent(block[4])
        paths = [word.removeprefix("file=") for word in words if word.startswith("file=")]
        files |= dict.fromkeys(paths, body)
        if language == "input":
            stdin = body
        elif language == "mochi" and following and following[2] in ("output", "error"):
            line = text.count("\n", 0, block.start()) + 1
            name = f"{page.relative_to(CHECKOUT)}:{line}"
            common = words, {**files, "main.mochi": body}, stdin
            yield Example(name, *common, following[2], dedent(following[4]))
            if following[2] == "output" and re.search(r'(?m)^test "', body):
                yield Example(f"{name}-tests", *common, "tests", "", tests=True)
            stdin = ""


EXAMPLES = [
    example
    for page in sorted([*CHECKOUT.glob("README.md"), *CHECKOUT.glob("docs/**/*.md")])
    for example in examples_in(page)
]
# A batch links no C.
WITH_C = [example for example in EXAMPLES if "main.c" in example.files]
PLAIN = [example for example in EXAMPLES if example not in WITH_C]


@pytest.fixture(scope="module", autouse=True)
def _write_examples(tmp_path_factory):
    for example in EXAMPLES:
        example.write(tmp_path_factory.mktemp("example"))


@pytest.mark.parametrize(
    ("case", "back_end"),
    [pytest.param(e, each, id=f"{e.name}-{each}") for e in PLAIN for each in e.back_ends],
)
def test_example(case, back_end, batched):
    outcome = batched(back_end)[case]
    if case.kind == "error":
        assert outcome.status != 0
        assert case.expected.strip() in outcome.stderr
    else:
        assert outcome.status == 0, str(outcome)
        assert case.kind == "tests" or outcome.stdout == case.expected


@pytest.mark.parametrize("example", WITH_C, ids=lambda example: example.name)
def test_example_with_c(example, mochic):
    mochic.write(example.files)
    [back_end] = example.back_ends
    assert mochic("run", "--target", back_end, "main.mochi").stdout == example.expected
