package dev.mochi.runtime;

import dev.mochi.runtime.std.text_forms.TextFormsImpl;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.locks.ReentrantLock;

/** Standard output and standard error, in UTF-8. Each line is written whole. */
public final class Console {
  private static final int CLOSED_PIPE_STATUS = 141;
  private static final ReentrantLock LOCK = new ReentrantLock();
  private static final byte[] BUFFER = new byte[1 << 15];

  /** Set by a shutdown hook. Nothing would flush what the others print. */
  static volatile boolean closing;

  private static int used;

  /** Null when Java code is the program. Lines then go straight to its {@code System.out}. */
  private static OutputStream out;

  private Console() {}

  static void buffer() {
    out = Os.out();
  }

  static boolean isBuffered() {
    return out != null;
  }

  public static void print(Str text) {
    LOCK.lock();
    try {
      encode(text);
      BUFFER[used++] = '\n';
      if (out == null || closing) {
        drain();
      }
    } finally {
      LOCK.unlock();
    }
  }

  public static void printPart(Str text) {
    LOCK.lock();
    try {
      encode(text);
      if (out == null) {
        drain();
      }
    } finally {
      LOCK.unlock();
    }
  }

  public static void print(long value) {
    print(Str.of(value));
  }

  public static void print(double value) {
    print(Str.of(value));
  }

  public static void print(boolean value) {
    print(Str.of(value));
  }

  public static void print(Object value) {
    print(TextFormsImpl.printed(value));
  }

  public static void printAll(Object... values) {
    print(line(values));
  }

  public static void printError(Object... values) {
    writeError(line(values).toString());
  }

  private static Str line(Object[] values) {
    Object[] parts = new Object[values.length];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = values[i] instanceof Str text ? text : TextFormsImpl.printed(values[i]);
    }
    return Strings.join(RefList.of(Type.STRING, parts), Str.ofCodePoint(' '));
  }

  /** Leaves room for one more byte. */
  private static void encode(Str text) {
    int limit = BUFFER.length - 8;
    if (used >= limit) {
      drain();
    }
    int at = used;
    for (int i = 0; i < text.length; i++) {
      if (at >= limit) {
        used = at;
        drain();
        at = 0;
      }
      int point = text.at(i);
      if (point < 0x80) {
        BUFFER[at++] = (byte) point;
      } else {
        for (byte unit : Character.toString(point).getBytes(StandardCharsets.UTF_8)) {
          BUFFER[at++] = unit;
        }
      }
    }
    used = at;
  }

  /** Writes bytes that are already text. */
  public static void write(byte[] bytes, int from, int count) {
    LOCK.lock();
    try {
      drain();
      send(bytes, from, count);
    } finally {
      LOCK.unlock();
    }
  }

  static void writeError(String line) {
    flush();
    try {
      Os.err().write(line.concat("\n").getBytes(StandardCharsets.UTF_8));
    } catch (IOException nowhereToReportIt) {
      Os.exit(1);
    }
  }

  public static void flush() {
    LOCK.lock();
    try {
      drain();
    } finally {
      LOCK.unlock();
    }
  }

  /** Does not wait for a thread that is writing: it may be the one that is ending the program. */
  static void flushIfIdle() {
    if (LOCK.tryLock()) {
      try {
        drain();
      } finally {
        LOCK.unlock();
      }
    }
  }

  private static void drain() {
    int count = used;
    if (count > 0) {
      used = 0;
      send(BUFFER, 0, count);
    }
  }

  private static void send(byte[] bytes, int from, int count) {
    try {
      (out == null ? System.out : out).write(bytes, from, count);
    } catch (IOException e) {
      // A reader such as `head` that has seen enough is no error to report.
      boolean closedPipe = String.valueOf(e.getMessage()).contains("Broken pipe");
      if (!closedPipe) {
        writeError("cannot write to standard output: " + e.getMessage());
      }
      Os.exit(closedPipe ? CLOSED_PIPE_STATUS : 1);
    }
  }
}
