"""One program of many libraries in ten layers, written in Mochi and in Java."""

from __future__ import annotations

from collections.abc import Iterator
from string import Template

LAYERS = 10
IMPORTS = 3
# In a function body of every library, for an edit to change.
EDITABLE = "7919"

_MOCHI = Template("""\
package $name

$imports
export type Item {
  id: int
  label: string
  weight: int
}

fun mix(seed: int): int {
  return (seed * 7919 + $salt) % 10007
}

fun make(count: int): list<Item> {
  var items: list<Item> = []
  for id in 0..count {
    items = append(items, Item { id: id, label: "n" + str(id % 4), weight: mix(id) })
  }
  return items
}

fun heaviest(items: list<Item>): int {
  var best = 0
  for item in items {
    if item.weight > best {
      best = item.weight
    }
  }
  return best
}

fun by_label(items: list<Item>): map<string, int> {
  let totals: map<string, int> = {}
  for item in items {
    totals[item.label] = totals[item.label] + item.weight
  }
  return totals
}

fun steps(start: int): int {
  var n = start
  var count = 0
  while n > 1 {
    n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 }
    count = count + 1
  }
  return count
}

export fun own(size: int): int {
  let items = make(size)
  return heaviest(items) + by_label(items)["n1"] + steps(size)
}

export fun total(size: int): int {
  return $total
}
""")

_JAVA = Template("""\
package $tree.$name;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
$imports
public final class $Name {
    public record Item(long id, String label, long weight) {}

    private static long mix(long seed) {
        return (seed * 7919 + $salt) % 10007;
    }

    private static List<Item> make(long count) {
        List<Item> items = new ArrayList<>();
        for (long id = 0; id < count; id++) {
            items.add(new Item(id, "n" + id % 4, mix(id)));
        }
        return items;
    }

    private static long heaviest(List<Item> items) {
        long best = 0;
        for (Item item : items) {
            if (item.weight() > best) {
                best = item.weight();
            }
        }
        return best;
    }

    private static Map<String, Long> byLabel(List<Item> items) {
        Map<String, Long> totals = new TreeMap<>();
        for (Item item : items) {
            totals.put(item.label(), totals.getOrDefault(item.label(), 0L) + item.weight());
        }
        return totals;
    }

    private static long steps(long start) {
        long n = start;
        long count = 0;
        while (n > 1) {
            n = n % 2 == 0 ? n / 2 : 3 * n + 1;
            count++;
        }
        return count;
    }

    public static long own(long size) {
        List<Item> items = make(size);
        return heaviest(items) + byLabel(items).get("n1") + steps(size);
    }

    public static long total(long size) {
        return $total;
    }
}
""")

_JAVA_MAIN = Template("""\
package $tree.app;

$imports
public final class Main {
    public static void main(String[] arguments) {
        long sum = 0;
$calls        System.out.println(sum);
    }
}
""")


def _libraries(count: int) -> Iterator[tuple[str, list[str]]]:
    """Each name, bottom layer first, with those that it imports from the layer below."""
    width = count // LAYERS
    for index in range(count):
        below = index // width * width - width
        imports = [below + (index + step) % width for step in range(IMPORTS) if below >= 0]
        yield f"lib{index}", [f"lib{each}" for each in dict.fromkeys(imports)]


def _top_layer(count: int) -> list[str]:
    return [name for name, _ in _libraries(count)][-count // LAYERS :]


def _total(imported: list[str]) -> str:
    calls = [f"{name}.{'own' if at else 'total'}(size)" for at, name in enumerate(imported)]
    return " + ".join(["own(size)", *calls])


def in_mochi(tree: str, count: int) -> dict[str, str]:
    """The files under the directory `tree`. The targets are `app:app`, `app:rs` and `app:c`."""

    def imports(names: list[str]) -> str:
        return "".join(f'import "{tree}/{name}"\n' for name in names)

    files = {}
    for salt, (name, below) in enumerate(_libraries(count)):
        files[f"{name}/BUILD"] = "mochi_library()"
        files[f"{name}/{name}.mochi"] = _MOCHI.substitute(
            name=name, imports=imports(below), salt=salt, total=_total(below)
        )
    top = _top_layer(count)
    calls = "".join(f"result = result + {name}.total(9)\n" for name in top)
    files["app/main.mochi"] = f"{imports(top)}\nvar result = 0\n{calls}print(result)\n"
    files["app/BUILD"] = (
        'mochi_jvm_binary(main="main.mochi")\nmochi_rust_crate(name="rs", main="main.mochi")\n'
        'mochi_c_binary(name="c", main="main.mochi")'
    )
    return {f"{tree}/{path}": text for path, text in files.items()}


def tests_of(tree: str, name: str) -> dict[str, str]:
    test = f'import "{tree}/{name}"\n\ntest "total" {{\n  expect {name}.total(9) > 0\n}}\n'
    return {
        f"{tree}/{name}/total_test.mochi": test,
        f"{tree}/{name}/BUILD": 'mochi_library()\nmochi_tests(name="tests")',
    }


def in_java(tree: str, count: int) -> dict[str, str]:
    def imports(names: list[str]) -> str:
        return "".join(f"import {tree}.{name}.{name.title()};\n" for name in names)

    files = {}
    for salt, (name, below) in enumerate(_libraries(count)):
        total = _total([each.title() for each in below])
        files[f"{name}/BUILD"] = "java_sources()"
        files[f"{name}/{name.title()}.java"] = _JAVA.substitute(
            tree=tree, name=name, Name=name.title(), imports=imports(below), salt=salt, total=total
        )
    top = _top_layer(count)
    calls = "".join(f"        sum += {name.title()}.total(9);\n" for name in top)
    files["app/Main.java"] = _JAVA_MAIN.substitute(tree=tree, imports=imports(top), calls=calls)
    files["app/BUILD"] = (
        f'java_sources(name="lib")\ndeploy_jar(main="{tree}.app.Main", dependencies=[":lib"])'
    )
    return {f"{tree}/{path}": text for path, text in files.items()}
