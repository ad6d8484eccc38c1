"""`mochic doc`. Its pages are read by a real DOM, which also runs their scripts."""

import json
from pathlib import Path
from urllib.parse import unquote

import pytest

from tests.conftest import Mochic
from tests.editors.client import CHECKOUT

FILES = {
    "pants.toml": '[source]\nroot_patterns = ["/src"]',
    "src/shop/cart/cart.mochi": """\
        // What a customer *means* to buy. More follows.
        package cart

        import "index"
        import "std/decimal"

        // One line of a cart.
        export type Line {
          price: decimal.Decimal // Each.
          where: index.Shelf?
          // With `tax`.
          fun gross(tax: int) => price
        }

        // Not this comment, which a blank line parts from it.

        export let empty = [Line { price: decimal.from_int(0) }]

        /* <script>window.ran = 1</script> <img src=x onerror="window.ran = 1">
         * [run](javascript:window.ran=1) [data](data:text/html,x) ![far](https://example.com/i.png)
         * </script><!-- [safe](https://example.com/"onclick="window.ran=1)
         */
        export fun total<T>(lines: list<Line>, extra: T): decimal.Decimal { return lines[0].price }
        fun hidden() {}
        """,
    "src/shop/cart/cart_test.mochi": "package cart\nexport fun only_for_tests() {}",
    "src/index/index.mochi": "package index\nexport type Shelf =\n// Out of reach.\n| High | Low",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    mochic = Mochic(tmp_path_factory.mktemp("doc"))
    mochic.write(FILES)
    mochic("doc", "-o", "out", "src/shop/cart/cart.mochi", "src/shop/cart/cart_test.mochi")
    return mochic.directory / "out"


def browse(run, directory, *searches):
    said = run("node", Path(__file__).with_name("browse.js"), directory, *searches)
    return json.loads(said)


@pytest.fixture(scope="module")
def pages(run, site):
    return browse(run, site, "gross", "out of REACH", "script", "nothing-has-this")


def test_what_is_exported_has_its_signature_and_its_comment(pages):
    assert set(pages) == {"index.html", "shop.cart.html", "index-2.html", "std.decimal.html"}
    cart = pages["shop.cart.html"]
    assert cart["signatures"] == [
        *("type Line", "price: decimal.Decimal", "where: index.Shelf?"),
        *("fun gross(tax: int): decimal.Decimal", "let empty: list<Line>"),
        "fun total<T>(lines: list<Line>, extra: T): decimal.Decimal",
    ]
    assert "<em>means</em>" in cart["html"] and "<p>With <code>tax</code>.</p>" in cart["html"]
    assert "<p>Each.</p>" in cart["html"] and "Not this comment" not in cart["html"]
    assert "<dd>What a customer means to buy.</dd>" in pages["index.html"]["html"]
    assert {"std.decimal.html#type.Decimal", "index-2.html#type.Shelf"} < set(cart["links"])


def assert_links_lead_somewhere(pages):
    for name, page in pages.items():
        for link in page["links"]:
            target, _, anchor = link.partition("#")
            assert link.startswith("https://") or unquote(anchor) in [
                "",
                *pages[target or name]["ids"],
            ]
        assert len(set(page["ids"])) == len(page["ids"])


def test_text_never_becomes_script_and_nothing_is_fetched(pages):
    assert_links_lead_somewhere(pages)
    for page in pages.values():
        assert (page["ran"], page["handlers"]) == (False, [])
        assert page["loads"] == ["style.css", "search-index.js", "search.js"]
    assert "&lt;script&gt;window.ran = 1&lt;/script&gt;" in pages["shop.cart.html"]["html"]


def test_search(pages):
    assert pages["std.decimal.html"]["found"] == [
        ["shop.cart.html#type.Line.gross"],
        ["index-2.html#type.Shelf.High"],
        ["shop.cart.html#total"],
        [],
    ]


def test_the_fixtures_and_the_standard_library(run, mochic):
    files = [*CHECKOUT.glob("fixtures/**/*.mochi"), *CHECKOUT.glob("runtime/std/modules/*.mochi")]
    # Only a build fetches jars, and none need have run on this machine.
    mochic("doc", "-o", "out", *(file for file in files if b"@maven" not in file.read_bytes()))
    pages = browse(run, mochic.directory / "out")
    assert {"ledger.html", "shipping.rates.html", "std.regex.html"} < pages.keys()
    assert '<code class="language-output">a+b+c\n' in pages["std.text.html"]["html"]
    assert_links_lead_somewhere(pages)


def test_a_failure_writes_nothing(mochic):
    mochic.write({"bad.mochi": "export let n: int = true", "idle.mochi": "print(1)"})
    assert "bad.mochi:1:21: error" in mochic("doc", "-o", "out", "bad.mochi", status=1).stderr
    assert "export nothing" in mochic("doc", "-o", "out", "idle.mochi", status=1).stderr
    assert "No such file" in mochic("doc", "-o", "out", "absent.mochi", status=1).stderr
    assert not (mochic.directory / "out").exists()
