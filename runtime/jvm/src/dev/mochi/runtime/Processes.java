package dev.mochi.runtime;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Runs other programs. */
public final class Processes {
  private Processes() {}

  public static RefList<Str> run(RefList<Str> command, Str input) {
    String[] words = new String[command.size()];
    for (int i = 0; i < words.length; i++) {
      words[i] = command.at(i).toString();
    }
    Console.flush();
    try {
      return finish(new ProcessBuilder(words).start(), input.toString());
    } catch (IOException | ExecutionException | InterruptedException e) {
      // Releases of the JDK put the system's words in different wrappings.
      String said = String.valueOf(e.getMessage());
      said = said.replaceFirst("(?s).*error(?:=\\d+, |: \\d+ \\()([^()]*).*", "$1");
      String reason = said.contains("No such file") ? "no such file or directory" : said;
      reason = said.contains("Permission denied") ? "permission denied" : reason;
      throw new Panic(Panic.GENERAL, "cannot run " + words[0] + ": " + reason);
    }
  }

  /** Each pipe has a thread, since the other program may wait on any of them. */
  private static RefList<Str> finish(Process process, String input)
      throws IOException, ExecutionException, InterruptedException {
    try {
      FutureTask<byte[]> errors = new FutureTask<>(process.getErrorStream()::readAllBytes);
      startDaemon(errors);
      startDaemon(() -> feed(process, input));
      String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      String errorOutput = new String(errors.get(), StandardCharsets.UTF_8);
      return Strings.listOf(process.waitFor(), output, errorOutput);
    } finally {
      process.destroy();
    }
  }

  private static void startDaemon(Runnable work) {
    Thread thread = new Thread(work);
    thread.setDaemon(true);
    thread.start();
  }

  private static void feed(Process process, String input) {
    try (OutputStream pipe = process.getOutputStream()) {
      pipe.write(input.getBytes(StandardCharsets.UTF_8));
    } catch (IOException endedWithoutReadingIt) {
      return;
    }
  }
}
