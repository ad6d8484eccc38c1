"""A short run of each campaign. `tests/fuzz/run` makes long ones."""

import pytest

from tests.fuzz import campaigns
from tests.fuzz.compiling import check_passes
from tests.fuzz.generator import generate
from tests.fuzz.split.campaign import compare_split
from tests.fuzz.values import OwnershipFault
from transpiler.analysis.places import Places
from transpiler.driver.stack import on_deep_stack


def reports(faults):
    return on_deep_stack(lambda: [f"seed {fault.seed}: {fault.report}" for fault in faults])


def test_the_passes_keep_the_meaning_of_generated_programs():
    assert reports(campaigns.compare_passes(range(120))) == []


def test_the_back_ends_agree_on_generated_programs(tmp_path):
    # On the last, gcc crashes unless it is told which helpers never panic.
    assert reports(campaigns.compare_back_ends([*range(40), 3914], tmp_path)) == []


def test_a_mutant_is_refused_with_a_place_or_compiles(tmp_path):
    assert reports(campaigns.compile_mutants(range(120), campaigns.own_programs(), tmp_path)) == []


def test_the_machine_notices_a_borrow_that_does_not_last(monkeypatch):
    monkeypatch.setattr(Places, "path", lambda self, value: 0)
    with pytest.raises(OwnershipFault):  # noqa: PT012
        for seed in range(120):
            check_passes(generate(seed))


def test_a_split_program_prints_what_its_single_file_does():
    assert reports(compare_split(range(20))) == []


def test_a_type_that_two_libraries_both_define_is_noticed(monkeypatch):
    monkeypatch.setattr("transpiler.jvm.emit.library.is_shared", lambda _: False)
    [report] = reports(compare_split([0]))
    assert "two classes would share the file" in report
