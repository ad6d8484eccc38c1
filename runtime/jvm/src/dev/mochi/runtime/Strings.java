package dev.mochi.runtime;

import java.nio.charset.StandardCharsets;

/** The built-in functions on strings. */
public final class Strings {
  private Strings() {}

  public static long find(Str text, Str part) {
    return find(text, part, 0);
  }

  static int find(Str text, Str part, int from) {
    if (part.length == 0) {
      return from;
    }
    int first = part.at(0);
    if (part.length == 1) {
      return find(text, first, from);
    }
    int last = part.at(part.length - 1);
    for (int start = from; start <= text.length - part.length; start++) {
      if (text.at(start) == first
          && text.at(start + part.length - 1) == last
          && (part.length <= 2 || text.after(start, part) >= 0)) {
        return start;
      }
    }
    return -1;
  }

  private static int find(Str text, int point, int from) {
    for (int at = from; at < text.length; at++) {
      if (text.at(at) == point) {
        return at;
      }
    }
    return -1;
  }

  public static RefList<Str> split(Str text, Str separator) {
    int likely = separator.length == 0 ? text.length : 6;
    RefList<Str> parts = RefList.<Str>of(Type.STRING).reserve(likely);
    for (Pieces pieces = new Pieces(text, separator); pieces.hasNext(); ) {
      parts = parts.append(pieces.next());
    }
    return parts;
  }

  public static Str join(RefList<Str> parts, Str separator) {
    int count = parts.size;
    long length = (long) separator.length * Math.max(0, count - 1);
    int shift = separator.shift;
    for (int i = 0; i < count; i++) {
      length += parts.at(i).length;
      shift |= parts.at(i).shift;
    }
    Str result = Str.blank(length, shift);
    for (int i = 0, at = 0; i < count; i++) {
      if (i > 0 && separator.length > 0) {
        result.put(at, separator);
        at += separator.length;
      }
      result.put(at, parts.at(i));
      at += parts.at(i).length;
    }
    return result;
  }

  public static Str upper(Str text) {
    return inCase(text, true);
  }

  public static Str lower(Str text) {
    return inCase(text, false);
  }

  /** One code point for another, whatever the locale. */
  private static Str inCase(Str text, boolean upper) {
    if (text.length == 1) {
      int point = text.at(0);
      return Str.ofCodePoint(upper ? Character.toUpperCase(point) : Character.toLowerCase(point));
    }
    StringBuilder result = new StringBuilder(text.length);
    for (int i = 0; i < text.length; i++) {
      int point = text.at(i);
      result.appendCodePoint(upper ? Character.toUpperCase(point) : Character.toLowerCase(point));
    }
    return Str.of(result.toString());
  }

  public static Str trim(Str text) {
    int start = 0;
    int end = text.length;
    while (start < end && isSpace(text.at(start))) {
      start++;
    }
    while (start < end && isSpace(text.at(end - 1))) {
      end--;
    }
    return text.slice(start, end);
  }

  /** Unicode's White_Space, which is neither of Java's two notions. */
  public static boolean isSpace(int point) {
    return point < 0x80
        ? point == ' ' || point >= '\t' && point <= '\r'
        : point == 0x85 || Character.isSpaceChar(point);
  }

  public static Str repeat(Str text, long count) {
    if (count < 1 || text.length == 0) {
      return Str.EMPTY;
    }
    Str result = Str.blank(text.length * Math.min(count, Integer.MAX_VALUE), text.shift);
    for (int at = 0; at < result.length; at += text.length) {
      result.put(at, text);
    }
    return result;
  }

  public static Str reverse(Str text) {
    Str result = Str.blank(text.length, text.shift);
    int width = 1 << text.shift;
    for (int to = 0, from = text.offset + result.data.length - width; to < result.data.length; ) {
      for (int i = 0; i < width; i++) {
        result.data[to++] = text.data[from + i];
      }
      from -= width;
    }
    return result;
  }

  /** Null if it is not one. */
  public static Long readInt(Str number, long base) {
    boolean negative = number.length > 0 && number.at(0) == '-';
    int at = negative || number.length > 0 && number.at(0) == '+' ? 1 : 0;
    boolean valid = at < number.length;
    // Summed below zero, where there is room for the least int.
    long sum = 0;
    for (; valid && at < number.length; at++) {
      int point = number.at(at);
      boolean isDecimal = base == 10 && point >= '0' && point <= '9';
      int digit = isDecimal ? point - '0' : point < 0x80 ? Character.digit(point, (int) base) : -1;
      valid = digit >= 0 && (sum > Long.MIN_VALUE / 64 || sum >= (Long.MIN_VALUE + digit) / base);
      sum = sum * base - digit;
    }
    if (!valid || !negative && sum == Long.MIN_VALUE) {
      return null;
    }
    return negative ? sum : -sum;
  }

  public static LongList utf8(Str text) {
    return unsigned(text.toString().getBytes(StandardCharsets.UTF_8));
  }

  public static Str fromUtf8(LongList bytes) {
    return Str.of(new String(narrow(bytes), StandardCharsets.UTF_8));
  }

  public static long codeAt(Str text, long index) {
    return text.at((int) index);
  }

  public static Str fromCodePoints(LongList points) {
    StringBuilder text = new StringBuilder(points.size());
    for (int i = 0; i < points.size(); i++) {
      text.appendCodePoint((int) points.at(i));
    }
    return Str.of(text.toString());
  }

  static byte[] narrow(LongList bytes) {
    byte[] narrow = new byte[bytes.size()];
    for (int i = 0; i < narrow.length; i++) {
      narrow[i] = (byte) bytes.at(i);
    }
    return narrow;
  }

  static RefList<Str> listOf(Object... texts) {
    Object[] items = new Object[texts.length];
    for (int i = 0; i < items.length; i++) {
      items[i] = texts[i] instanceof Str text ? text : Str.of(texts[i].toString());
    }
    return RefList.of(Type.STRING, items);
  }

  static LongList unsigned(byte[] bytes) {
    long[] values = new long[bytes.length];
    for (int i = 0; i < bytes.length; i++) {
      values[i] = bytes[i] & 0xff;
    }
    return LongList.of(values);
  }
}
