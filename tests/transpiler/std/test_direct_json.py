"""The reader that goes straight to a type, against the platform's parser and Python's."""

import json
from random import Random

from tests.conftest import write_files

TEXTS = 1500
# The direct reader gives up at a byte-order mark, so the parser reads a text that has one.
PROGRAM = """
import "std/data"

type Shape = Dot | Box(side: int, label: string?)
type Row { id: int, unit_price: float, name: string?, shapes: list<Shape>, extra: map<string, any> }

fun typed(text: string): string {
  try {
    let row: Row = data.from_json(text)
    return to_json(row)
  } catch problem {
    return "refused"
  }
}

fun untyped(text: string): string {
  try {
    let value: any = data.from_json(text)
    return "read"
  } catch problem {
    return "refused"
  }
}

let texts = load "texts.json" as string
for text in texts {
  print(to_json([typed(text), typed("\\ufeff" + text), untyped(text)]))
}
"""
ROWS = [
    {"id": 1, "unit_price": 2.5, "name": "a\né", "shapes": [], "extra": {"k": [1, None, 0.5]}},
    {"Unit Price": 1e3, "id": "7", "shapes": ["Dot", {"__name": "Box", "side": -3}], "extra": {}},
    {"id": 2**63 - 1, "unit_price": 0, "name": 12, "shapes": [], "extra": {"a": True}, "b": {}},
]
PIECES = [*'{}[],:"\\-+.e0 \t\x01', "", "", "null", "true", "00", '"id":2,', '"ID":3,', '"a":1,']


def mutated(random):
    text = json.dumps(random.choice(ROWS), ensure_ascii=random.random() < 0.5)
    for _ in range(random.randint(0, 2)):
        at = random.randrange(len(text))
        text = text[:at] + random.choice(PIECES) + text[at + random.randint(0, 2) :]
    return text


def is_json(text):
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


def test_it_reads_what_the_parser_does_and_refuses_what_python_does(snippets, tmp_path):
    texts = [mutated(Random(seed)) for seed in range(TEXTS)]
    write_files(tmp_path / "data", {"texts.json": json.dumps(texts).encode()})
    printed = snippets.output(PROGRAM, data=tmp_path / "data")
    results = [json.loads(line) for line in printed.split("\n")[:-1]]
    for text, (direct, parsed, untyped) in zip(texts, results, strict=True):
        assert direct == parsed, text
        assert (untyped == "read") == is_json(text), text
    assert TEXTS / 4 < sum(direct != "refused" for direct, _, _ in results) < TEXTS * 3 / 4
