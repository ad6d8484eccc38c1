"""What a message tells the user to set exists."""

import ast
import re
from functools import cache

from tests.conftest import CHECKOUT

REFERENCE = (CHECKOUT / "docs/reference.md").read_text()


@cache
def strings():
    """Those of the compiler and the plugin."""
    files = [*CHECKOUT.glob("transpiler/**/*.py"), *CHECKOUT.glob("pants-plugins/**/*.py")]
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_text())))
    return [str(node.value) for node in nodes if isinstance(node, ast.Constant)]


def advised(pattern):
    return {found for text in strings() for found in re.findall(pattern, text)}


def test_mochic_has_each_option_that_is_advised(mochic):
    options = advised(r"mochic[:,]? `?(--[a-z-]+)")
    assert {"--allow-duplicate-classes", "--linking", "--class-path"} < options
    assert options <= set(re.findall(r"--[a-z-]+", mochic("build", "--help").stdout))


def test_each_field_and_option_of_pants_that_is_advised_exists():
    fields = advised(r"`([a-z_]+)(?:=[^`]*)?` (?:on the binary )?\(mochic")
    assert {"allow_duplicate_classes", "linking", "crate_name"} < fields
    assert fields <= set(re.findall(r"(?m)^\| `(\w+)`", REFERENCE))
    options = advised(r"`\[(mochi[\w-]*)\]\.(\w+)")
    assert ("mochi-cc", "path") in options
    for scope, name in options:
        section = REFERENCE.partition(f"### `[{scope}]`")[2].partition("\n### ")[0]
        assert f"| `{name}` |" in section, (scope, name)
