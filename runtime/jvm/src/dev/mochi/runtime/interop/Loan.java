package dev.mochi.runtime.interop;

import dev.mochi.runtime.Any;
import dev.mochi.runtime.Casts;
import dev.mochi.runtime.Container;
import dev.mochi.runtime.Kind;
import dev.mochi.runtime.MochiList;
import dev.mochi.runtime.MochiMap;
import dev.mochi.runtime.MochiSet;
import dev.mochi.runtime.Table;
import dev.mochi.runtime.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The Java copies of Mochi's containers, at every depth, for the length of one call. Mochi shares
 * containers by reference, so what Java does to a copy is then done to the original.
 */
public final class Loan {
  /** The items are a list's elements or a table's keys. Only a map has values. */
  private record Lent(
      Container original, Object copy, MochiList<?> items, Object[] before, Object[] values) {}

  private record Made(JavaType type, Object copy) {}

  private final List<Lent> lent = new ArrayList<>();
  private final Map<Object, Made> copies = new IdentityHashMap<>(4);
  private Map<Object, Object> originals;

  public Loan() {}

  /** The copy that this call already has, so that Java sees one object too. Otherwise null. */
  Object copyOf(Object original, JavaType type) {
    Made made = copies.get(original);
    return made != null && made.type == type ? made.copy : null;
  }

  /** The items are those that the copy was made from, or null for a record. */
  void note(Object original, JavaType type, Object copy, MochiList<?> items) {
    copies.putIfAbsent(original, new Made(type, copy));
    if (original instanceof Container container) {
      Object[] values = copy instanceof Map<?, ?> map ? map.values().toArray() : null;
      lent.add(new Lent(container, copy, items, itemsOf(copy), values));
    }
  }

  private static Object[] itemsOf(Object copy) {
    if (copy instanceof Map<?, ?> map) {
      return map.keySet().toArray();
    }
    return (copy instanceof Collection<?> items ? items : JavaSequences.elements(copy)).toArray();
  }

  public void settle() {
    for (Lent each : lent) {
      Object[] now = itemsOf(each.copy);
      Object[] values = each.copy instanceof Map<?, ?> map ? map.values().toArray() : null;
      if (areUnchanged(each.before, now) && (values == null || areUnchanged(each.values, values))) {
        continue;
      }
      if (each.original instanceof MochiList<?> list) {
        settleList(each, list, now);
      } else {
        settleTable(each, (Table) each.original, now, values);
      }
    }
  }

  private static boolean areUnchanged(Object[] before, Object[] now) {
    boolean same = before.length == now.length;
    for (int i = 0; same && i < now.length; i++) {
      same = isUnchanged(before[i], now[i]);
    }
    return same;
  }

  /** An array of primitives boxes its elements anew each time that they are read. */
  private static boolean isUnchanged(Object before, Object now) {
    boolean isBox = before instanceof Number || before instanceof Character;
    return before == now || isBox && Objects.equals(before, now);
  }

  /** An element that stayed in its place is not converted, which could round it. */
  private void settleList(Lent lent, MochiList<?> list, Object[] now) {
    int aligned = lent.before.length == lent.items.size() ? lent.before.length : 0;
    Object[] elements = new Object[now.length];
    for (int i = 0; i < now.length; i++) {
      boolean stayed = i < aligned && isUnchanged(lent.before[i], now[i]);
      elements[i] = stayed ? Any.of(lent.items.boxed(i)) : received(now[i], list.element());
    }
    list.refill(elements);
  }

  private void settleTable(Lent lent, Table table, Object[] keys, Object[] values) {
    Map<Object, Integer> left = new HashMap<>();
    for (int i = 0; i < lent.before.length; i++) {
      left.put(lent.before[i], i);
    }
    boolean isAligned = lent.before.length == lent.items.size();
    boolean keepsOrder = table.type().kind != Kind.MAP;
    int latest = -1;
    for (int i = 0; i < keys.length; i++) {
      Integer was = left.remove(keys[i]);
      Object key = was != null && isAligned ? lent.items.boxed(was) : keyOf(keys[i], table);
      boolean moved = keepsOrder && was != null && was < latest;
      latest = was == null || moved ? Integer.MAX_VALUE : was;
      boolean changed = was == null || values != null && !isUnchanged(lent.values[was], values[i]);
      if (moved) {
        table.remove(key);
      }
      if ((moved || changed) && table instanceof MochiMap<?, ?> map) {
        map.putBoxed(key, received(values[i], map.type().element));
      } else if (moved || changed) {
        ((MochiSet<?>) table).include(key);
      }
    }
    for (Map.Entry<Object, Integer> gone : left.entrySet()) {
      table.remove(isAligned ? lent.items.boxed(gone.getValue()) : keyOf(gone.getKey(), table));
    }
  }

  private static Object keyOf(Object key, Table table) {
    return JavaCalls.received(key, table.type().key);
  }

  /** A container or a record that Java only moved, as in sorting, is still the same one. */
  private Object received(Object value, Type type) {
    if (originals == null) {
      originals = new IdentityHashMap<>();
      copies.forEach((original, made) -> originals.put(made.copy, original));
      lent.forEach(each -> originals.put(each.copy, each.original));
    }
    Object original = originals.get(value);
    return original == null ? JavaCalls.received(value, type) : Casts.to(original, type);
  }
}
