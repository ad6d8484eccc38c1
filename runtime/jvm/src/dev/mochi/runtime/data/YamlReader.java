package dev.mochi.runtime.data;

import dev.mochi.runtime.Any;
import dev.mochi.runtime.MochiMap;
import dev.mochi.runtime.Panic;
import dev.mochi.runtime.RefList;
import dev.mochi.runtime.Str;
import dev.mochi.runtime.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads YAML 1.2 into lists, maps with string keys, strings and {@link Scalar}s. It refuses keys
 * that are not scalars, and tags other than the standard ones.
 */
public final class YamlReader {
  /** How many values aliases may stand for in all, since a few lines could stand for billions. */
  private static final long MAX_REPEATED = 10_000_000;

  private record Anchor(Object value, long size) {}

  private final YamlScanner in;
  private final Map<String, Anchor> anchors = new HashMap<>();
  private final List<Integer> itemLines = new ArrayList<>();
  private long values;
  private long repeated;
  private int depth;

  private YamlReader(String text) {
    in = new YamlScanner(text);
  }

  public static RefList<Object> events(Str text) {
    Events events = new Events();
    try {
      new YamlReader(text.toString()).documents(events);
    } catch (Panic invalid) {
      String[] words = invalid.getMessage().split("[:,]? ", 3);
      events.add('!', Str.of(words[2]), Integer.parseInt(words[1]));
    }
    return events.lists();
  }

  private void emit(Object value, Events events, int line, boolean isDocument) {
    if (value instanceof RefList<?> items) {
      events.add('[', Str.EMPTY, line);
      for (int i = 0; i < items.size(); i++) {
        emit(items.at(i), events, isDocument && !itemLines.isEmpty() ? itemLines.get(i) : line, false);
      }
      events.add(']', Str.EMPTY, line);
    } else if (value instanceof MochiMap<?, ?> map) {
      events.add('{', Str.EMPTY, line);
      for (int i = 0; i < map.size(); i++) {
        emit(map.boxedKey(i), events, line, false);
        emit(map.boxedValue(i), events, line, false);
      }
      events.add(']', Str.EMPTY, line);
    } else if (value instanceof Scalar scalar) {
      events.add('=', Str.of(scalar.text()), line);
    } else {
      events.add(value == null ? '~' : '"', value == null ? Str.EMPTY : (Str) value, line);
    }
  }

  private void documents(Events events) {
    for (in.skipWhiteSpace(); in.peek() != YamlScanner.END; in.skipWhiteSpace()) {
      if (in.atEndOfDocument()) {
        in.word();
      } else if (in.peek() == '%' && in.column() == 0) {
        in.skipLine();
      } else {
        int line = in.line();
        itemLines.clear();
        Object document = node(-1, Place.ITEM);
        in.skipWhiteSpace();
        if (!in.atEndOfDocument()) {
          throw misplaced();
        }
        emit(document, events, line, true);
      }
    }
  }

  private Object item(int outer, Place place) {
    if (depth == 1) {
      itemLines.add(in.line());
    }
    return node(outer, place);
  }

  /** Where a value is: after a dash, after a key's colon, or inside brackets. */
  private enum Place {
    ITEM,
    VALUE,
    FLOW
  }

  private Object node(int outer, Place place) {
    if (++depth > JsonReader.MAX_DEPTH) {
      throw in.failure("the YAML is nested more than " + JsonReader.MAX_DEPTH + " deep");
    }
    values++;
    in.skipWhiteSpace();
    Object value = isAbsent(outer, place) ? null : presentNode(outer, place);
    depth--;
    return value;
  }

  private boolean isAbsent(int outer, Place place) {
    if (place == Place.FLOW) {
      return in.atEndOfDocument() || ",]}".indexOf(in.peek()) >= 0;
    }
    // A list may be indented no more than the key that it belongs to.
    int least = place == Place.VALUE && in.atIndicator('-') ? outer : outer + 1;
    return in.atEndOfDocument() || in.atStartOfLine() && in.column() < least;
  }

  private Object presentNode(int outer, Place place) {
    if (in.accept('&')) {
      String name = in.word();
      long before = values;
      Object value = node(outer, place);
      anchors.put(name, new Anchor(value, values - before));
      return value;
    } else if (in.accept('*')) {
      return alias(in.word());
    } else if (in.peek() == '!') {
      return tagged(in.word(), outer, place);
    } else if (in.accept('[')) {
      return flowList();
    } else if (in.accept('{')) {
      return flowMap();
    } else if (in.atIndicator('?')) {
      throw in.failure("keys that start with ? are not supported");
    } else if (place == Place.ITEM || place == Place.VALUE && in.atStartOfLine()) {
      int indent = in.column();
      if (in.atIndicator('-')) {
        return blockList(indent);
      }
      String key = in.key();
      if (key != null) {
        return blockMap(indent, key);
      }
    }
    return scalar(outer, place == Place.FLOW);
  }

  private Object scalar(int outer, boolean inFlow) {
    if (!inFlow && (in.peek() == '|' || in.peek() == '>')) {
      return Str.of(in.block(outer));
    }
    return in.atQuote() ? Str.of(in.quoted()) : new Scalar(in.plain(outer, inFlow));
  }

  private Object alias(String name) {
    Anchor anchor = anchors.get(name);
    if (anchor == null) {
      throw in.failure("there is no anchor &" + name + "; text that starts with * needs quotes");
    }
    values += anchor.size;
    repeated += anchor.size;
    if (repeated > MAX_REPEATED) {
      throw in.failure("aliases repeat more than " + MAX_REPEATED + " values");
    }
    return anchor.value;
  }

  private Object tagged(String tag, int outer, Place place) {
    if (!tag.matches("!!(str|int|float|bool|null|seq|map|timestamp)")) {
      throw in.failure("the tag " + tag + " is not supported");
    }
    Object value = node(outer, place);
    return tag.equals("!!str") && value instanceof Scalar plain ? Str.of(plain.text()) : value;
  }

  private Object blockList(int indent) {
    RefList<Object> list = RefList.of(Type.ANY);
    do {
      in.accept('-');
      list = list.append(item(indent, Place.ITEM));
    } while (continues(indent) && in.atIndicator('-'));
    return list;
  }

  private Object blockMap(int indent, String firstKey) {
    Entries entries = new Entries();
    entries.read(firstKey, indent, Place.VALUE);
    while (continues(indent)) {
      String key = in.key();
      if (key == null) {
        throw in.failure("expected a key, a colon and a space");
      }
      entries.read(key, indent, Place.VALUE);
    }
    return entries.merged();
  }

  private boolean continues(int indent) {
    in.skipWhiteSpace();
    if (in.atEndOfDocument()) {
      return false;
    }
    if (!in.atStartOfLine() || in.column() > indent) {
      throw misplaced();
    }
    return in.column() == indent;
  }

  private RuntimeException misplaced() {
    return in.failure(
        in.atStartOfLine()
            ? "this line is not indented like those before it"
            : "unexpected " + in.peek() + "; check the indentation, or put the value in quotes");
  }

  private Object flowList() {
    RefList<Object> list = RefList.of(Type.ANY);
    while (!closes(']')) {
      list = list.append(item(-1, Place.FLOW));
      separator(']');
    }
    return list;
  }

  private Object flowMap() {
    Entries entries = new Entries();
    while (!closes('}')) {
      String key = in.atQuote() ? in.quoted() : in.plain(-1, true);
      in.skipWhiteSpace();
      if (!in.accept(':') && in.peek() != ',' && in.peek() != '}') {
        throw in.failure("expected a colon");
      }
      entries.read(key, -1, Place.FLOW);
      separator('}');
    }
    return entries.merged();
  }

  private boolean closes(char bracket) {
    in.skipWhiteSpace();
    return in.accept(bracket);
  }

  private void separator(char bracket) {
    in.skipWhiteSpace();
    if (!in.accept(',') && in.peek() != bracket) {
      throw in.failure("expected a comma or " + bracket);
    }
  }

  private final class Entries {
    private final MochiMap<Str, Object> map = new MochiMap<>(Type.map(Type.STRING, Type.ANY));
    private Object defaults;

    void read(String key, int indent, Place place) {
      Str name = Str.of(key);
      if (map.contains(name)) {
        throw in.failure("the key \"" + key + "\" appears twice");
      } else if (key.equals("<<")) {
        defaults = node(indent, place);
      } else {
        map.put(name, node(indent, place));
      }
    }

    Object merged() {
      if (defaults instanceof RefList<?> several) {
        for (int i = 0; i < several.size(); i++) {
          merge(several.at(i));
        }
      } else if (defaults != null) {
        merge(defaults);
      }
      return map;
    }

    private void merge(Object source) {
      if (!(source instanceof MochiMap<?, ?> other)) {
        throw in.failure("the value of << must be a map, or a list of maps");
      }
      for (int i = 0; i < other.size(); i++) {
        if (!map.contains((Str) other.boxedKey(i))) {
          map.put((Str) other.boxedKey(i), other.boxedValue(i));
        }
      }
    }
  }
}
