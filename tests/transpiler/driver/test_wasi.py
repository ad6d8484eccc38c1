"""`rust-wasm32-wasip1`, run under wasmtime."""

import os

import pytest
from wasmtime import Trap

from tests.wasi import run_wasi, wasi_rust

PROGRAM = """\
import "std/random"
type Row { name: string, size: int }
fun depth(n: int): int {
  return if n == 0 { 0 } else { depth(n - 1) * 3 % 7 + 1 }
}

let action = args()[0]
if action == "rows" {
  let rows = load "rows.csv" as Row with { format: "csv", header: true }
  print(from row in rows sort by -row.size select upper(row.name), 1048576 * 1048576, 0.1 + 0.2)
} else if action == "depth" {
  print(depth(args()[1] as int) > 0)
} else if action == "exit" {
  exit(if random.secure_bytes(16) == random.secure_bytes(16) { 8 } else { 7 })
} else {
  print("before")
  print([1][len(action)])
}
"""


def test_files_arguments_statuses_and_panics(mochic):
    mochic.write({"a.mochi": PROGRAM, "rows.csv": "name,size\né,1\nb,2\n"})
    path = {"PATH": f"{wasi_rust()}/bin:{os.environ['PATH']}"}
    mochic("build", "--target", "rust-wasm32-wasip1", "-o", "a.wasm", "a.mochi", env=path)
    module = mochic.directory / "a.wasm"
    status, output, _ = run_wasi(module, "rows", directory=mochic.directory)
    assert (status, output) == (0, '["B", "É"] 1099511627776 0.30000000000000004\n')
    assert run_wasi(module, "exit") == (7, "", "")
    assert run_wasi(module, "depth", "5000") == (0, "true\n", "")
    status, output, error = run_wasi(module, "panic")
    assert (status, output) == (1, "before\n")
    assert error.startswith("a.mochi:17: panic: ")
    with pytest.raises(Trap, match="call stack exhausted"):
        run_wasi(module, "depth", "100000000")


@pytest.mark.parametrize("source", ["try { print(1) } catch e { }", 'let a: any = fetch "u"'])
def test_what_wasi_lacks_is_refused_at_its_line(mochic, source):
    mochic.write({"a.mochi": f"\n{source}"})
    arguments = ("build", "--target", "rust-wasm32-wasip1", "-o", "a.wasm", "a.mochi")
    assert "a.mochi:2:" in mochic(*arguments, status=1).stderr
