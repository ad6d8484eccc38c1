package dev.mochi.runtime;

/**
 * A local string variable that a loop appends to. It writes into the spare room of its string's
 * array, as {@link Str#concat} does, but makes no {@link Str} until the variable is read.
 */
public final class StrBuilder {
  private static final byte[] NO_ROOM = {};

  /** The value or, while there is room, the start of it. */
  private Str text;

  /** The array of {@code text}, if its tail has been claimed and it has a byte a code point. */
  private byte[] room = NO_ROOM;

  private int end;

  /** The value's length, if {@code text} is wide and its tail has been claimed. Otherwise 0. */
  private int wideLength;

  public StrBuilder(Str text) {
    this.text = text;
  }

  public void set(Str value) {
    text = value;
    room = NO_ROOM;
    end = 0;
    wideLength = 0;
  }

  public Str text() {
    if (room != NO_ROOM) {
      set(new Str(room, text.offset, end - text.offset, 0));
      text.tail = true;
    } else if (wideLength != 0) {
      set(new Str(text.data, text.offset, wideLength, text.shift));
      text.tail = true;
    }
    return text;
  }

  public long length() {
    return room == NO_ROOM ? Math.max(text.length, wideLength) : end - text.offset;
  }

  public StrBuilder append(int point) {
    if (point >>> 8 == 0 && end < room.length) {
      room[end++] = (byte) point;
    } else {
      grow(Str.ofCodePoint(point));
    }
    return this;
  }

  public StrBuilder append(Str piece) {
    int length = piece.length;
    if (piece.shift != 0 || length > room.length - end) {
      grow(piece);
    } else if (length == 1) {
      room[end++] = piece.data[piece.offset];
    } else {
      System.arraycopy(piece.data, piece.offset, room, end, length);
      end += length;
    }
    return this;
  }

  /** {@code append(Str.of(value))}, with no string in between. */
  public StrBuilder appendNumeral(long value) {
    int length = Numerals.length(value);
    if (length > room.length - end) {
      grow(Str.of(value));
    } else {
      end += length;
      Numerals.write(value, room, end);
    }
    return this;
  }

  public StrBuilder append(Str first, Str second) {
    return append(first).append(second);
  }

  public StrBuilder append(Str... pieces) {
    for (Str piece : pieces) {
      append(piece);
    }
    return this;
  }

  private void grow(Str piece) {
    int capacity = (text.data.length - text.offset) >> text.shift;
    if (wideLength != 0 && piece.length <= capacity - wideLength) {
      text.put(wideLength, piece);
      wideLength += piece.length;
    } else {
      move(piece);
    }
  }

  private void move(Str piece) {
    set(text().concat(piece));
    if (!text.claimTail()) {
      return;
    }
    if (text.shift == 0) {
      room = text.data;
      end = text.offset + text.length;
    } else {
      wideLength = text.length;
    }
  }
}
