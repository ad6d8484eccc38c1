"""The corners of YAML in which parsers differ give the same rows on every back end."""

import pytest

from tests.batch import BACK_ENDS
from tests.transpiler.std.yaml_suite import load_all

# The rows of each text, or None if it must be refused.
CASES = {
    "item: tea\n&c count: 2\n": [{"item": "tea", "count": 2}],
    "- &first item: tea\n  count: 1\n": [{"item": "tea", "count": 1}],
    "a: &k item\n*k : 2\n": [{"a": "item", "item": 2}],
    "a: &base.v1/x {n: 1}\nb: *base.v1/x\nc: '*a.b'\n": [
        {"a": {"n": 1}, "b": {"n": 1}, "c": "*a.b"}
    ],
    "- &a [&a x, *a]\n- *a\n": [["x", "x"], "x"],
    "a: &a 1\n---\nb: *a\n": None,
    "a: &a {x: 1}\nb: {<<: *a, y: 2}\n": [{"a": {"x": 1}, "b": {"x": 1, "y": 2}}],
    "a: &a {x: 1}\nb:\n  <<: *a\n  <<: *a\n": None,
    "sizes: [1,, 2]\n": None,
    "sizes: - small\n       - large\n": None,
    "sizes: [\n1,\n2\n]\n": [{"sizes": [1, 2]}],
    "env: [MODE: fast]\n": [{"env": [{"MODE": "fast"}]}],
    "hosts: [::1, :day]\nnote: a :b\n": [{"hosts": ["::1", ":day"], "note": "a :b"}],
    '{"a":1, "b" :2, "c"::d}': [{"a": 1, "b": 2, "c": ":d"}],
    "{ long\n  key: 1, other }": [{"long key": 1, "other": None}],
    "? colour\n: green\n: nameless\n~: tilde\n": [
        {"colour": "green", "": "nameless", "~": "tilde"}
    ],
    "- !!binary 1234\n- !secret pass\n- !!str 1\n- ! 2\n- !!int '3'\n": [
        "1234",
        "pass",
        "1",
        "2",
        3,
    ],
    "- [!!str, 'a !b, c']\n": [["", "a !b, c"]],
    "count:\t1\n": [{"count": 1}],
    '\t{\n\t\t"a": [\n\t\t\t1\n\t\t]\n\t}': [{"a": [1]}],
    "note: one\n  \ttwo\n": [{"note": "one two"}],
    "a:\n\tb: 1\n": None,
    "a: [\n\t1\n]\n": None,
    "-\t- tea\n": None,
    "-\tname: tea\n": None,
    "a:\t&first\n  name: tea\n": [{"a": {"name": "tea"}}],
    "text: |\n\t\ncount: 1\n": None,
    "text: |\n    \n  tea\n": None,
    "%YAML 1.2 # only\n%YAML 1.2\n---\ncount: 1\n": None,
    "%YAML 1.2 please\n---\ncount: 1\n": None,
    'a: "b"# touching\n': None,
    "text: |\n  tea": [{"text": "tea"}],
    "text: |\n  tea\n": [{"text": "tea\n"}],
    "text: >+\n  tea\n# end": [{"text": "tea\n"}],
    "--- |\nat the\n# margin\n": ["at the\n# margin\n"],
    "a: 1\n...\nb: 2\n": [{"a": 1}, {"b": 2}],
    "a: 1\r\nb: |\r\n  x\r\n": [{"a": 1, "b": "x\n"}],
    'a: "\\ud83d\\ude00"\nb: \\ud83d\n': [{"a": "😀", "b": "\\ud83d"}],
    'a: "cut \\ud83d"\n': [{"a": "cut \ufffd"}],
    'a: "\\UFFFFFFFF"\n': None,
    "a: x \x85 y\u2028z\n": [{"a": "x \x85 y\u2028z"}],
    "\ufeffa: 1\n": [{"a": 1}],
    "a: 1\n\ufeffb: 2\n": None,
    r"""["\L\P\N\_\e\/\ \0\a\v\\L", 'C:\Logs']""": [
        "\u2028\u2029\x85\xa0\x1b/ \0\a\v\\L",
        "C:\\Logs",
    ],
    "a: 1\n\x00b: 2\n": None,
    "a: " + "x" * 4_000_000: [{"a": "x" * 4_000_000}],
    "{a: " * 100_000: None,
}
# libyaml refuses the first four, and takes the last two.
ON_C = {
    "a: &base.v1/x {n: 1}\nb: *base.v1/x\nc: '*a.b'\n": None,
    "{ long\n  key: 1, other }": None,
    "? colour\n: green\n: nameless\n~: tilde\n": None,
    "a: 1\n...\nb: 2\n": None,
    "a: [\n\t1\n]\n": [{"a": [1]}],
    'a: "b"# touching\n': [{"a": "b"}],
}


@pytest.fixture(scope="module", params=BACK_ENDS)
def loaded(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp("yaml")
    paths = [directory / f"{number}.yaml" for number in range(len(CASES))]
    for path, text in zip(paths, CASES, strict=True):
        path.write_bytes(text.encode())
    return request.param, dict(zip(CASES, load_all(paths, request.param), strict=True))


@pytest.mark.parametrize("text", CASES, ids=lambda text: ascii(text[:30]))
def test_rows(text, loaded):
    back_end, rows = loaded
    assert rows[text] == (CASES | ON_C if back_end == "c" else CASES)[text]
