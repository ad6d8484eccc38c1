"""Measures `load` against the public YAML test suite, github.com/yaml/yaml-test-suite.

python -m tests.transpiler.std.yaml_suite DIRECTORY

DIRECTORY is a checkout of its `data` branch. A case counts if it must be refused or has a JSON
form. The others have keys that no row can have, and only show whether the back ends agree.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.batch import BACK_ENDS, Program, run_programs

_PROGRAM = """
for path in args() {
  try {
    print(to_json(load path as any))
  } catch code {
    print("null")
  }
}
"""


def load_all(paths, back_end):
    """The rows of each file, or None if it is refused."""
    with TemporaryDirectory() as directory:
        source = Path(directory, "main.mochi")
        source.write_text(_PROGRAM)
        program = Program(source, arguments=tuple(str(path.absolute()) for path in paths))
        outcome = run_programs([program], back_end)[program]
    assert outcome.status == 0, str(outcome)
    return [json.loads(line) for line in outcome.stdout.split("\n")[:-1]]


def _rows(text):
    """Of JSON documents, one after another."""
    rows = []
    while text := text.lstrip():
        document, end = json.JSONDecoder().raw_decode(text)
        rows += document if type(document) is list else [] if document is None else [document]
        text = text[end:]
    return rows


def main(directory):
    files = sorted(directory.glob("????/**/in.yaml"))
    files = [path for path in files if path.relative_to(directory).parts[0] not in ("name", "tags")]
    names = [path.parent.relative_to(directory).as_posix() for path in files]
    expected = {}
    for name in names:
        if (directory / name / "error").exists():
            expected[name] = None
        elif (form := directory / name / "in.json").exists():
            expected[name] = _rows(form.read_text(encoding="utf-8"))
    results = [dict(zip(names, load_all(files, each), strict=True)) for each in BACK_ENDS]
    for back_end, found in zip(BACK_ENDS, results, strict=True):
        wrong = [name for name in expected if found[name] != expected[name]]
        print(f"{back_end}: {len(expected) - len(wrong)} of {len(expected)} right. Wrong:", *wrong)
    differing = [name for name in names if any(each[name] != results[0][name] for each in results)]
    print(f"The same on {len(names) - len(differing)} of {len(names)}. Different:", *differing)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
