package dev.mochi.runtime;

/**
 * A thread with room for deep recursion.
 *
 * <p>When a stack overflows, HotSpot allocates some 80 bytes for each call on it, in search of a
 * method with {@code @ReservedStackAccess}. Tiny frames would make that gigabytes, so recursion is
 * counted, and ends before the stack does.
 */
public class DeepThread extends Thread {
  private static final int MOST_CALLS = 10_000_000;

  /** Each level of a value takes several calls. */
  private static final int MOST_LEVELS = 2_000_000;

  /** Room for a million frames of 500 bytes. Only the pages that are used take memory. */
  private static final long STACK_BYTES = 512L << 20;

  private int levels;

  protected DeepThread(String name) {
    super(null, null, name, STACK_BYTES);
  }

  /** The depth for a call that a function makes, directly or not, of itself. */
  public static int deeper(int depth) {
    if (depth >= MOST_CALLS) {
      throw new StackOverflowError();
    }
    return depth + 1;
  }

  /** Before looking inside a value that might hold itself. The result is for {@code ascend}. */
  public static DeepThread descend() {
    if (!(currentThread() instanceof DeepThread thread)) {
      return null;
    }
    if (++thread.levels > MOST_LEVELS) {
      thread.levels = 0;
      Error overflow = new StackOverflowError("a value that is compared may contain itself");
      overflow.setStackTrace(new StackTraceElement[0]);
      throw overflow;
    }
    return thread;
  }

  public static int ascend(DeepThread thread, int result) {
    if (thread != null) {
      thread.levels--;
    }
    return result;
  }

  public static boolean ascend(DeepThread thread, boolean result) {
    ascend(thread, 0);
    return result;
  }
}
