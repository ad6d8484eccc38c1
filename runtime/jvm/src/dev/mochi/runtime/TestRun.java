package dev.mochi.runtime;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Runs the {@code test} blocks of a library, each by itself, after its top level. */
public final class TestRun {
  private static final String USAGE =
      "arguments: [--list] [--filter TEXT]... [--file FILE] [--results FILE]";

  private record Test(String title, String file, long line, Runnable body) {}

  private final Test topLevel;
  private final List<Test> tests = new ArrayList<>();
  private final List<String> filters = new ArrayList<>();
  private String results;
  private boolean listOnly;

  public TestRun(String file, Runnable topLevel) {
    this.topLevel = new Test("top level", file, 1, topLevel);
  }

  public void add(Str title, String file, long line, Runnable body) {
    tests.add(new Test(title.toString(), file, line, body));
  }

  public void launch(String[] arguments) {
    for (int i = 0; i < arguments.length; i++) {
      boolean hasValue = i + 1 < arguments.length;
      if (arguments[i].equals("--list")) {
        listOnly = true;
      } else if (arguments[i].equals("--filter") && hasValue) {
        filters.add(arguments[++i]);
      } else if (arguments[i].equals("--file") && hasValue) {
        String file = arguments[++i];
        tests.removeIf(test -> !test.file.equals(file));
      } else if (arguments[i].equals("--results") && hasValue) {
        results = arguments[++i];
      } else {
        Console.writeError("unexpected " + arguments[i] + "\n" + USAGE);
        throw Program.end(2);
      }
    }
    tests.removeIf(test -> !filters.isEmpty() && filters.stream().noneMatch(test.title::contains));
    Program.testing = true;
    Program.launch(listOnly ? this::list : this::runAll, new String[0]);
  }

  private void list() {
    for (Test test : tests) {
      Console.print(Str.of(test.title));
    }
  }

  private void runAll() {
    if (results != null) {
      TextFiles.write(Str.of(results), Str.EMPTY);
    }
    int passed = 0;
    int failed = 1;
    if (run(topLevel)) {
      // A test that fails leaves the globals for the next one to see.
      Sharing.enterTry();
      for (Test test : tests) {
        passed += run(test) ? 1 : 0;
      }
      failed = tests.size() - passed;
    }
    Console.writeError(passed + " passed, " + failed + " failed");
    if (failed > 0) {
      throw Program.end(1);
    }
  }

  private boolean run(Test test) {
    long start = System.nanoTime();
    String message = "";
    try {
      test.body.run();
      Program.settlePendingWork();
    } catch (Throwable failure) {
      message = Failures.summary(failure);
    }
    boolean passed = message.isEmpty();
    if (test != topLevel || !passed) {
      report(test, message, (System.nanoTime() - start) / 1000 / 1e6);
    }
    return passed;
  }

  private void report(Test test, String message, double seconds) {
    boolean passed = message.isEmpty();
    Console.writeError((passed ? "PASS " : "FAIL ") + test.title);
    if (!passed) {
      Console.writeError(message.indent(2).stripTrailing());
    }
    if (results != null) {
      String line =
          "{\"name\":" + quoted(test.title)
              + ",\"file\":" + quoted(test.file)
              + ",\"message\":" + quoted(message)
              + ",\"status\":" + quoted(passed ? "passed" : "failed")
              + ",\"line\":" + test.line
              + ",\"seconds\":" + seconds
              + "}\n";
      TextFiles.append(Str.of(results), Str.of(line));
    }
  }

  /** As a string of JSON. */
  private static String quoted(Object value) {
    StringBuilder text = new StringBuilder("\"");
    for (char unit : value.toString().toCharArray()) {
      boolean isPlain = unit >= ' ' && unit != '"' && unit != '\\';
      text.append(isPlain ? String.valueOf(unit) : "\\u" + HexFormat.of().toHexDigits(unit));
    }
    return text.append('"').toString();
  }
}
