package dev.mochi.runtime;

/** The kinds of value and of type, numbered as in the compiler's {@code ir/intrinsics.py}. */
public final class Kind {
  public static final int NONE = 0;
  public static final int BOOL = 1;
  public static final int INT = 2;
  public static final int BIGINT = 3;
  public static final int BIGRAT = 4;
  public static final int FLOAT = 5;
  public static final int STRING = 6;
  public static final int TIME = 7;
  public static final int DURATION = 8;
  public static final int LIST = 9;
  public static final int SET = 10;
  public static final int MAP = 11;
  public static final int OMAP = 12;
  public static final int RECORD = 13;
  public static final int VARIANT = 14;
  public static final int FUNCTION = 15;
  public static final int HANDLE = 16;
  public static final int FOREIGN = 17;
  public static final int ANY = 18;
  public static final int OPTIONAL = 19;
  public static final int UNION = 20;

  private Kind() {}
}
