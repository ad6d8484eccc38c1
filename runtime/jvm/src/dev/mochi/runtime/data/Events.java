package dev.mochi.runtime.data;

import dev.mochi.runtime.Any;
import dev.mochi.runtime.LongList;
import dev.mochi.runtime.RefList;
import dev.mochi.runtime.Str;
import dev.mochi.runtime.Type;

/** What a parser found, as {@code json.events} in ir/intrinsics.py describes it. */
public final class Events {
  /** Deeper than the standard library accepts. */
  private static final int ENOUGH_DEPTH = 520;

  private RefList<Str> kinds = RefList.of(Type.STRING);
  private RefList<Str> texts = RefList.of(Type.STRING);
  private LongList lines = (LongList) Type.INT.newList();
  private int depth;

  Events() {}

  public void add(char kind, Str text, int line) {
    kinds = kinds.append(Str.ofCodePoint(kind));
    texts = texts.append(text);
    lines = lines.append(line);
    depth += kind == '[' || kind == '{' ? 1 : kind == ']' ? -1 : 0;
  }

  public void fail(int line, int column, String problem) {
    add('!', Str.of("column " + column + ": " + problem), line);
  }

  /** Whether the text will be refused, whatever follows. */
  public boolean isTooDeep() {
    return depth > ENOUGH_DEPTH;
  }

  RefList<Object> lists() {
    return RefList.of(Type.ANY, new Object[] {Any.of(kinds), Any.of(texts), Any.of(lines)});
  }
}
