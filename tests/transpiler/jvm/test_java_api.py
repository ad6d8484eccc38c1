"""Java calls a Mochi library."""

SHOP = """
export let currency = "EUR"
export let sales: stream<int> = make_stream(1)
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
  emit(sales, item.price)
}
"""


def test_java_uses_a_library_by_its_own_names_and_with_javas_types(jvm):
    assert jvm.run_java("ShopCaller", jvm.jar(SHOP, "shop")) == "opened\ndone\n"
