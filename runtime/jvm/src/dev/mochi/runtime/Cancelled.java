package dev.mochi.runtime;

/** Ends a task that its scope has cancelled. It is no panic, so that no {@code try} catches it. */
public final class Cancelled extends Error {
  private static final long serialVersionUID = 1L;

  public Cancelled() {
    super("the task was cancelled");
  }
}
