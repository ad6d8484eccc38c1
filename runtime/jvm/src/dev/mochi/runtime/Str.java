package dev.mochi.runtime;

import dev.mochi.runtime.std.float_text.FloatTextImpl;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * A Mochi string: immutable, and indexed by code point in constant time.
 *
 * <p>It is a window on an array that holds one byte for each code point or, if any is above 255,
 * four in big-endian order. Slices share the array. So does {@link #concat}: the one string that
 * ends where the array's spare room starts may fill that room, which no other string can see.
 */
public final class Str extends Window implements Comparable<Str> {
  /** Stands for the empty string where a string is held as its one code point. */
  static final int NONE = -1;

  private static final int WIDE = 2;
  private static final int SHORT = 16;
  private static final int MAX_BYTES = Integer.MAX_VALUE - 16;
  private static final Str[] LATIN_1 = latin1();

  /** Filled as they are asked for. Threads may race to do so, since a string is immutable. */
  private static final Str[] NUMERALS = new Str[1 << 13];

  public static final Str EMPTY = new Str(new byte[0], 0, 0, 0);

  final byte[] data;
  final int offset;
  final int length;

  /** A code point takes {@code 1 << shift} bytes. */
  final byte shift;

  private int hash;

  Str(byte[] data, int offset, int length, int shift) {
    this.data = data;
    this.offset = offset;
    this.length = length;
    this.shift = (byte) shift;
  }

  private static Str[] latin1() {
    byte[] all = new byte[256];
    Str[] singles = new Str[all.length];
    for (int point = 0; point < all.length; point++) {
      all[point] = (byte) point;
      singles[point] = new Str(all, point, 1, 0);
    }
    return singles;
  }

  public static Str of(String text) {
    int length = text.length();
    for (int i = 0; i < length; i++) {
      if (text.charAt(i) > 0xff) {
        return wide(text);
      }
    }
    return new Str(text.getBytes(StandardCharsets.ISO_8859_1), 0, length, 0);
  }

  private static Str wide(String text) {
    int length = text.codePointCount(0, text.length());
    byte[] data = allocate(length, WIDE);
    for (int i = 0, at = 0; i < length; i++) {
      int point = text.codePointAt(at);
      putWide(data, i << WIDE, point);
      at += Character.charCount(point);
    }
    return new Str(data, 0, length, WIDE);
  }

  public static Str of(long value) {
    if (value < 0 || value >= NUMERALS.length) {
      return numeral(value);
    }
    Str known = NUMERALS[(int) value];
    return known != null ? known : (NUMERALS[(int) value] = numeral(value));
  }

  private static Str numeral(long value) {
    byte[] data = new byte[Numerals.length(value)];
    Numerals.write(value, data, data.length);
    return new Str(data, 0, data.length, 0);
  }

  public static Str of(double value) {
    return FloatTextImpl.alone(value);
  }

  public static Str of(boolean value) {
    return of(value ? "true" : "false");
  }

  /** The empty string for {@link #NONE}. */
  public static Str ofCodePoint(int point) {
    if (point <= 0xff) {
      return point == NONE ? EMPTY : LATIN_1[point & 0xff];
    }
    byte[] data = new byte[1 << WIDE];
    putWide(data, 0, point);
    return new Str(data, 0, 1, WIDE);
  }

  public long length() {
    return length;
  }

  /** For a counting loop, which HotSpot optimises best over {@code int}. */
  public int size() {
    return length;
  }

  /** The code point at a position that is known to be in range. */
  public int at(int position) {
    if (shift == 0) {
      return data[offset + position] & 0xff;
    }
    int at = offset + (position << WIDE);
    return data[at + 1] << 16 | (data[at + 2] & 0xff) << 8 | data[at + 3] & 0xff;
  }

  public int codePoint(long index) {
    return at(position(index, length));
  }

  public int codePoint(int index) {
    return at(position(index, length));
  }

  public Str get(long index) {
    return ofCodePoint(codePoint(index));
  }

  /** Of the slice from the index to the next. */
  public int codePointOrNone(long index) {
    if (index >= 0) {
      return index < length ? at((int) index) : NONE;
    }
    return index < -1 && index >= -length ? at((int) index + length) : NONE;
  }

  public int codePointOrNone(int index) {
    return index >= 0 && index < length ? at(index) : codePointOrNone((long) index);
  }

  public long unitAt(long offset) {
    return offset < length ? at((int) offset) : NONE;
  }

  /** A part of a wide string is copied, at a byte a code point if it can be, to let the whole go. */
  public Str units(long from, long to) {
    int count = (int) (to - from);
    if (shift == 0) {
      return new Str(data, offset + (int) from, count, 0);
    }
    byte[] narrow = new byte[count];
    int all = 0;
    for (int i = 0; i < count; i++) {
      int point = at((int) from + i);
      narrow[i] = (byte) point;
      all |= point;
    }
    return all <= 0xff ? new Str(narrow, 0, count, 0) : EMPTY.concat(slice(from, to));
  }

  public long after(long start, Str part) {
    if (part.length > Math.max(length - start, 0)) {
      return NONE;
    }
    for (int i = 0; i < part.length; i++) {
      if (at((int) start + i) != part.at(i)) {
        return NONE;
      }
    }
    return start + part.length;
  }

  public Str character(long index) {
    return ofCodePoint(codePointOrNone(index));
  }

  /** Whether this is the string of just that code point. */
  public boolean is(int point) {
    return length == 1 ? at(0) == point : length == 0 && point == NONE;
  }

  public Str slice(long from, long to) {
    int start = clamp(from, length);
    int count = clamp(to, length) - start;
    if (count <= 1) {
      return count == 1 ? ofCodePoint(at(start)) : EMPTY;
    }
    return count == length ? this : new Str(data, offset + (start << shift), count, shift);
  }

  public Str concat(Str other) {
    return other.length == 0 ? this : joined(other, EMPTY, 0, 0);
  }

  /** {@code concat(of(value))}, with no string in between. */
  public Str concatNumeral(long value) {
    if (shift != 0) {
      return concat(of(value));
    }
    int digits = Numerals.length(value);
    Str result = length <= SHORT - digits ? lengthened(digits) : joined(EMPTY, EMPTY, digits, 0);
    Numerals.write(value, result.data, result.end());
    return result;
  }

  /** Of a short, narrow string. An array of a constant size is made without a call. */
  private Str lengthened(int blank) {
    byte[] copy = new byte[SHORT];
    for (int i = 0; i < length; i++) {
      copy[i] = data[offset + i];
    }
    Str result = new Str(copy, 0, length + blank, 0);
    result.tail = true;
    return result;
  }

  public Str concat(Str second, Str third) {
    return joined(second, third, 0, 0);
  }

  public Str concat(Str... others) {
    long total = 0;
    int widest = 0;
    for (Str other : others) {
      total += other.length;
      widest |= other.shift;
    }
    Str result = joined(EMPTY, EMPTY, total, widest);
    int at = length;
    for (Str other : others) {
      result.put(at, other);
      at += other.length;
    }
    return result;
  }

  /**
   * The three strings, and then {@code blank} code points that are yet to be written.
   *
   * <p>HotSpot copies a method of up to 325 bytes into each caller. This one is longer on purpose,
   * since compiling it again for each {@code +} costs more than the calls do.
   */
  private Str joined(Str second, Str third, long blank, int blankShift) {
    long total = blank + length + second.length + third.length;
    int widest = shift | second.shift | third.shift | blankShift;
    boolean fits = widest == shift && offset + (total << shift) <= data.length;
    Str result;
    if (fits && claimTail()) {
      result = new Str(data, offset, (int) total, shift);
    } else {
      // Only a string that has used up its own room is likely to keep growing.
      long room = tail && length >= 16 ? Container.room(total) : (total + 7) & ~7;
      long capacity = Math.max(total, Math.min(room, MAX_BYTES >> widest));
      result = new Str(allocate(capacity, widest), 0, (int) total, widest);
      result.put(0, this);
    }
    result.tail = true;
    int at = result.offset + length;
    if (widest != 0) {
      result.put(length, second);
      result.put(length + second.length, third);
    } else if (second.length == 1 && third.length == 0) {
      result.data[at] = second.data[second.offset];
    } else if (third.length == 0) {
      System.arraycopy(second.data, second.offset, result.data, at, second.length);
    } else {
      System.arraycopy(second.data, second.offset, result.data, at, second.length);
      System.arraycopy(third.data, third.offset, result.data, at + second.length, third.length);
    }
    return result;
  }

  /** A string for {@link #put} to fill. */
  static Str blank(long length, int shift) {
    return new Str(allocate(length, shift), 0, (int) length, shift);
  }

  /** Writes a part of a string that is still being made. */
  void put(int position, Str part) {
    int at = offset + (position << shift);
    if (part.shift != shift) {
      for (int i = 0; i < part.length; i++) {
        putWide(data, at + (i << WIDE), part.at(i));
      }
    } else if (part.length << shift == 1) {
      data[at] = part.data[part.offset];
    } else {
      System.arraycopy(part.data, part.offset, data, at, part.length << shift);
    }
  }

  private static byte[] allocate(long length, int shift) {
    if (length > MAX_BYTES >> shift) {
      throw new OutOfMemoryError("a string is too long");
    }
    return new byte[(int) length << shift];
  }

  private static void putWide(byte[] data, int at, int point) {
    data[at + 1] = (byte) (point >> 16);
    data[at + 2] = (byte) (point >> 8);
    data[at + 3] = (byte) point;
  }

  private int end() {
    return offset + (length << shift);
  }

  public boolean equals(Str other) {
    if (this == other) {
      return true;
    }
    if (length != other.length) {
      return false;
    }
    if (shift != other.shift) {
      return compareTo(other) == 0;
    }
    int bytes = length << shift;
    if (bytes > SHORT) {
      return Arrays.equals(data, offset, end(), other.data, other.offset, other.end());
    }
    for (int i = 0; i < bytes; i++) {
      if (data[offset + i] != other.data[other.offset + i]) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Str text && equals(text);
  }

  @Override
  public int hashCode() {
    int known = hash;
    return known != 0 ? known : (hash = Hashes.ofText(this));
  }

  @Override
  public int compareTo(Str other) {
    int common = Math.min(length, other.length);
    if (shift == other.shift && common > 16) {
      return Arrays.compareUnsigned(data, offset, end(), other.data, other.offset, other.end());
    }
    for (int i = 0; i < common; i++) {
      int difference = at(i) - other.at(i);
      if (difference != 0) {
        return difference;
      }
    }
    return length - other.length;
  }

  @Override
  public String toString() {
    if (shift == 0) {
      return new String(data, offset, length, StandardCharsets.ISO_8859_1);
    }
    char[] text = new char[length];
    int count = 0;
    for (int i = 0; i < length; i++) {
      int point = at(i);
      if (Character.isBmpCodePoint(point)) {
        text[count++] = (char) point;
      } else {
        text = text.length > count + length - i ? text : Arrays.copyOf(text, 2 * length);
        count += Character.toChars(point, text, count);
      }
    }
    return new String(text, 0, count);
  }
}
