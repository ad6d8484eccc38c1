package dev.mochi.runtime;

import java.util.Arrays;
import java.util.concurrent.locks.StampedLock;

/**
 * The keys of a set or a map: numbered in the order of insertion, and found by hashing.
 *
 * <p>A key of type {@code int}, {@code float} or {@code bool} is a word: see {@link Words}. Nothing
 * is ever removed and each chain runs from old entries to new, so a table with a smaller {@code
 * size} can keep reading the same arrays while another adds to them.
 */
public abstract class Table extends Container {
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

  volatile StampedLock lock;

  Table(Type type) {
    this.type = type;
    this.tail = true;
  }

  /** A table on the same arrays. */
  Table(Table other) {
    this(other.type);
    size = other.size;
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
  private static int bucket(long hash, int bucketCount) {
    long high = hash >>> Integer.numberOfTrailingZeros(bucketCount);
    return (int) (hash + ((high ^ high >>> 32) * 0x9E3779B97F4A7C15L >>> 33)) & bucketCount - 1;
  }

  /** The number of the key's entry, or -1. */
  public final int entry(long key) {
    return Sharing.concurrent ? entryAmongThreads(key, null) : search(key);
  }

  public final int entry(Str key) {
    return Sharing.concurrent ? entryAmongThreads(key.hashCode(), key) : search(key);
  }

  public final int entry(Object key) {
    int hash = type.key.hash(key);
    return Sharing.concurrent ? entryAmongThreads(hash, key) : search(key, hash);
  }

  private int entryAmongThreads(long wordOrHash, Object key) {
    StampedLock shared = lock();
    long stamp = shared.tryOptimisticRead();
    try {
      int entry = search(wordOrHash, key);
      if (shared.validate(stamp)) {
        return entry;
      }
    } catch (ArrayIndexOutOfBoundsException resizedMeanwhile) {
      // The search is made again, under the lock.
    }
    stamp = shared.readLock();
    try {
      return search(wordOrHash, key);
    } finally {
      shared.unlockRead(stamp);
    }
  }

  /** Tasks may add to one map at once. A program without them never makes its lock. */
  final StampedLock lock() {
    if (lock == null) {
      Atomic.LOCK.compareAndSet(this, (StampedLock) null, new StampedLock());
    }
    return lock;
  }

  final int search(long wordOrHash, Object key) {
    return type.key.isWord ? search(wordOrHash) : search(key, (int) wordOrHash);
  }

  final int search(long key) {
    int entry = buckets[bucket(key, buckets.length)] - 1;
    for (; entry >= 0 && entry < size; entry = next[entry] - 1) {
      if (wordKeys[entry] == key) {
        return key == Floats.NAN_KEY && type.key == Type.FLOAT ? -1 : entry;
      }
    }
    return -1;
  }

  final int search(Str key) {
    int hash = key.hashCode();
    int entry = buckets[bucket(hash, buckets.length)] - 1;
    for (; entry >= 0 && entry < size; entry = next[entry] - 1) {
      if (hashes[entry] == hash && key.equals((Str) refKeys[entry])) {
        return entry;
      }
    }
    return -1;
  }

  final int search(Object key, int hash) {
    int entry = buckets[bucket(hash, buckets.length)] - 1;
    for (; entry >= 0 && entry < size; entry = next[entry] - 1) {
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
    if (size == next.length) {
      resize(grown(size));
    }
    wordKeys[size] = key;
    return link(key);
  }

  final int insert(Object key, int hash) {
    if (size == next.length) {
      resize(grown(size));
    }
    refKeys[size] = Values.snapshot(key, type.key);
    hashes[size] = hash;
    return link(hash);
  }

  private int link(long hash) {
    int bucket = bucket(hash, buckets.length);
    int last = buckets[bucket] - 1;
    if (last < 0) {
      buckets[bucket] = size + 1;
    } else {
      while (next[last] != 0) {
        last = next[last] - 1;
      }
      next[last] = size + 1;
    }
    return size++;
  }

  /** Moves to arrays of its own. */
  void resize(int capacity) {
    boolean words = type.key.isWord;
    if (words) {
      wordKeys = Arrays.copyOf(wordKeys, capacity);
    } else {
      refKeys = Arrays.copyOf(refKeys, capacity);
      hashes = Arrays.copyOf(hashes, capacity);
    }
    int[] heads = new int[Integer.highestOneBit(Math.min(capacity, 1 << 29) * 2 - 1)];
    int[] links = new int[capacity];
    for (int entry = size - 1; entry >= 0; entry--) {
      int bucket = bucket(words ? wordKeys[entry] : hashes[entry], heads.length);
      links[entry] = heads[bucket];
      heads[bucket] = entry + 1;
    }
    next = links;
    buckets = heads;
  }

  /** The key of an entry, as an {@code any}. */
  public final Object boxedKey(int entry) {
    return type.key.isWord ? Words.boxKey(type.key, wordKeys[entry]) : refKeys[entry];
  }

  /** {@code L} is the class of a list of the key type. */
  public final <L> L firstKeys(long count) {
    return Casts.known(keysIn(first(count)));
  }

  /** The entries that a walk meets first: that many, or more. */
  int[] first(long count) {
    int[] entries = new int[(int) Math.min(count, size)];
    for (int entry = 0; entry < entries.length; entry++) {
      entries[entry] = entry;
    }
    return entries;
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
