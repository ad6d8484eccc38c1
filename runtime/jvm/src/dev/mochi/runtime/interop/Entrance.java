package dev.mochi.runtime.interop;

import dev.mochi.runtime.Host;
import dev.mochi.runtime.concurrent.Turn;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Runs a library's top level before Java's first call. In a static initialiser, its tasks could not
 * use the class, and its panic would be wrapped once and then lost.
 */
public final class Entrance {
  private static final ReentrantLock LOADING = new ReentrantLock();

  private final Runnable topLevel;
  private volatile boolean loaded;
  private RuntimeException failure;

  public Entrance(Runnable topLevel) {
    this.topLevel = topLevel;
  }

  /** As {@link Turn#enter}. */
  public int enter(int needs) {
    if (!loaded) {
      load();
    }
    return Turn.enter(needs);
  }

  private void load() {
    Host.welcome();
    LOADING.lock();
    int outer = Turn.enter(Turn.ALONE);
    try {
      if (failure != null) {
        throw failure;
      }
      topLevel.run();
      // A top level that calls Java may come here again, before it has ended.
      loaded |= LOADING.getHoldCount() == 1;
    } catch (RuntimeException thrown) {
      failure = thrown;
      throw thrown;
    } finally {
      Turn.leave(outer);
      LOADING.unlock();
    }
  }
}
