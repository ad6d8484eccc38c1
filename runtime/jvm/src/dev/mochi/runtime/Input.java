package dev.mochi.runtime;

import dev.mochi.runtime.concurrent.Turn;
import java.io.IOException;
import java.util.concurrent.locks.ReentrantLock;

/** Standard input, in UTF-8. */
public final class Input extends LineReader {
  private static final ReentrantLock LOCK = new ReentrantLock();
  private static final Input READER = new Input();

  private Input() {
    super(false);
  }

  @Override
  int read(byte[] bytes, int from, int most) throws IOException {
    // Whoever is on the other end may be waiting to see a prompt.
    Console.flush();
    return Os.in().read(bytes, from, most);
  }

  public static Str line() {
    Str line = lineOrNull();
    return line == null ? Str.of("") : line;
  }

  public static Str lineOrNull() {
    Turn lent = Sharing.concurrent ? Turn.lendForInput() : null;
    LOCK.lock();
    try {
      return READER.next(false);
    } catch (IOException e) {
      throw new Panic(Panic.GENERAL, "cannot read standard input: " + e.getMessage());
    } finally {
      LOCK.unlock();
      if (lent != null) {
        Turn.reclaim(lent);
      }
    }
  }

  static byte[] unread() throws IOException {
    LOCK.lock();
    try {
      return READER.rest();
    } finally {
      LOCK.unlock();
    }
  }
}
