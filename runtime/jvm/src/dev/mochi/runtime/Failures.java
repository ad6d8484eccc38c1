package dev.mochi.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Describes what ended a program or a test, in terms of Mochi files and lines. */
public final class Failures {
  private static final int FRAMES_SHOWN = 12;
  private static final List<String> ENTRY_POINTS = List.of("run", "mochiInitialize");
  private static final List<String> PLATFORM =
      List.of("dev.mochi.runtime.", "java.", "javax.", "jdk.", "sun.", "com.sun.");

  // An instance of another library's generic function has lines counted from that function's
  // start, so that moving the function does not recompile its users. These two give the start.
  private static final Map<String, String> TEMPLATE_OF_CLASS = new ConcurrentHashMap<>();
  private static final Map<String, Integer> TEMPLATE_LINES = new ConcurrentHashMap<>();

  private Failures() {}

  public static void templateStartsAt(String template, int line) {
    TEMPLATE_LINES.put(template, line);
  }

  /** The class has each line of the template, counted from zero, as one more. */
  public static void classInstantiates(String className, String template) {
    TEMPLATE_OF_CLASS.put(className, template);
  }

  /** One line: where and what. */
  public static String summary(Throwable failure) {
    List<StackTraceElement> frames = frames(failure);
    return (frames.isEmpty() ? "" : place(frames.get(0)) + ": ") + describe(failure);
  }

  /** A file, a colon and a line, which is 0 if it is not known. */
  static String placeOf(Throwable failure) {
    List<StackTraceElement> frames = frames(failure);
    return frames.isEmpty() ? ":0" : place(frames.get(0));
  }

  /** The summary, then the calls that led there. */
  static String report(Throwable failure) {
    StringBuilder report = new StringBuilder(summary(failure));
    List<StackTraceElement> frames = frames(failure);
    for (StackTraceElement frame : frames.subList(0, Math.min(frames.size(), FRAMES_SHOWN))) {
      report.append("\n  at ").append(function(frame)).append(" (" + place(frame) + ")");
    }
    report.append(frames.size() > FRAMES_SHOWN ? "\n  ..." : "");
    Throwable cause = failure.getCause();
    for (int depth = 0; cause != null && depth < FRAMES_SHOWN; depth++, cause = cause.getCause()) {
      if (depth > 0 || !summary(failure).contains(cause.toString())) {
        report.append("\n  caused by ").append(cause);
      }
    }
    return report.toString();
  }

  private static String describe(Throwable failure) {
    if (failure instanceof Panic panic) {
      return "panic: " + panic.getMessage() + " (code " + panic.code() + ")";
    } else if (failure instanceof ExpectationFailure || failure instanceof Cancelled) {
      return failure.getMessage();
    } else if (failure instanceof StackOverflowError) {
      return "stack overflow: the recursion is too deep; check that it ends, or use a loop"
          + (failure.getMessage() == null ? "" : "; " + failure.getMessage());
    } else if (failure instanceof OutOfMemoryError) {
      return "out of memory: " + failure.getMessage();
    }
    return "error: " + failure;
  }

  /** Classes that mochic did not compile have Java's lines, which are better than none. */
  private static List<StackTraceElement> frames(Throwable failure) {
    List<StackTraceElement> mochi = new ArrayList<>();
    List<StackTraceElement> java = new ArrayList<>();
    for (StackTraceElement frame : failure.getStackTrace()) {
      String file = frame.getFileName();
      if (file != null && file.endsWith(".mochi")) {
        if (!ENTRY_POINTS.contains(frame.getMethodName())) {
          mochi.add(frame);
        }
      } else if (PLATFORM.stream().noneMatch(frame.getClassName()::startsWith)) {
        java.add(frame);
      }
    }
    return mochi.isEmpty() ? java : mochi;
  }

  private static String function(StackTraceElement frame) {
    return frame.getMethodName().startsWith("lambda$") ? "a closure" : frame.getMethodName();
  }

  private static String place(StackTraceElement frame) {
    String template = TEMPLATE_OF_CLASS.get(frame.getClassName());
    int start = template == null ? 0 : TEMPLATE_LINES.getOrDefault(template, 1) - 1;
    return frame.getFileName() + ":" + (start + frame.getLineNumber());
  }
}
