"""The standard modules on every back end: their examples, and their answers against Python's."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from random import Random
from threading import Event

import pytest

from tests.batch import BACK_ENDS, Program, run_programs
from tests.conftest import CHECKOUT
from tests.library import container_model, http_client, oracles, reference

SEED = 1
FIXTURES = ("invoices", "stock", "traffic", "usage")
IMPORTS = ("bits", "date", "decimal", "encoding", "fs", "io", "math", "regex", "text")
ANSWERING = """
var line = io.read_line()
while line != none {
  let question = json_parse(line)
  try {
    print(answer(question[0], question[1]))
  } catch {
    print(to_json("panic"))
  }
  line = io.read_line()
}
"""


@cache
def questions():
    random = Random(SEED)
    return [(s, *each) for s in oracles.SUBJECTS for _ in range(150) for each in s(random)]


def answering(path):
    numbers = {text: at for at, text in enumerate(dict.fromkeys(q[1] for q in questions()))}
    imports = "".join(f'import "std/{name}"\n' for name in IMPORTS)
    arms = "".join(f"    {number} => to_json({text})\n" for text, number in numbers.items())
    head = "fun answer(number: int, a: list<any>): string {\n  return match number {\n"
    path.write_text(f'{imports}{head}{arms}    _ => ""\n  }}\n}}\n{ANSWERING}', "utf-8")
    lines = (json.dumps([numbers[text], values]) + "\n" for _, text, values, _ in questions())
    return Program(path, "".join(lines).encode())


@pytest.fixture(scope="module", params=BACK_ENDS)
def outcomes(request, tmp_path_factory):
    """By module or fixture, and as `answers`, `containers`, `server`, `client` and `expected`."""
    directory = tmp_path_factory.mktemp("modules")
    programs = {"answers": answering(directory / "answers.mochi")}
    script = "".join(f"{line}\n" for line, _ in container_model.script(Random(SEED)))
    programs["containers"] = Program(Path(__file__).with_name("containers.mochi"), script.encode())
    for name in FIXTURES:
        programs[name] = Program(CHECKOUT / f"fixtures/{name}/{name}_test.mochi", tests=True)
    for module in reference.module_names():
        programs[module] = Program(directory / f"{module}_examples.mochi")
        programs[module].path.write_text(reference.examples(module)[0], "utf-8")
    port_file, is_over = directory / "port", Event()
    programs["server"] = Program(
        Path(__file__).with_name("server.mochi"), arguments=(str(port_file),)
    )
    framings = http_client.FRAMINGS if request.param in ("c", "php") else {}
    with ThreadPoolExecutor() as pool:
        client = pool.submit(http_client.converse, port_file, is_over, framings)
        try:
            by_program = run_programs(list(programs.values()), request.param)
        finally:
            is_over.set()
    talk = {"client": client, "expected": http_client.EXPECTED | framings}
    return {name: by_program[program] for name, program in programs.items()} | talk


@pytest.mark.parametrize("module", reference.module_names())
def test_examples(outcomes, module):
    assert outcomes[module].status == 0, str(outcomes[module])
    assert outcomes[module].stdout == reference.examples(module)[1]


@pytest.mark.parametrize("subject", oracles.SUBJECTS)
def test_answers_are_pythons(outcomes, subject):
    assert outcomes["answers"].status == 0, str(outcomes["answers"])
    answers = map(json.loads, outcomes["answers"].stdout.split("\n")[:-1])
    wrong = [
        (text, values, expected, answer)
        for (own, text, values, expected), answer in zip(questions(), answers, strict=True)
        if own is subject and expected != answer
    ]
    assert wrong[:5] == []


def test_containers_change_as_pythons_do(outcomes):
    assert outcomes["containers"].status == 0, str(outcomes["containers"])
    printed = outcomes["containers"].stdout.splitlines()
    for (line, expected), answer in zip(container_model.script(Random(SEED)), printed, strict=True):
        assert json.loads(answer) == expected, line


def test_the_server_answers_pythons_client(outcomes):
    server = outcomes["server"]
    assert (server.status, server.stdout) == (0, "the port is taken\nstopped\n"), str(server)
    assert outcomes["client"].result() == outcomes["expected"]
    assert 'server.mochi:9: a secret, answering "GET /panic"\n' in server.stderr
    assert "hidden" not in server.stderr


@pytest.mark.parametrize("name", FIXTURES)
def test_a_fixture_passes_its_tests(outcomes, name):
    assert outcomes[name].status == 0, str(outcomes[name])
    assert "PASS" in outcomes[name].stderr


def assert_is_current(path, text):
    if os.environ.get("MOCHI_UPDATE"):
        path.write_text(text, "utf-8")
    assert path.read_text("utf-8") == text, "MOCHI_UPDATE=1 writes it again"


def test_the_reference_is_current():
    assert_is_current(CHECKOUT / "docs/library.md", reference.page())


@pytest.mark.parametrize("table", ["internal/letters", "internal/unicode", "../case_tables"])
def test_the_tables_are_the_jdks(table):
    command = ["java", Path(__file__).with_name("UnicodeTables.java"), Path(table).name]
    written = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert_is_current(reference.MODULES / f"{table}.mochi", written)
