package dev.mochi.runtime;

import java.util.Arrays;

/**
 * The keys of a set or a map: numbered in the order of insertion, and found by hashing.
 *
 * <p>A key of type {@code int}, {@code float} or {@code bool} is a word: see {@link Words}. Each
 * chain runs from old entries to new, so a table that has used fewer entries can keep reading the
 * same arrays while another adds to them. A removed entry is a gap, until gaps outnumber the rest.
 */
public abstract class Table extends Container {
  private static final int REMOVED = -1;
  private static final int[] NO_BUCKETS = {0};
  private static final int[] NO_INTS = {};
  private static final long[] NO_WORDS = {};
  private static final Object[] NO_REFS = {};

  final Type type;

  // Both hold an entry's number plus one, so that zero ends a chain.
  private int[] buckets = NO_BUCKETS;
  private int[] next = NO_INTS;

  long[] wordKeys = NO_WORDS;
  Object[] refKeys = NO_REFS;
  private int[] hashes = NO_INTS;

  /** How many entries there are, with the gaps, and how many gaps come before any other. */
  int used;

  private int leadingGaps;
  private boolean sharesArrays;

  /** The entries that are no gaps. Any reader may fill it. It is stale once the table is longer. */
  private volatile int[] present;

  Table(Type type) {
    this.type = type;
    this.tail = true;
  }

  /** A table on the same arrays. */
  Table(Table other) {
    this(other.type);
    size = other.size;
    used = other.used;
    leadingGaps = other.leadingGaps;
    sharesArrays = other.sharesArrays = true;
    buckets = other.buckets;
    next = other.next;
    wordKeys = other.wordKeys;
    refKeys = other.refKeys;
    hashes = other.hashes;
  }

  @Override
  public final Type type() {
    return type;
  }

  /** Neighbouring keys get neighbouring buckets, which the cache likes; high bits scatter them. */
  private static int bucket(long key, int bucketCount) {
    return (int) key + Hashes.of(key >>> Integer.numberOfTrailingZeros(bucketCount)) & bucketCount - 1;
  }

  private static int bucket(int hash, int bucketCount) {
    return hash & bucketCount - 1;
  }

  private int bucketOf(int entry, int bucketCount) {
    return type.key.isWord ? bucket(wordKeys[entry], bucketCount) : bucket(hashes[entry], bucketCount);
  }

  /** The number of the key's entry, or -1. */
  public final int entry(long key) {
    int entry = buckets[bucket(key, buckets.length)] - 1;
    for (; entry >= 0 && entry < used; entry = next[entry] - 1) {
      if (wordKeys[entry] == key) {
        return key == Floats.NAN_KEY && type.key == Type.FLOAT ? -1 : entry;
      }
    }
    return -1;
  }

  public final int entry(Str key) {
    int hash = key.hashCode();
    int entry = buckets[bucket(hash, buckets.length)] - 1;
    for (; entry >= 0 && entry < used; entry = next[entry] - 1) {
      if (hashes[entry] == hash && key.equals((Str) refKeys[entry])) {
        return entry;
      }
    }
    return -1;
  }

  public final int entry(Object key) {
    return entry(key, type.key.hash(key));
  }

  final int entry(Object key, int hash) {
    int entry = buckets[bucket(hash, buckets.length)] - 1;
    for (; entry >= 0 && entry < used; entry = next[entry] - 1) {
      if (hashes[entry] == hash && type.key.equal(key, refKeys[entry])) {
        return entry;
      }
    }
    return -1;
  }

  /** The key must have the table's key type. */
  final int entryOfBoxed(Object key) {
    return type.key.isWord ? entry(Words.key(key)) : entry(key);
  }

  public final boolean contains(long key) {
    return entry(key) >= 0;
  }

  public final boolean contains(Str key) {
    return entry(key) >= 0;
  }

  public final boolean contains(Object key) {
    return entry(key) >= 0;
  }

  /** Adds a key that is absent, and gives its entry. */
  final int insert(long key) {
    if (used == next.length) {
      resize(grown(size));
    }
    wordKeys[used] = key;
    return link(bucket(key, buckets.length));
  }

  final int insert(Object key, int hash) {
    if (used == next.length) {
      resize(grown(size));
    }
    refKeys[used] = Values.snapshot(key, type.key);
    hashes[used] = hash;
    return link(bucket(hash, buckets.length));
  }

  private int link(int bucket) {
    int last = buckets[bucket] - 1;
    if (last < 0) {
      buckets[bucket] = used + 1;
    } else {
      while (next[last] != 0) {
        last = next[last] - 1;
      }
      next[last] = used + 1;
    }
    size++;
    return used++;
  }

  /** In place, in amortised constant time. Gives whether the key, of the key type, was there. */
  public final boolean remove(Object key) {
    if (sharesArrays && entryOfBoxed(key) >= 0) {
      resize(grown(size));
    }
    int entry = entryOfBoxed(key);
    if (entry < 0) {
      return false;
    }
    forget(entry);
    unlink(entry);
    present = null;
    size--;
    while (leadingGaps < used && next[leadingGaps] == REMOVED) {
      leadingGaps++;
    }
    if (used - size > size + 8) {
      resize(grown(size));
    }
    return true;
  }

  /** The entry is about to be removed. */
  void forget(int entry) {}

  private void unlink(int entry) {
    int bucket = bucketOf(entry, buckets.length);
    int before = buckets[bucket] - 1;
    if (before == entry) {
      buckets[bucket] = next[entry];
    } else {
      while (next[before] != entry + 1) {
        before = next[before] - 1;
      }
      next[before] = next[entry];
    }
    next[entry] = REMOVED;
    if (!type.key.isWord) {
      refKeys[entry] = null;
    }
  }

  final boolean isGap(int entry) {
    return next[entry] == REMOVED;
  }

  /** The entries in the order of insertion, or null if there is no gap among them. */
  final int[] stored() {
    if (used == size) {
      return null;
    }
    int[] known = present;
    return known != null && known.length == size ? known : (present = oldest(size));
  }

  private int[] oldest(int count) {
    int[] entries = new int[count];
    for (int i = 0, entry = leadingGaps; i < count; entry++) {
      if (!isGap(entry)) {
        entries[i++] = entry;
      }
    }
    return entries;
  }

  /** Positions count the entries that are no gaps. */
  final int entryAt(long position) {
    return used == size ? (int) position : stored()[(int) position];
  }

  final int positionOf(int entry) {
    return used == size || entry < 0 ? entry : Arrays.binarySearch(stored(), entry);
  }

  /** Moves to arrays of its own, and closes the gaps. */
  void resize(int capacity) {
    int[] kept = stored();
    if (type.key.isWord) {
      wordKeys = Arrays.copyOf(kept == null ? wordKeys : gather(wordKeys, kept), capacity);
    } else {
      refKeys = Arrays.copyOf(kept == null ? refKeys : gather(refKeys, kept), capacity);
      int[] old = hashes;
      hashes = Arrays.copyOf(old, capacity);
      for (int i = 0; kept != null && i < size; i++) {
        hashes[i] = old[kept[i]];
      }
    }
    int[] heads = new int[Integer.highestOneBit(Math.min(capacity, 1 << 29) * 2 - 1)];
    int[] links = new int[capacity];
    for (int entry = size - 1; entry >= 0; entry--) {
      int bucket = bucketOf(entry, heads.length);
      links[entry] = heads[bucket];
      heads[bucket] = entry + 1;
    }
    next = links;
    buckets = heads;
    used = size;
    leadingGaps = 0;
    sharesArrays = false;
    tail = true;
    if (kept != null) {
      present = null;
    }
  }

  /** The key of an entry, as an {@code any}. */
  public final Object boxedKey(int entry) {
    return type.key.isWord ? Words.boxKey(type.key, wordKeys[entry]) : refKeys[entry];
  }

  /** {@code L} is the class of a list of the key type. */
  public final <L> L firstKeys(long count) {
    return Any.known(keysIn(first(count)));
  }

  /** The entries that a walk meets first: that many, or more. */
  int[] first(long count) {
    return oldest((int) Math.min(count, size));
  }

  /** The keys of those entries, or of all if none are given. */
  final MochiList<?> keysIn(int[] order) {
    if (!type.key.isWord) {
      Object[] keys = gather(refKeys, order);
      for (int i = 0; i < keys.length; i++) {
        keys[i] = Values.snapshot(keys[i], type.key);
      }
      return RefList.of(type.key, keys);
    }
    long[] keys = gather(wordKeys, order);
    if (type.key == Type.FLOAT) {
      for (int i = 0; i < keys.length; i++) {
        keys[i] = Floats.flip(keys[i]);
      }
    }
    return Words.list(type.key, keys);
  }

  final long[] gather(long[] words, int[] order) {
    long[] result = new long[order == null ? size : order.length];
    for (int i = 0; i < result.length; i++) {
      result[i] = words[order == null ? i : order[i]];
    }
    return result;
  }

  final Object[] gather(Object[] refs, int[] order) {
    Object[] result = new Object[order == null ? size : order.length];
    for (int i = 0; i < result.length; i++) {
      result[i] = refs[order == null ? i : order[i]];
    }
    return result;
  }
}
