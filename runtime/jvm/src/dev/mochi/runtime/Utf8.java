package dev.mochi.runtime;

import java.nio.charset.StandardCharsets;

/**
 * Strings whose code points are the bytes of UTF-8. Data files are read and written as these, since
 * one wide character would otherwise make a whole file four times its size.
 */
public final class Utf8 {
  private Utf8() {}

  public static Str encoded(Str text) {
    return isAscii(text) ? text : of(text.toString().getBytes(StandardCharsets.UTF_8), 0);
  }

  public static Str decoded(Str bytes) {
    return isAscii(bytes) ? bytes : widened(bytes);
  }

  static Str of(byte[] bytes, int from) {
    return new Str(bytes, from, bytes.length - from, 0);
  }

  private static Str widened(Str bytes) {
    return Str.of(new String(bytes.data, bytes.offset, bytes.length, StandardCharsets.UTF_8));
  }

  private static boolean isAscii(Str text) {
    int all = 0;
    for (int at = text.offset, end = at + text.length; at < end; at++) {
      all |= text.data[at];
    }
    return all >= 0 && text.shift == 0;
  }
}
