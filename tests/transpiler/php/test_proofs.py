"""What the compiler proves of indexes, sums and lists, against the reference machine."""

import os
from ast import literal_eval
from collections import defaultdict

import pytest

from tests.batch import Program, run_programs
from tests.fuzz.compiling import compile_files
from tests.fuzz.machine import Machine
from tests.fuzz.values import Panic
from tests.transpiler.php.index_programs import index_program
from transpiler.analysis import bounds as analysis
from transpiler.analysis.bounds import Bounds
from transpiler.analysis.confinement import Confinement
from transpiler.analysis.effects import Effects
from transpiler.driver.files import write_tree
from transpiler.inputs import Options
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.php.emit import generate
from transpiler.php.target import PHP

SEEDS = range(*map(int, os.environ.get("MOCHI_PROOF_SEEDS", "0:60").split(":")))


class Witness(Machine):
    """Holds each claim to the values that a run meets."""

    def __init__(self, library):
        effects = Effects(library)
        self.bounds = Bounds(library, effects, Confinement(library, effects))
        self.last = {}
        super().__init__([library])

    def _value(self, node, frame, loans):
        for operand in node.operands:
            self.last.pop(operand, None)
        try:
            value = self.last[node] = super()._value(node, frame, loans)
        except Panic:
            is_own = all(operand in self.last for operand in node.operands)
            assert not (is_own and node in self.bounds.in_range), f"line {node.line} missed"
            raise
        if node.type is ty.INT:
            least, greatest = self.bounds.of(node)
            assert least <= value <= greatest
        if isinstance(node, ir.Intrinsic) and node.op in ("add", "subtract", "multiply"):
            left, right = (self.last[operand] for operand in node.operands)
            exact = {"add": left + right, "subtract": left - right, "multiply": left * right}
            assert self.bounds.may_wrap(node) or value == exact[node.op], (
                f"line {node.line} wrapped"
            )
        return value


def lowered(text):
    [library] = compile_files({"main.mochi": text}, Options(PHP))
    return library


def test_no_run_breaks_a_claim():
    for seed in SEEDS:
        Witness(lowered(index_program(seed)))


def test_a_false_claim_is_noticed(monkeypatch):
    monkeypatch.setattr(analysis, "forgetting", lambda facts, *_: facts)
    with pytest.raises(AssertionError):
        test_no_run_breaks_a_claim()


@pytest.mark.parametrize(("back_end", "seeds"), [("php", SEEDS), ("c-sanitized", SEEDS[::5])])
def test_a_back_end_prints_what_the_machine_does(tmp_path, back_end, seeds):
    files = {f"p{seed}.mochi": index_program(seed) for seed in seeds}
    main = "".join(f'import "./p{seed}"\n' for seed in seeds)
    headed = {name: f'print("== {name}")\n{text}' for name, text in files.items()}
    write_tree(str(tmp_path), {**headed, "main.mochi": main})
    program = Program(tmp_path / "main.mochi")
    outcome = run_programs([program], back_end)[program]
    assert outcome.stderr == ""
    outputs = [each.splitlines() for each in outcome.stdout.split("== ")[1:]]
    assert len(outputs) == len(files)
    for name, *printed in outputs:
        run = Machine(compile_files({name: files[name]}, None), copying=True)
        expected = [" ".join(map(str, literal_eval(line))) for line in run.output]
        assert printed == expected, name


HEAP = """
fun sink(heap: list<int>) {
  var at = 0
  while 2 * at + 1 < len(heap) {
    var child = 2 * at + 1
    if child + 1 < len(heap) && heap[child + 1] < heap[child] { child = child + 1 }
    heap[child] = heap[child] / 2
    at = child
  }
}
var heap = [3, 2, 1]
sink(heap)
heap = heap[:len(heap) - 1]
print(len(heap))
"""


@pytest.mark.parametrize(
    ("text", "present", "absent"),
    [
        (HEAP, ["array &$heap", "array_pop"], ["isset", "is_float", "Vector", "collectCycles"]),
        (HEAP + "let same = [heap]\nprint(same, heap)", ["Vector $heap"], ["&$heap"]),
        (HEAP.replace("child + 1 < len", "child < len"), ["isset($heap[$child + 1])"], []),
        ("let all: list<any> = [1]\nall[0] = all", ["collectCycles"], []),
    ],
)
def test_a_test_is_left_out_only_with_a_proof(text, present, absent):
    [code] = generate(lowered(text), defaultdict(dict), {}).values()
    assert [it for it in (*present, *absent) if it in code] == present
