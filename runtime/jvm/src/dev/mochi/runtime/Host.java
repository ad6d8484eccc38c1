package dev.mochi.runtime;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** For Mochi code that shares its process with Java code, which has threads and output too. */
public final class Host {
  private static volatile boolean shared;

  private Host() {}

  /** Before a library first runs for a Java caller. */
  public static void welcome() {
    Sharing.expectThreads();
    shared = true;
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
