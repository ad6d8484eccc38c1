package dev.mochi.runtime;

import java.util.Arrays;

/**
 * A {@code map}, which is walked in the order of its keys, or an {@code omap}.
 *
 * <p>Each accessor comes in one form for a word key, one for a string and one for any other key.
 *
 * @param <K> documents the key type; numbers and booleans are stored unboxed
 * @param <V> the value type; numbers and booleans are stored unboxed
 */
public final class MochiMap<K, V> extends Table {
  private long[] words;
  private Object[] refs;

  /** The entries by ascending key. Any reader may fill it. It is stale once the map is longer. */
  private volatile int[] ascending;

  private Ranking ranking;
  private boolean hasLostEntries;

  public MochiMap(Type type) {
    super(type);
  }

  public MochiMap(Type type, int capacity) {
    super(type);
    resize(Math.max(1, capacity));
  }

  /** From keys and values in turn, which must have the map's types. */
  public static <K, V> MochiMap<K, V> of(Type type, Object... keysAndValues) {
    MochiMap<K, V> map = new MochiMap<>(type, keysAndValues.length / 2);
    for (int i = 0; i < keysAndValues.length; i += 2) {
      map.putBoxed(keysAndValues[i], keysAndValues[i + 1]);
    }
    return map;
  }

  /**
   * Whether what {@code entry} once gave can stand in for a search, and so be given to a method
   * that stores at an entry. A removal may end or renumber any entry.
   */
  public boolean knows(int entry) {
    return entry >= 0 && !hasLostEntries;
  }

  public long longAt(int entry) {
    return words[entry];
  }

  public void putLongAt(int entry, long value) {
    words[entry] = value;
  }

  public void addLongAt(int entry, long amount) {
    words[entry] += amount;
  }

  public long getLong(long key, long absent) {
    int entry = entry(key);
    return entry < 0 ? absent : longAt(entry);
  }

  public MochiMap<K, V> putLong(long key, long value) {
    int entry = entryFor(key);
    words[entry] = value;
    return this;
  }

  public long getLong(Str key, long absent) {
    int entry = entry(key);
    return entry < 0 ? absent : longAt(entry);
  }

  public MochiMap<K, V> putLong(Str key, long value) {
    int entry = entryFor(key);
    words[entry] = value;
    return this;
  }

  public long getLong(Object key, long absent) {
    int entry = entry(key);
    return entry < 0 ? absent : longAt(entry);
  }

  public MochiMap<K, V> putLong(Object key, long value) {
    int entry = entryFor(key);
    words[entry] = value;
    return this;
  }

  /** {@code m[key] = m[key] + amount}, with one search. */
  public void addLong(long key, long amount) {
    int entry = entryFor(key);
    words[entry] += amount;
  }

  public void addLong(Str key, long amount) {
    int entry = entryFor(key);
    words[entry] += amount;
  }

  public void addLong(Object key, long amount) {
    int entry = entryFor(key);
    words[entry] += amount;
  }

  public double doubleAt(int entry) {
    return Double.longBitsToDouble(words[entry]);
  }

  public void putDoubleAt(int entry, double value) {
    words[entry] = Double.doubleToRawLongBits(value);
  }

  public double getDouble(long key, double absent) {
    int entry = entry(key);
    return entry < 0 ? absent : doubleAt(entry);
  }

  public MochiMap<K, V> putDouble(long key, double value) {
    return putLong(key, Double.doubleToRawLongBits(value));
  }

  public double getDouble(Str key, double absent) {
    int entry = entry(key);
    return entry < 0 ? absent : doubleAt(entry);
  }

  public MochiMap<K, V> putDouble(Str key, double value) {
    return putLong(key, Double.doubleToRawLongBits(value));
  }

  public double getDouble(Object key, double absent) {
    int entry = entry(key);
    return entry < 0 ? absent : doubleAt(entry);
  }

  public MochiMap<K, V> putDouble(Object key, double value) {
    return putLong(key, Double.doubleToRawLongBits(value));
  }

  public boolean booleanAt(int entry) {
    return words[entry] != 0;
  }

  public void putBooleanAt(int entry, boolean value) {
    words[entry] = value ? 1 : 0;
  }

  public boolean getBoolean(long key, boolean absent) {
    int entry = entry(key);
    return entry < 0 ? absent : booleanAt(entry);
  }

  public MochiMap<K, V> putBoolean(long key, boolean value) {
    return putLong(key, value ? 1 : 0);
  }

  public boolean getBoolean(Str key, boolean absent) {
    int entry = entry(key);
    return entry < 0 ? absent : booleanAt(entry);
  }

  public MochiMap<K, V> putBoolean(Str key, boolean value) {
    return putLong(key, value ? 1 : 0);
  }

  public boolean getBoolean(Object key, boolean absent) {
    int entry = entry(key);
    return entry < 0 ? absent : booleanAt(entry);
  }

  public MochiMap<K, V> putBoolean(Object key, boolean value) {
    return putLong(key, value ? 1 : 0);
  }

  @SuppressWarnings("unchecked")
  public V valueAt(int entry) {
    return (V) refs[entry];
  }

  public void putAt(int entry, V value) {
    store(entry, value);
  }

  public V get(long key, V absent) {
    int entry = entry(key);
    return entry < 0 ? absent : valueAt(entry);
  }

  public MochiMap<K, V> put(long key, V value) {
    return store(entryFor(key), value);
  }

  public V get(Str key, V absent) {
    int entry = entry(key);
    return entry < 0 ? absent : valueAt(entry);
  }

  public MochiMap<K, V> put(Str key, V value) {
    return store(entryFor(key), value);
  }

  public V get(Object key, V absent) {
    int entry = entry(key);
    return entry < 0 ? absent : valueAt(entry);
  }

  public MochiMap<K, V> put(Object key, V value) {
    return store(entryFor(key), value);
  }

  /** The value as an optional, for an entry's number or -1. */
  @SuppressWarnings("unchecked")
  private V optional(int entry) {
    return entry < 0 ? null : (V) Sharing.shareAny(boxedValue(entry));
  }

  public V find(long key) {
    return optional(entry(key));
  }

  public V find(Str key) {
    return optional(entry(key));
  }

  public V find(Object key) {
    return optional(entry(key));
  }

  /** Null if the key, which must have the map's key type, is absent. */
  public Cell<V> lookUp(Object key) {
    int entry = entryOfBoxed(key);
    return entry < 0 ? null : new Cell<>(optional(entry));
  }

  public MochiMap<K, V> copy() {
    MochiMap<K, V> copy = new MochiMap<>(type, size);
    for (int position = 0; position < size; position++) {
      int entry = entryAt(position);
      copy.putBoxed(boxedKey(entry), optional(entry));
    }
    return copy;
  }

  private MochiMap<K, V> store(int entry, Object value) {
    // Storing what is there, as `m[k] = append(m[k], v)` does, would still cost a GC barrier.
    if (refs[entry] != value) {
      refs[entry] = value;
    }
    return this;
  }

  private int entryFor(long key) {
    int entry = entry(key);
    return entry >= 0 ? entry : insert(key);
  }

  private int entryFor(Str key) {
    int entry = entry(key);
    return entry >= 0 ? entry : insert(key, key.hashCode());
  }

  private int entryFor(Object key) {
    int hash = type.key.hash(key);
    int entry = entry(key, hash);
    return entry >= 0 ? entry : insert(key, hash);
  }

  /** The value of an entry, as an {@code any}. */
  public Object boxedValue(int entry) {
    return type.element.isWord ? Words.box(type.element, words[entry]) : refs[entry];
  }

  /** The key and the value must have the map's types. */
  @SuppressWarnings("unchecked")
  public void putBoxed(Object key, Object value) {
    if (type.element.isWord && type.key.isWord) {
      putLong(Words.key(key), Words.value(value));
    } else if (type.element.isWord) {
      putLong(key, Words.value(value));
    } else if (type.key.isWord) {
      put(Words.key(key), (V) value);
    } else {
      put(key, (V) value);
    }
  }

  @Override
  void resize(int capacity) {
    int[] kept = stored();
    if (kept != null) {
      ascending = null;
      ranking = null;
    }
    if (!type.element.isWord) {
      refs = Arrays.copyOf(kept == null && refs != null ? refs : gather(refs, kept), capacity);
    } else {
      words = Arrays.copyOf(kept == null && words != null ? words : gather(words, kept), capacity);
    }
    super.resize(capacity);
  }

  @Override
  void forget(int entry) {
    hasLostEntries = true;
    ascending = null;
    if (ranking != null) {
      ranking.remove(entry);
    }
    if (refs != null) {
      refs[entry] = null;
    }
  }

  /** {@code L} is the class of a list of the key type. */
  @SuppressWarnings("unchecked")
  public <L> L keys() {
    return (L) keysIn(order());
  }

  /** {@code L} is the class of a list of the value type. */
  @SuppressWarnings("unchecked")
  public <L> L values() {
    return (L) valuesIn(order());
  }

  /** {@code L} is the class of a list of the value type. */
  public <L> L firstValues(long count) {
    return Any.known(valuesIn(first(count)));
  }

  private MochiList<?> valuesIn(int[] order) {
    if (type.element.isWord) {
      return Words.list(type.element, gather(words, order));
    }
    RefList<?> list = RefList.of(type.element, gather(refs, order));
    list.shareElements(0, list.size);
    return list;
  }

  @Override
  int[] first(long count) {
    if (type.kind == Kind.OMAP) {
      return super.first(count);
    }
    if (size <= Ranking.WORTH_RANKING * count) {
      return order();
    }
    Ranking known = ranking;
    return (known != null ? known : (ranking = new Ranking(this))).least((int) count);
  }

  /** The entries in the order of a walk, or null if that is just their numbers. */
  private int[] order() {
    if (type.kind == Kind.OMAP || size < 2) {
      return stored();
    }
    int[] order = ascending == null ? new int[0] : ascending;
    int known = order.length;
    if (known == size) {
      return order;
    }
    order = Arrays.copyOf(order, size);
    for (int position = known; position < size; position++) {
      order[position] = entryAt(position);
    }
    if (type.key.isWord) {
      Sorting.byWords(order, gather(wordKeys, order), false);
    } else {
      Sorting.byValues(order, refKeys, 0, false);
    }
    ascending = order;
    return order;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof MochiMap<?, ?> && Values.equal(this, other);
  }

  @Override
  public int hashCode() {
    return Values.hash(this);
  }
}
