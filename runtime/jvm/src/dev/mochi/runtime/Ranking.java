package dev.mochi.runtime;

import java.util.Comparator;
import java.util.Iterator;
import java.util.TreeSet;

/** Keeps a map's entries in order as it grows, for loops that look only at its least keys. */
final class Ranking implements Comparator<Integer> {
  /** Unless the map is this many times as long as what is asked for, it is simply sorted. */
  static final int WORTH_RANKING = 16;

  private final Table table;
  private final TreeSet<Integer> entries = new TreeSet<>(this);

  Ranking(Table table) {
    this.table = table;
  }

  int[] least(int count) {
    while (entries.size() < table.size) {
      entries.add(entries.size());
    }
    int[] least = new int[count];
    Iterator<Integer> ascending = entries.iterator();
    for (int i = 0; i < count; i++) {
      least[i] = ascending.next();
    }
    return least;
  }

  @Override
  public int compare(Integer first, Integer second) {
    int order = Values.compare(table.boxedKey(first), table.boxedKey(second));
    return order != 0 ? order : first - second;
  }
}
