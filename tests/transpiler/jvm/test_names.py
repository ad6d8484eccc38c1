"""No two of a program's names become one class, package or file."""

import subprocess
from random import Random

import pytest

from tests.conftest import write_files
from transpiler.driver.project.libraries import FoundLibrary
from transpiler.driver.project.library_names import distinct_names
from transpiler.jvm.emit.names import package_of
from transpiler.jvm.toolchain.jdk import find_jdk

LONG = "СостояниеОбработкиЗаказа" * 3
AWKWARD = {
    "a-b/x.mochi": "package p\nexport type T { n: int }\nexport fun f(): int { return 1 }",
    "a_b/x.mochi": "package p\nexport type T { s: string }\nexport fun f(): int { return 2 }",
    "A_b/x.mochi": "package p\nexport fun f(): int { return 3 }",
    "shop/cart/y.mochi": "package cart\nexport fun f(): int { return 4 }",
    "shop/Shop.mochi": "export fun f(): int { return 5 }",
    "shop/ShopImpl.mochi": "export fun f(): int { return 6 }",
    f"{LONG}/x.mochi": f"package long\nexport type {LONG} = {LONG}А(n: int) | {LONG}а",
    "shop/x.mochi": """
        package shop
        export type cart { n: int }
        export type Item { kind: Kind, key: key }
        export type ITEM = Case | CASE | case_(item: item)
        export type item { item: list<item> }
        export type SHOPIMPL { n: int }
        export type Kind { call: fun(Signature): ANY }
        export type Signature { n: int }
        export type key { n: int }
        export type ANY { n: int }
        export fun f(): Item {
          let kind = Kind { call: fun(s: Signature): ANY => ANY { n: s.n } }
          return Item { kind: kind, key: key { n: 7 } }
        }
        """,
    "main.mochi": f"""
        import "./a-b" as a
        import "./a_b" as b
        import "./A_b" as c
        import "./shop/cart"
        import "./shop/Shop.mochi" as e
        import "./shop/ShopImpl.mochi" as f
        import "./shop"
        import "./{LONG}"
        print(a.f(), b.f(), c.f(), cart.f(), e.f(), f.f(), shop.f().key.n)
        print(shop.f().kind.call(shop.Signature {{ n: 8 }}).n, shop.cart {{ n: 9 }}.n)
        print(Some(a.T {{ n: 1 }}) as any == Some(b.T {{ s: "" }}) as any, shop.Case == shop.CASE)
        print(long.{LONG}а, ({{"item": []}} as shop.item).item)
        """,
}
PRINTED = f'1 2 3 4 5 6 7\n8 9\nfalse false\n{{"__name": "{LONG}а"}} []\n'


def test_names_that_could_be_confused_stay_apart(snippets):
    assert snippets.output(AWKWARD) == PRINTED


def test_the_sources_build_on_a_disk_that_ignores_case(mochic, tmp_path):
    mochic.write(AWKWARD)
    mochic("build", "--target", "jvm-source", "-o", "out", "main.mochi")
    jdk, sources = find_jdk(), list(tmp_path.glob("out/**/*.java"))
    subprocess.run([jdk.tool("javac"), "-d", tmp_path / "classes", *sources], check=True)
    for files in (sources, list(tmp_path.glob("classes/**/*.class"))):
        assert len({str(path).lower() for path in files}) == len(files)
        assert all(str(path.relative_to(tmp_path)).isascii() for path in files)


def test_java_callers_keep_the_plain_names(mochic, tmp_path):
    write_files(
        tmp_path,
        {
            "order-book/lines/l.mochi": "package lines\nexport let most = 3",
            "order-book/b.mochi": """
                package book
                type LINE { n: int }
                export type Line { n: int }
                export type Lines { n: int }
                export let depth = 1
                export type OrderBookImplied { n: int }
                """,
            "main.mochi": 'import "./order-book"\nimport "./order-book/lines"',
        },
    )
    mochic("build", "--target", "jvm-source", "-o", "out", "main.mochi")
    written = {path.stem for path in tmp_path.glob("out/dev/mochi/user/order_book/*.java")}
    assert written >= {"OrderBook", "Line", "Lines", "OrderBookImplied"}


@pytest.mark.parametrize("seed", range(20))
def test_libraries_get_different_packages_whatever_their_order(seed):
    random = Random(seed)
    words = ["a", "A", "-", "_", "2", "class", "é", "$", "/b", "Impl", "x" * 60]
    wanted = {"".join(random.choices(words, k=random.randint(1, 4))) for _ in range(300)}
    libraries = {FoundLibrary(name, []): name for name in sorted(wanted) if name[0] != "/"}
    names = distinct_names(libraries)
    packages = [package_of(name, "base").lower() for name in names.values()]
    assert len(set(packages)) == len(libraries)
    assert max(len(part) for each in packages for part in each.split(".")) <= 100
    assert distinct_names(dict(random.sample(list(libraries.items()), len(libraries)))) == names
