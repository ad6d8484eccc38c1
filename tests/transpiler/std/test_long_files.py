"""Files long enough for a reader to go by earlier rows, or to take them in parts."""

import csv
import io
import json
from random import Random

import yaml

from tests.conftest import write_files

PROGRAM = """
type Part { size: int, label: string? }
type Row { id: int, share: float, text: string, count: int?, part: Part?, flags: list<bool> }
type Flat { id: int, share: float, text: string, count: int? }

for name in ["rows.jsonl", "rows.json", "rows.yaml", "aliased.yaml", "documents.yaml"] {
  print(to_json(load name as Row))
}
print(to_json(load "rows.csv" as Flat with {decimal: "."}))
print(to_json(load "marked.csv" as Flat with {delimiter: "§", decimal: "."}))
"""
BAD_ROW = 'type Row { id: int }\nimport "std/errors"\n' + "".join(
    f'print(errors.attempt(fun(): int => len(load "{name}" as Row)))\n'
    for name in ("bad.yaml", "bad.csv", "bad.jsonl")
)
TEXTS = ["", "a", " b ", "é§", "李", "😀", 'say "x"', "a,b", "one\n- two", "\\u0041/", "\t", "id"]


def some_rows(random, count=500):
    def row(number):
        fields = {
            "id": random.choice([number, -number, 10**17 + number, 2**63 - 1]),
            "share": round(
                random.uniform(-1, 1) * 10 ** random.randint(0, 17), random.randint(0, 16)
            ),
            "text": random.choice(TEXTS) + random.choice(TEXTS),
            "flags": [random.random() < 0.5 for _ in range(random.randint(0, 2))],
        }
        if random.random() < 0.5:
            fields["count"] = random.choice([None, number])
        if random.random() < 0.5:
            fields["part"] = {"size": number} | random.choice([{}, {"label": "x"}])
        if random.random() < 0.3:
            fields[f"unknown {random.randrange(150)}"] = [{"id": 1}]
        items = list(fields.items())
        return dict(random.sample(items, len(items)) if random.random() < 0.2 else items)

    return [row(number) for number in range(count)]


def flat(row):
    return {name: row.get(name) for name in ("id", "share", "text", "count")}


def typed(row):
    part = row.get("part") and {"label": None} | row["part"]
    return flat(row) | {"part": part, "flags": row["flags"]}


def as_json(row, random):
    separators = random.choice([(", ", ": "), (",", ":"), (" ,  ", " :  ")])
    return json.dumps(row, separators=separators, ensure_ascii=random.random() < 0.5)


def as_table(rows, delimiter):
    table = io.StringIO()
    writer = csv.DictWriter(table, flat({}), delimiter=delimiter)
    writer.writeheader()
    writer.writerows(map(flat, rows))
    return table.getvalue()


def test_every_row_is_what_python_wrote(snippets, tmp_path):
    random = Random(1)
    rows = some_rows(random)
    lines = [as_json(row, random) for row in rows]
    listed = yaml.safe_dump(rows, allow_unicode=True, sort_keys=False)
    # The row that is there twice gets an anchor, far from its alias.
    repeated = [*rows, rows[200]]
    texts = {
        "rows.jsonl": "\r\n".join(lines),
        "rows.json": "[" + ",\n".join(lines) + "]",
        "rows.yaml": listed,
        "aliased.yaml": yaml.safe_dump(repeated),
        "documents.yaml": f"{listed}---\n{listed}",
        "rows.csv": as_table(rows, ","),
        "marked.csv": as_table(rows, "§"),
    }
    write_files(tmp_path / "data", {name: text.encode() for name, text in texts.items()})
    printed = snippets.output(PROGRAM, data=tmp_path / "data").split("\n")[:-1]
    expected = [[*map(typed, each)] for each in (rows, rows, rows, repeated, rows + rows)]
    expected += [[*map(flat, rows)]] * 2
    for name, line, wanted in zip(texts, printed, expected, strict=True):
        loaded = [row | {"share": float(row["share"])} for row in json.loads(line)]
        assert loaded == wanted, name


def test_a_bad_row_far_into_a_file_has_its_line(snippets, tmp_path):
    texts = {
        "bad.yaml": "# Ids\n" + "- id: 1\n  more: 2\n" * 3000 + "- id: x\n" + "- id: 1\n" * 3000,
        "bad.csv": "id\n" + "1\n\n" * 3000 + "x\n",
        "bad.jsonl": "\n" + '{"id": 1}\n\n' * 3000 + '{"id": "x"}\n',
    }
    write_files(tmp_path / "data", {name: text.encode() for name, text in texts.items()})
    printed = snippets.output(BAD_ROW, data=tmp_path / "data").split("\n")[:-1]
    for name, line in zip(texts, printed, strict=True):
        assert f"{name}, line 6002: " in line
