package dev.mochi.runtime.data;

import dev.mochi.runtime.Any;
import dev.mochi.runtime.LongList;
import dev.mochi.runtime.RefList;
import dev.mochi.runtime.Str;
import dev.mochi.runtime.Type;

/** What a parser found, as {@code json.events} in ir/intrinsics.py describes it. */
final class Events {
  private RefList<Str> kinds = RefList.of(Type.STRING);
  private RefList<Str> texts = RefList.of(Type.STRING);
  private LongList lines = (LongList) Type.INT.newList();

  void add(char kind, Str text, int line) {
    kinds = kinds.append(Str.ofCodePoint(kind));
    texts = texts.append(text);
    lines = lines.append(line);
  }

  RefList<Object> lists() {
    return RefList.of(Type.ANY, new Object[] {Any.of(kinds), Any.of(texts), Any.of(lines)});
  }
}
