package dev.mochi.runtime;

import dev.mochi.runtime.concurrent.Turn;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.locks.ReentrantLock;

/** For Mochi code that shares its process with Java code, which has threads and output too. */
public final class Host {
  private static final ReentrantLock LOADING = new ReentrantLock();

  private static volatile boolean shared;

  private Host() {}

  /** Runs a library's top level for a Java caller. */
  public static void load(Runnable library) {
    LOADING.lock();
    Sharing.expectThreads();
    shared = true;
    int outer = Turn.enter(Turn.ALONE);
    try {
      library.run();
    } finally {
      Turn.leave(outer);
      LOADING.unlock();
    }
  }

  /** Keeps what Java prints in order with what Mochi prints, even if Java ends the process. */
  public static void shareWithJava() {
    Sharing.expectThreads();
    if (!shared && Console.isBuffered()) {
      System.setOut(new PrintStream(new ConsoleStream(), false, StandardCharsets.UTF_8));
      Runtime.getRuntime().addShutdownHook(new Thread(new ConsoleStream()));
    }
    shared = true;
  }

  /** Whether threads that Mochi did not start may run its code. */
  public static boolean isShared() {
    return shared;
  }

  /** Whether the process is running its shutdown hooks. */
  public static boolean isClosing() {
    return Console.closing;
  }

  private static final class ConsoleStream extends OutputStream implements Runnable {
    @Override
    public void write(int unit) {
      write(new byte[] {(byte) unit}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int count) {
      Console.write(bytes, from, count);
    }

    @Override
    public void run() {
      Console.closing = true;
      Console.flushIfIdle();
    }
  }
}
