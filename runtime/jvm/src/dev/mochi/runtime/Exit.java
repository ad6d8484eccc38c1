package dev.mochi.runtime;

/** Thrown where a library calls {@code exit}, since the process belongs to its Java caller. */
public final class Exit extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final long status;

  Exit(long status) {
    super("Mochi code called exit(" + status + ")");
    this.status = status;
  }

  public long status() {
    return status;
  }
}
