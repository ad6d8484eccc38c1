package dev.mochi.runtime;

import dev.mochi.runtime.concurrent.Turn;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.locks.ReentrantLock;

/** Standard input, in UTF-8. */
public final class Input {
  private static final ReentrantLock LOCK = new ReentrantLock();

  private static byte[] buffer = new byte[1 << 16];
  private static int start;
  private static int end;
  private static boolean firstLine = true;

  private Input() {}

  public static Str line() {
    Turn lent = Sharing.concurrent ? Turn.lendForInput() : null;
    try {
      return nextLine();
    } finally {
      if (lent != null) {
        Turn.reclaim(lent);
      }
    }
  }

  private static Str nextLine() {
    LOCK.lock();
    try {
      int length = 0;
      int bits = 0;
      while ((start + length < end || fill()) && buffer[start + length] != '\n') {
        bits |= buffer[start + length++];
      }
      int from = start;
      start = Math.min(from + length + 1, end);
      if (length > 0 && buffer[from + length - 1] == '\r') {
        length--;
      }
      return decode(from, length, bits >= 0);
    } finally {
      firstLine = false;
      LOCK.unlock();
    }
  }

  private static Str decode(int from, int length, boolean ascii) {
    if (ascii) {
      return new Str(Arrays.copyOfRange(buffer, from, from + length), 0, length, 0);
    }
    String text = new String(buffer, from, length, StandardCharsets.UTF_8);
    return Str.of(firstLine ? TextFiles.withoutByteOrderMark(text) : text);
  }

  /** Everything that has not been read. */
  static byte[] rest() {
    LOCK.lock();
    try {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      do {
        bytes.write(buffer, start, end - start);
        start = end;
      } while (fill());
      return bytes.toByteArray();
    } finally {
      LOCK.unlock();
    }
  }

  private static boolean fill() {
    // Whoever is on the other end may be waiting to see a prompt.
    Console.flush();
    if (start > 0) {
      System.arraycopy(buffer, start, buffer, 0, end - start);
      end -= start;
      start = 0;
    } else if (end == buffer.length) {
      buffer = Arrays.copyOf(buffer, Container.grown(end));
    }
    try {
      int count = Os.in().read(buffer, end, buffer.length - end);
      end += Math.max(count, 0);
      return count > 0;
    } catch (IOException e) {
      throw new Panic(Panic.GENERAL, "cannot read standard input: " + e.getMessage());
    }
  }
}
