"""Files as people save them give the same rows, or the same advice, on every back end."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

import pytest

from tests.batch import BACK_ENDS, Program
from tests.conftest import write_files

TYPES = """
type Price { item: string, price: float }
type Stock { item: string, count: int, note: string?, fresh: bool? }
type Event { at: time }
"""


@dataclass(frozen=True)
class Case:
    name: str
    content: str | bytes
    row: str
    # What `to_json` gives, or, after `!`, a part of the message.
    expected: str
    options: str = "{}"

    def write(self, directory):
        load = f'load "{self.name}" as {self.row} with {self.options}'
        content = self.content.encode() if isinstance(self.content, str) else self.content
        write_files(directory, {"main.mochi": f"{TYPES}print(to_json({load}))", self.name: content})
        return Program(directory / "main.mochi", data=directory)


def prices(*values):
    return "[" + ",".join(f'{{"item":"a","price":{value}}}' for value in values) + "]"


def events(*times):
    return "[" + ",".join(f'{{"at":"2024-03-05T{each}Z"}}' for each in times) + "]"


LONG = "12345678901234567891"
CAFE = '[{"item":"café €","price":1}]'
CASES = [
    Case("long.csv", f"card\n{LONG}\n", "any", f'[{{"card":{LONG}}}]'),
    Case("long.json", f"[{LONG}, -{LONG}]", "any", f"[{LONG},-{LONG}]"),
    Case("long.yaml", f"- {LONG}", "any", f"[{LONG}]"),
    Case(
        "semicolons.csv",
        "item;count;price, EUR\ntea;2;1,50\n",
        "map<string, string>",
        '[{"count":"2","item":"tea","price, EUR":"1,50"}]',
    ),
    Case("either.csv", "a,b;c\n1,2;3\n", "any", '!line 1: both "," and ";" could part the cells'),
    Case(
        "comma.csv",
        "item;price\na;1,5\na;-1.234,25\na;0,125\n",
        "Price",
        prices(1.5, -1234.25, 0.125),
    ),
    Case("thousands.csv", "item;price\na;1,200\n", "Price", '!add `with {decimal: ","}`'),
    Case(
        "mixed.csv",
        "item;price\na;1.200\na;2,5\n",
        "Price",
        '!line 2: field "price" of Price: "1.200"',
    ),
    Case(
        "told.csv", "item;price\na;1,200\na;1.200\n", "Price", prices(1.2, 1200), '{decimal: ","}'
    ),
    Case(
        "point.csv",
        'item,price\na,"1,200"\na,1.200\n',
        "Price",
        prices(1200, 1.2),
        '{decimal: "."}',
    ),
    Case("plain.csv", 'item,price\na,1.200\na,"1,234.5"\n', "Price", prices(1.2, 1234.5)),
    Case(
        "short.csv",
        "item,count,note,fresh\na,1\nb,2,x,T\n",
        "Stock",
        '[{"count":1,"fresh":null,"item":"a","note":null},'
        '{"count":2,"fresh":true,"item":"b","note":"x"}]',
    ),
    Case("shorter.csv", "item,count,note\na\n", "Stock", "!line 2: this row has 1 cell"),
    Case("blank.csv", 'item,price\n,\n"",""\na,1\n', "Price", prices(1)),
    Case(
        "quote.tsv",
        'title\tsize\n"Green" tea\t"5\n',
        "any",
        '[{"size":"\\"5","title":"\\"Green\\" tea"}]',
    ),
    Case(
        "dates.csv",
        "at\n2024-03-05\n2024/3/5\n2024-03-05 10:00:00+00:00\n2024-03-05 11:00+0100\n"
        "2024-03-05 9:30:00.5 UTC\n2024-03-05 05:00:00-05\n",
        "Event",
        events("00:00:00", "00:00:00", "10:00:00", "10:00:00", "09:30:00.5", "10:00:00"),
    ),
    Case("american.csv", "at\n03/05/2024\n", "Event", "!could have its day or its month first"),
    Case("leap.csv", "at\n2023-02-29\n", "Event", "!is not a time like"),
    Case("excel.csv", "item,price\ncafé €,1".encode("cp1252"), "Price", "!`with {encoding: "),
    Case("wide.csv", "item,price\na,1".encode("utf-16-le"), "Price", '!or `"utf-16"`'),
    Case(
        "ansi.csv",
        "item,price\ncafé €,1".encode("cp1252"),
        "Price",
        CAFE,
        '{encoding: "windows-1252"}',
    ),
    *(
        Case(
            f"{name}.csv",
            "\ufeffitem\tprice\r\ncafé €\t1".encode(name),
            "Price",
            CAFE,
            '{encoding: "utf-16"}',
        )
        for name in ("utf-16-le", "utf-16-be")
    ),
    Case("repeated.json", '{"item": "b", "item": "a", "price": 1}', "Price", prices(1)),
    Case(
        "half.json",
        '["cut \\ud83d", "\\ud83d\\ude00", "\\\\ud83d"]',
        "string",
        '["cut \ufffd","😀","\\\\ud83d"]',
    ),
    Case("old-mac.jsonl", '{"a": 1}\r{"a": 2}\r', "any", '[{"a":1},{"a":2}]'),
    Case("deep.json", "[" * 600, "any", "!nested more than 512 deep"),
    Case("keys.json", '{"1": 2, "x": 3}', "map<int, int>", '!row 1: cannot convert "x" to int'),
    Case("comma.json", "[1,\n2,,]", "any", "!line 2, column 3: invalid JSON: "),
    Case("comma.yaml", "a: [::1]\nb: [1,, 2]", "any", "!line 2, column 7: invalid YAML: "),
    Case(
        "deep.yaml", "a:\n " + "- " * 600, "any", "!line 2: the YAML is nested more than 512 deep"
    ),
    Case(
        "aliases.yaml",
        "- &a0 x\n" + "".join(f"- &a{n + 1} [{f'*a{n},' * 10}]\n" for n in range(9)),
        "any",
        "!line 8: aliases stand for over 10000000 values",
    ),
]


class Written:
    """A case with its files on disk, which is done only if it is run."""

    def __init__(self, case):
        self.case = case

    @property
    def program(self):
        if "made" not in vars(self):
            self.made = self.case.write(Path(mkdtemp(dir=self.directory)))
        return self.made


@pytest.fixture(scope="module", autouse=True)
def directory(tmp_path_factory):
    Written.directory = tmp_path_factory.mktemp("files")


@pytest.mark.parametrize("back_end", BACK_ENDS)
@pytest.mark.parametrize("case", [pytest.param(Written(each), id=each.name) for each in CASES])
def test_load(case, back_end, batched):
    outcome, expected = batched(back_end)[case], case.case.expected
    if expected.startswith("!"):
        assert outcome.status == 1, str(outcome)
        assert outcome.stderr.startswith(f"main.mochi:5: panic: {case.case.name}, ")
        assert expected[1:] in outcome.stderr
    else:
        assert (outcome.stdout, outcome.stderr) == (expected + "\n", "")
