"""What Java does to a container is seen by Mochi."""

import os
import subprocess
from textwrap import dedent

import pytest

from transpiler.cli.main import run as mochic

EDITS = """
import "java/com/acme/Edits"
type Bag { items: list<int> }

fun lookups(table: map<string, list<int>>, key: string) {
  if key in table {
    Edits.prune(table)
    print(key in table, table[key])
  }
}
let kept = [1, -2]
let table = {"kept": kept, "lost": [-1]}
lookups(table, "lost")
print(table, kept)

let members = set{"a", "gone", "b"}
Edits.renew(members, "a")
print(members, len(members), "gone" in members)

let bag = Bag { items: [1] }
let loose: any = {"items": [1]}
Edits.clearInside(bag)
Edits.clearInside(loose)
Edits.growFirst([kept, kept])
print(bag.items, loose, kept)

let partly = ["a"]
try { Edits.addAndFail(partly) } catch code { print(code, partly) }
"""


def run(tmp_path, class_path, source):
    (tmp_path / "main.mochi").write_text(dedent(source))
    jar = tmp_path / "main.jar"
    build = ["build", "--target", "jvm-uberjar", "--class-path", class_path, "-o", jar]
    assert mochic([*map(str, build), str(tmp_path / "main.mochi")]) == 0
    java = f"{os.environ['JAVA_HOME']}/bin/java"
    return subprocess.check_output([java, "-jar", jar], text=True).splitlines()


def test_removals_and_changes_at_any_depth(tmp_path, acme):
    assert run(tmp_path, acme, EDITS) == [
        "false []",
        '{"kept": [1], "new": [9]} [1]',
        '["b", "a"] 2 false',
        '[] {"items": []} [1, 5]',
        '7 ["a", "kept"]',
    ]


@pytest.fixture
def namesakes(tmp_path):
    for package in ("io", "util"):
        (tmp_path / package).mkdir()
        (tmp_path / package / "Item.java").write_text(
            f"package {package}; public class Item {{"
            f' public String toString() {{ return "{package}"; }} }}'
        )
    subprocess.run(["javac", "-d", tmp_path / "classes", *tmp_path.glob("*/*.java")], check=True)
    return tmp_path / "classes"


def test_a_type_may_be_named_like_the_root_of_a_java_package(tmp_path, namesakes):
    (tmp_path / "kinds.mochi").write_text("export type io { n: int }")
    source = """
        import "./kinds"
        import "java/io/Item" as First
        import "java/util/Item" as Second
        type util { first: First, second: Second, other: kinds.io }
        export type io { n: int }
        fun both(other: kinds.io, second: Second, first: First): util {
          return util { first: first, second: second, other: other }
        }
        let made = both(kinds.io { n: 1 }, Second(), First())
        print(made.first, made.second, io { n: 2 })
    """
    assert run(tmp_path, namesakes, source) == ['io util {"__name": "io", "n": 2}']
