package dev.mochi.runtime;

import java.util.Arrays;

/** Indexes the lists that the compiler holds as bare arrays, as {@link MochiList} would. */
public final class Elements {
  private Elements() {}

  public static long[] of(long... items) {
    return items;
  }

  public static double[] of(double... items) {
    return items;
  }

  public static boolean[] of(boolean... items) {
    return items;
  }

  @SafeVarargs
  @SuppressWarnings("varargs")
  public static <T> T[] objects(T... items) {
    return items;
  }

  public static long[] filled(long value, long count) {
    long[] items = new long[Container.checkedCount(count)];
    if (value != 0) {
      Arrays.fill(items, value);
    }
    return items;
  }

  public static double[] filled(double value, long count) {
    double[] items = new double[Container.checkedCount(count)];
    if (Double.doubleToRawLongBits(value) != 0) {
      Arrays.fill(items, value);
    }
    return items;
  }

  public static boolean[] filled(boolean value, long count) {
    boolean[] items = new boolean[Container.checkedCount(count)];
    if (value) {
      Arrays.fill(items, value);
    }
    return items;
  }

  public static long at(long[] items, int position) {
    return items[position];
  }

  public static long last(long[] items) {
    return items[MochiList.lastPosition(items.length)];
  }

  public static long get(long[] items, int index) {
    return items[Window.position(index, items.length)];
  }

  public static void set(long[] items, int index, long value) {
    items[Window.position(index, items.length)] = value;
  }

  public static long get(long[] items, long index) {
    return items[Window.position(index, items.length)];
  }

  public static void set(long[] items, long index, long value) {
    items[Window.position(index, items.length)] = value;
  }

  public static double at(double[] items, int position) {
    return items[position];
  }

  public static double last(double[] items) {
    return items[MochiList.lastPosition(items.length)];
  }

  public static double get(double[] items, int index) {
    return items[Window.position(index, items.length)];
  }

  public static void set(double[] items, int index, double value) {
    items[Window.position(index, items.length)] = value;
  }

  public static double get(double[] items, long index) {
    return items[Window.position(index, items.length)];
  }

  public static void set(double[] items, long index, double value) {
    items[Window.position(index, items.length)] = value;
  }

  public static boolean at(boolean[] items, int position) {
    return items[position];
  }

  public static boolean last(boolean[] items) {
    return items[MochiList.lastPosition(items.length)];
  }

  public static boolean get(boolean[] items, int index) {
    return items[Window.position(index, items.length)];
  }

  public static void set(boolean[] items, int index, boolean value) {
    items[Window.position(index, items.length)] = value;
  }

  public static boolean get(boolean[] items, long index) {
    return items[Window.position(index, items.length)];
  }

  public static void set(boolean[] items, long index, boolean value) {
    items[Window.position(index, items.length)] = value;
  }

  public static <T> T at(T[] items, int position) {
    return items[position];
  }

  public static <T> T last(T[] items) {
    return items[MochiList.lastPosition(items.length)];
  }

  public static <T> T get(T[] items, int index) {
    return items[Window.position(index, items.length)];
  }

  public static <T> void set(T[] items, int index, T value) {
    items[Window.position(index, items.length)] = value;
  }

  public static <T> T get(T[] items, long index) {
    return items[Window.position(index, items.length)];
  }

  public static <T> void set(T[] items, long index, T value) {
    items[Window.position(index, items.length)] = value;
  }
}
