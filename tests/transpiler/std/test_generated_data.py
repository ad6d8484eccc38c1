"""Generated rows, against Python's own readers and writers of each format, on every back end."""

import csv
import io
import json
from random import Random

import yaml

from tests.conftest import write_files

FILES = 40
PROGRAM = """
type Row { text: string, count: int, share: float, flag: bool?, tags: list<string> }
type Note { text: string }

fun shown(path: string): string {
  return to_json(readFile(path))
}

for number in 0..args()[0] as int {
  for ending in [".csv", ".json", ".jsonl", ".yaml"] {
    let rows = load (str(number) + ending) as Row
    let notes = from row in rows select Note { text: row.text }
    save rows to "rows" + ending
    save notes to "notes" + ending
    let again = load ("rows" + ending) as Row
    let is_kept = again == rows && (load ("notes" + ending) as Note) == notes
    print("[" + join([to_json(rows), str(is_kept), shown("rows" + ending)], ",") + "]")
  }
}
"""
PIECES = [
    *("", "", " ", "a", "text", ",", ";", "|", "\t", '"', "'", "\n", "\r\n", "\\", "sep=", "007"),
    *(
        "1e3",
        "true",
        "null",
        "~",
        "no",
        "- ",
        ": ",
        " #",
        "[",
        "{",
        "<<",
        "&a",
        "*a",
        "!",
        "%",
        "é",
    ),
    *("😀", "\x7f", "\x85", "\u2028", "\ufeff", "\x01", "\\ud83d", "---"),
]
SHARES = [0.0, 1.0, -2.5, 0.1, 1e6, 1234567.5, 1e-6, 1e-7, 1e21, 1e20, 5e-324, 1.5e300]


def some_rows(random):
    def text():
        return "".join(random.choices(PIECES, k=random.randint(1, 3)))

    return [
        {
            "text": text(),
            "count": random.choice([0, -1, 7, 2**63 - 1, -(2**63)]),
            "share": random.choice([*SHARES, random.random()]),
            "flag": random.choice([True, False, None]),
            "tags": [text() for _ in range(random.randint(0, 2))],
        }
        for _ in range(random.randint(1, 5))
    ]


def written(rows, random):
    table = io.StringIO()
    quoting = random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.DictWriter(table, rows[0], delimiter=random.choice(",;|\t"), quoting=quoting)
    writer.writeheader()
    writer.writerows({**row, "tags": json.dumps(row["tags"])} for row in rows)
    return {
        ".csv": table.getvalue(),
        ".json": json.dumps(
            rows, indent=random.choice([None, 1]), ensure_ascii=random.random() < 0.5
        ),
        ".jsonl": "".join(json.dumps(row) + "\n" for row in rows),
        ".yaml": yaml.safe_dump(rows, default_flow_style=random.choice([False, True, None])),
    }


def from_table(text):
    rows = csv.DictReader(io.StringIO(text, newline=""))
    return [{k: v if k == "text" else json.loads(v or "null") for k, v in r.items()} for r in rows]


READERS = {
    ".csv": from_table,
    ".json": json.loads,
    ".jsonl": lambda text: [json.loads(line) for line in text.split("\n")[:-1]],
    ".yaml": yaml.safe_load,
}


def test_what_python_writes_loads_and_what_is_saved_loads_again_in_both(snippets, tmp_path):
    tables = [some_rows(Random(seed)) for seed in range(FILES)]
    for number, rows in enumerate(tables):
        texts = written(rows, Random(number))
        write_files(tmp_path / "data", {f"{number}{e}": t.encode() for e, t in texts.items()})
    printed = snippets.output(PROGRAM, arguments=(str(FILES),), data=tmp_path / "data")
    lines = iter(printed.split("\n"))
    for number, rows in enumerate(tables):
        for ending, read in READERS.items():
            loaded, is_kept, saved = json.loads(next(lines))
            assert (loaded, is_kept, read(saved)) == (rows, True, rows), f"{number}{ending}"
