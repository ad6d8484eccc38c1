package dev.mochi.runtime;

import java.util.Comparator;
import java.util.Iterator;
import java.util.TreeSet;
import java.util.concurrent.locks.ReentrantLock;

/** Keeps a map's entries in order as it grows, for loops that look only at its least keys. */
final class Ranking implements Comparator<Integer> {
  /** Unless the map is this many times as long as what is asked for, it is simply sorted. */
  static final int WORTH_RANKING = 16;

  private final Table table;
  private final TreeSet<Integer> entries = new TreeSet<>(this);

  /** Tasks that only read the map run at once. */
  private final ReentrantLock lock = new ReentrantLock();

  private int ranked;

  Ranking(Table table) {
    this.table = table;
  }

  int[] least(int count) {
    lock.lock();
    try {
      for (; ranked < table.used; ranked++) {
        if (!table.isGap(ranked)) {
          entries.add(ranked);
        }
      }
      int[] least = new int[count];
      Iterator<Integer> ascending = entries.iterator();
      for (int i = 0; i < count; i++) {
        least[i] = ascending.next();
      }
      return least;
    } finally {
      lock.unlock();
    }
  }

  void remove(int entry) {
    entries.remove(entry);
  }

  @Override
  public int compare(Integer first, Integer second) {
    int order = Values.compare(table.boxedKey(first), table.boxedKey(second));
    return order != 0 ? order : first - second;
  }
}
