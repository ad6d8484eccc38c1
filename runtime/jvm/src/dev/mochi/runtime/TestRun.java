package dev.mochi.runtime;

import dev.mochi.runtime.std.test_runs.TestRunsImpl;
import java.util.ArrayList;
import java.util.List;

/** Runs the {@code test} blocks of a library, each by itself, after its top level. */
public final class TestRun {
  private record Test(Str title, Str file, long line, Runnable body) {}

  private final Test topLevel;
  private final List<Test> tests = new ArrayList<>();
  private RefList<Str> words;

  public TestRun(String file, Runnable topLevel) {
    this.topLevel = new Test(Str.of("top level"), Str.of(file), 1, topLevel);
  }

  public void add(Str title, String file, long line, Runnable body) {
    tests.add(new Test(title, Str.of(file), line, body));
  }

  public void launch(String[] arguments) {
    words = Strings.listOf((Object[]) arguments);
    Program.launch(this::runAll, new String[0]);
  }

  private void runAll() {
    RefList<Str> titles = Strings.listOf(tests.stream().map(Test::title).toArray());
    RefList<Str> files = Strings.listOf(tests.stream().map(Test::file).toArray());
    LongList chosen = TestRunsImpl.chosen(words, titles, files);
    Program.testing = true;
    int passed = 0;
    int failed = 1;
    if (run(topLevel)) {
      // A test that fails leaves the globals for the next one to see.
      Sharing.enterTry();
      for (int i = 0; i < chosen.size; i++) {
        passed += run(tests.get((int) chosen.at(i))) ? 1 : 0;
      }
      failed = chosen.size - passed;
    }
    Console.writeError(passed + " passed, " + failed + " failed");
    if (failed > 0) {
      throw Program.end(1);
    }
    Program.testing = false;
  }

  private boolean run(Test test) {
    long start = System.nanoTime();
    Throwable own = failureOf(test.body);
    Throwable late = failureOf(Program::settlePendingWork);
    Program.STRAY.set(null);
    Throwable failure = own != null ? own : late;
    Str message = failure == null ? null : Str.of(Failures.summary(failure));
    if (test != topLevel || message != null) {
      long nanoseconds = System.nanoTime() - start;
      TestRunsImpl.report(words, test.title, test.file, test.line, message, nanoseconds);
    }
    return message == null;
  }

  private static Throwable failureOf(Runnable body) {
    Throwable thrown = null;
    try {
      body.run();
    } catch (Throwable failure) {
      thrown = failure;
    }
    Throwable stray = Program.STRAY.get();
    return stray != null ? stray : thrown;
  }
}
