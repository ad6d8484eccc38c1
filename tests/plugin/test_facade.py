"""The facade evens out releases of Pants: what a newer one refuses, and an older one gets wrong."""

import os
import runpy
import subprocess

import pytest

from tests.plugin.harness import CHECKOUT

# By path, since the package itself needs Pants.
layout_problems = runpy.run_path(CHECKOUT / "pants-plugins/mochi/engine/_layout.py")[
    "layout_problems"
]

CALLER = "@engine.rule()\nasync def first(a: A) -> B:\n    return await {call}\n"


@pytest.mark.parametrize(
    ("call", "rest", "advice"),
    [
        ("helper(a)", "async def helper(a): ...", "define the helper `helper` above its caller"),
        (
            "later(a)",
            "class C: ...\n@engine.rule()\nasync def later(a: A) -> C: ...",
            "define `C` above the rules that call `later`",
        ),
        (
            "later(a)",
            "@engine.rule()\nasync def later(a: A) -> other.C: ...",
            "annotate the result of `later` with a plain name",
        ),
        ("first(a=a)", "", "pass the rule `first` one positional argument"),
        ("first(a)", "def plain(a): first(a)", "call the rule `first` from an `async def` only"),
        ("first(a)", "@engine.rule()\ndef plain(a): ...", "make the rule `plain` an `async def`"),
    ],
)
def test_refused_layouts(call, rest, advice):
    assert [text for _, text in layout_problems(CALLER.format(call=call) + rest)] == [advice]


def test_rules_may_call_later_rules_and_earlier_helpers():
    before = "class C: ...\nasync def helper(a): ...\n"
    after = "@engine.rule()\nasync def later(a: A) -> C: ..."
    assert not list(layout_problems(before + CALLER.format(call="later(helper(a))") + after))


@pytest.mark.parametrize(
    "nth_request", ['CreateDigest([FileContent("a", bytes([n]))])', 'Addresses([Address(f"a{n}")])']
)
def test_only_equal_requests_share_a_hash(nth_request):
    script = f"""
import mochi.engine
from pants.engine.addresses import Address, Addresses
from pants.engine.fs import CreateDigest, FileContent
print(len({{hash({nth_request}) for n in [*range(50)] * 2}}))
"""
    assert in_pants(script).stdout == "50\n"


def in_pants(script):
    command = [os.environ["MOCHI_PANTS_PYTHON"], "-c", script]
    return subprocess.run(
        command, cwd=CHECKOUT / "pants-plugins", capture_output=True, text=True, check=False
    )


def test_hashes_are_mended_only_on_old_releases_and_only_if_they_are_as_expected():
    newer = in_pants("""
import pants.version
pants.version.PANTS_SEMVER = pants.version.Version("2.25.0")
import mochi.engine
from pants.engine.fs import CreateDigest
print("__hash__" in vars(CreateDigest))
""")
    assert newer.stdout == "False\n", newer.stderr
    changed = in_pants("""
from pants.engine.collection import Collection
Collection.__hash__ = lambda self: hash(tuple(self))
import mochi.engine
""")
    assert "This release of Pants has changed `Addresses`" in changed.stderr


def test_no_rule_gives_a_mutable_result():
    done = in_pants((CHECKOUT / "tests/plugin/mutable_results.py").read_text())
    assert (done.stdout, done.stderr) == ("Planted.entries is a list\nLoose is not frozen\n", "")
