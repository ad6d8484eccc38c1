package dev.mochi.runtime;

/** Settles at run time what the compiler could not prove about who holds a list or a set. */
public final class Sharing {
  /** Set before a second thread can run Mochi code, so each such thread sees it set. */
  static boolean concurrent;

  /** How many {@code try} blocks and tests are running. Not counted once there are threads. */
  private static int guards;

  private Sharing() {}

  /** Notes that the value has gained a holder. */
  public static <T extends Container> T share(T value) {
    if (value != null) {
      value.alias();
    }
    return value;
  }

  static <T> T shareAny(T value) {
    if (value instanceof Container container) {
      container.alias();
    }
    return value;
  }

  /** Takes a value out of a place that will keep it if a panic is caught. */
  public static <T extends Container> T moveGuarded(T value) {
    return concurrent || guards != 0 ? share(value) : value;
  }

  public static void enterTry() {
    if (!concurrent) {
      guards++;
    }
  }

  public static void leaveTry() {
    if (!concurrent) {
      guards--;
    }
  }

  /** To be called before starting a thread that runs Mochi code. */
  public static void expectThreads() {
    if (!concurrent) {
      concurrent = true;
    }
  }
}
