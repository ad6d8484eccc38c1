package dev.mochi.runtime;

/**
 * The arrays of a nested list's rows, for loops that walk down its columns. They then reach an
 * element as Java does in a {@code long[][]}, without loading each row's list.
 *
 * <p>It holds only while no row is replaced, lengthened or sliced. Elements may be assigned.
 *
 * @param <L> the class of a row
 */
public abstract class Rows<L extends MochiList<L>> {
  /** Fewer rows do not repay the allocation. */
  private static final int FEWEST = 16;

  /** Keeps the cost of gathering in proportion to the loop's own. */
  private static final int MOST_FOR_A_ROUND = 4;

  final RefList<L> source;

  /** How many rows are gathered: all, or none. */
  final int height;

  /** How many elements every gathered array has in place. Others are found through the lists. */
  int width;

  /** For a loop that counts from {@code low} up to {@code high}. */
  Rows(RefList<L> source, long low, long high) {
    this.source = source;
    int size = source.size;
    boolean repays = size >= FEWEST && low < high && high - low >= size / MOST_FOR_A_ROUND;
    height = repays && !Sharing.concurrent ? size : 0;
  }

  final void gather(Object[] arrays) {
    int narrowest = Integer.MAX_VALUE;
    for (int position = 0; position < height; position++) {
      L row = source.at(position);
      arrays[position] = row.array();
      // A row that shares its array moves to another when an element is assigned.
      boolean stays = row.offset == 0 && row.backing == MochiList.PRIVATE;
      narrowest = Math.min(narrowest, stays ? row.size : 0);
    }
    width = narrowest;
  }

  final boolean has(int row, int column) {
    return row >= 0 && row < height && column >= 0 && column < width;
  }

  final boolean has(long row, long column) {
    return row >= 0 && row < height && column >= 0 && column < width;
  }

  /** Of a {@code list<list<int>>}. */
  public static final class OfLong extends Rows<LongList> {
    private final long[][] arrays = new long[height][];

    public OfLong(RefList<LongList> source, long low, long high) {
      super(source, low, high);
      gather(arrays);
    }

    public long get(int row, int column) {
      return has(row, column) ? arrays[row][column] : source.get(row).get(column);
    }

    public long get(long row, long column) {
      return has(row, column) ? arrays[(int) row][(int) column] : source.get(row).get(column);
    }
  }

  /** Of a {@code list<list<float>>}. */
  public static final class OfDouble extends Rows<DoubleList> {
    private final double[][] arrays = new double[height][];

    public OfDouble(RefList<DoubleList> source, long low, long high) {
      super(source, low, high);
      gather(arrays);
    }

    public double get(int row, int column) {
      return has(row, column) ? arrays[row][column] : source.get(row).get(column);
    }

    public double get(long row, long column) {
      return has(row, column) ? arrays[(int) row][(int) column] : source.get(row).get(column);
    }
  }
}
