"""Java calls a Mochi library."""

import re
import zipfile

import pytest

from tests.conftest import write_files
from transpiler.cli.main import run as mochic

SHOP = r"""
import "./shared"
import "std/date"
import "std/decimal"

export let currency = "EUR"
export let sales: stream<Item> = make_stream(1)
print("opened")

export type Item {
  name: string
  price: int
  tags: list<string>
  fun label(): string {
    return currency + " " + name
  }
}
export type Offer = Gift(note: string) | Percent(off: int) | Nothing

export fun item(name: string, price: int): Item {
  if name == "" {
    panic(12, "an item needs a name")
  }
  return Item { name: name, price: price, tags: [] }
}
export fun total(items: list<Item>): int {
  return sum(from each in items select each.price)
}
export fun prices(items: list<Item>, wanted: set<string>): map<string, list<int>> {
  let found: map<string, list<int>> = {}
  for each in items {
    if each.name in wanted {
      found[each.name] = append(found[each.name], each.price)
    }
  }
  return found
}
export fun cheapest(items: list<Item>): string? {
  for each in from each in items sort by each.price select each {
    return each.name
  }
  return none
}
export fun discounted(item: Item, rule: fun(int): int): int {
  return rule(item.price)
}
export fun default(value: any): any {
  return value
}
export fun offer(item: Item): Offer {
  return Gift("free " + item.name)
}
var visits: list<int> = []
export fun visit(number: int): int {
  visits = append(visits, number)
  return len(visits)
}
export fun sell(item: Item) {
  emit(sales, item)
}

export type BillingError = Unknown(name: string) | TooDear
export type Invoice { total: decimal.Decimal, due: date.Date, share: shared.Shared? }
// Bills <b>one</b> `item` */ @once, \\u000a.
export fun bill(item: Item, rate: decimal.Decimal, day: date.Date): Result<Invoice, BillingError> {
  if item.price > 1000 {
    return Err(TooDear)
  }
  let total = decimal.mul(decimal.from_int(item.price), rate)
  var invoice = Invoice { total: total, due: day, share: shared.of(2) }
  invoice.due = date.add_days(day, 30)
  return Ok(invoice)
}
export fun or_zero(given: Result<Option<int>, string>): int {
  return match given { Ok(Some(n)) => n, _ => 0 }
}
export fun summary(item: Item): {name: string, tags: int} {
  return {name: item.name, tags: len(item.tags)}
}

export type Box<T> {
  value: T
  fun mapped<U>(f: fun(T): U): Box<U> {
    return Box { value: f(value) }
  }
}
export type Tree<T> = Leaf | Node(left: Tree<T>, value: T, right: Tree<T>)
export fun doubled(depth: int): Tree<int> {
  var tree: Tree<int> = Leaf
  for n in 0..depth {
    tree = Node(tree, n, tree)
  }
  return tree
}
export fun largest<T>(values: list<T>, keep: fun(T): bool): T? {
  type Pair { value: T }
  for each in from v in values where keep(v) sort by v select Pair { value: v } {
    if each.value == max(from v in values where keep(v) select v) {
      return each.value
    }
  }
  return none
}
export fun price_of<T>(thing: T): int {
  return thing.price
}
export fun adder(n: int): fun(int): string {
  return fun(m: int): string => str(n + m)
}

export type Tally {
  seen: map<string, int>
  fun add(word: string) {
    note(seen, word)
  }
}
fun note(counts: map<string, int>, word: string) {
  counts[word] = counts[word] + 1
}
export type Stack<T> {
  items: list<T>
  fun push(item: T) {
    items = append(items, item)
  }
}
export fun sum_of(stack: Stack<int>): int {
  stack.push(100)
  return sum(stack.items)
}
export agent Till {
  var cash = 0
  intent add(n: int): int {
    cash = cash + n
    return cash
  }
}
export fun till(): Till {
  return Till {}
}
export fun later(name: string): future<Item> {
  return spawn item(name, 1)
}
export fun overwrite(numbers: list<int>, share: shared.Shared): int {
  numbers[0] = 9
  share.parts = 9
  return numbers[0] + share.parts
}
export fun run(status: int) {
  try {
    exit(status)
  } catch code {
    print("caught")
  }
}
"""
SHARED = """
export type Shared { parts: int, half: bool }
export fun of(parts: int): Shared { return Shared { parts: parts, half: parts == 2 } }
export fun half(): Shared { return of(2) }
"""
_JAVA_SEES = r"dev/mochi/user/(shop|shared)/(?!\w+Impl)[\w$]+\.class"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    directory = tmp_path_factory.mktemp("shop")
    write_files(directory, {"shop.mochi": SHOP, "shared.mochi": SHARED})
    jar = directory / "shop.jar"
    build = ["build", "--target", "jvm-uberjar", "--source-root", directory, "-o", jar]
    assert mochic([*map(str, build), str(directory / "shop.mochi")]) == 0
    return jar


def test_java_uses_a_library_by_its_own_names_and_with_javas_types(jvm, shop):
    assert jvm.run_java("ShopCaller", shop) == "opened\ndone\n"


def test_no_signature_has_a_type_that_only_mochi_code_should_see(jvm, shop):
    with zipfile.ZipFile(shop) as jar:
        names = [n[: -len(".class")] for n in jar.namelist() if re.fullmatch(_JAVA_SEES, n)]
    signatures = jvm.run("-protected", "-cp", shop, *names, tool="javap").stdout
    assert (
        "Result<dev.mochi.user.shop.Invoice, dev.mochi.user.shop.BillingError> bill(" in signatures
    )
    assert "$types" not in signatures
    assert set(re.findall(r"dev\.mochi\.runtime\.([\w.]+)", signatures)) == {
        *("Option", "Result", "api.Live", "api.Stream", "api.Task")
    }
