package dev.mochi.runtime.data;

import dev.mochi.runtime.Panic;
import dev.mochi.runtime.RefList;
import dev.mochi.runtime.Str;
import dev.mochi.runtime.std.text_forms.TextFormsImpl;

/** Reads JSON, as RFC 8259 defines it. Only an error has its line. */
public final class JsonReader {
  /** Deeper than the standard library accepts, and not so deep as to overflow the stack. */
  static final int MAX_DEPTH = 520;

  private static final int END = -1;

  private final Str text;
  private final Events events = new Events();
  private int at;

  private JsonReader(Str text) {
    this.text = text;
  }

  public static RefList<Object> events(Str text) {
    JsonReader reader = new JsonReader(text);
    try {
      reader.value(0);
      if (reader.skipSpace() != END) {
        throw reader.expected("the end of the text");
      }
    } catch (Panic invalid) {
      reader.report(invalid.getMessage());
    }
    return reader.events.lists();
  }

  private void value(int depth) {
    if (depth > MAX_DEPTH) {
      throw expected("less nesting");
    }
    switch (skipSpace()) {
      case '{' -> object(depth);
      case '[' -> array(depth);
      case '"' -> events.add('"', string(), 1);
      case 't' -> events.add('=', word("true"), 1);
      case 'f' -> events.add('=', word("false"), 1);
      case 'n' -> events.add('~', word("null"), 1);
      default -> events.add('=', number(), 1);
    }
  }

  private void object(int depth) {
    events.add('{', Str.EMPTY, 1);
    at++;
    if (!acceptAfterSpace('}')) {
      do {
        if (skipSpace() != '"') {
          throw expected("a key in double quotes");
        }
        events.add('"', string(), 1);
        require(':', "a colon");
        value(depth + 1);
      } while (acceptAfterSpace(','));
      require('}', "a comma or }");
    }
    events.add(']', Str.EMPTY, 1);
  }

  private void array(int depth) {
    events.add('[', Str.EMPTY, 1);
    at++;
    if (!acceptAfterSpace(']')) {
      do {
        value(depth + 1);
      } while (acceptAfterSpace(','));
      require(']', "a comma or ]");
    }
    events.add(']', Str.EMPTY, 1);
  }

  private Str string() {
    int start = ++at;
    while (peek() >= ' ' && peek() != '"' && peek() != '\\') {
      at++;
    }
    Str plain = text.slice(start, at);
    if (accept('"')) {
      return plain;
    }
    StringBuilder string = new StringBuilder(plain.toString());
    while (!accept('"')) {
      if (peek() < ' ') {
        throw expected("a closing quote");
      }
      string.appendCodePoint(accept('\\') ? escape() : text.at(at++));
    }
    return Str.of(string.toString());
  }

  private int escape() {
    if (accept('u')) {
      int unit = 0;
      for (int i = 0; i < 4; i++, at++) {
        int digit = peek() < 0x80 ? Character.digit(peek(), 16) : -1;
        if (digit < 0) {
          throw expected("four hexadecimal digits");
        }
        unit = unit * 16 + digit;
      }
      return unit;
    }
    int escape = "\"\\/bfnrt".indexOf(peek());
    if (escape < 0) {
      throw expected("an escape such as \\n or \\\\");
    }
    at++;
    return "\"\\/\b\f\n\r\t".charAt(escape);
  }

  static String withoutLoneSurrogates(StringBuilder text) {
    for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
      if (Character.getType(text.codePointAt(i)) == Character.SURROGATE) {
        text.setCharAt(i, '\ufffd');
      }
    }
    return text.toString();
  }

  private Str word(String word) {
    if (!text.slice(at, at + word.length()).equals(Str.of(word))) {
      throw expected("a value");
    }
    at += word.length();
    return Str.of(word);
  }

  private Str number() {
    int start = at;
    boolean signed = accept('-');
    if (!accept('0')) {
      digits(signed ? "a digit" : "a value");
    }
    if (accept('.')) {
      digits("a digit");
    }
    if (accept('e') || accept('E')) {
      at += peek() == '+' || peek() == '-' ? 1 : 0;
      digits("a digit");
    }
    return text.slice(start, at);
  }

  private void digits(String description) {
    int start = at;
    while (peek() >= '0' && peek() <= '9') {
      at++;
    }
    if (at == start) {
      throw expected(description);
    }
  }

  private int peek() {
    return at < text.length() ? text.at(at) : END;
  }

  private int skipSpace() {
    while (peek() == ' ' || peek() == '\n' || peek() == '\r' || peek() == '\t') {
      at++;
    }
    return peek();
  }

  private boolean accept(int point) {
    boolean found = peek() == point;
    at += found ? 1 : 0;
    return found;
  }

  private boolean acceptAfterSpace(int point) {
    skipSpace();
    return accept(point);
  }

  private void require(int point, String description) {
    if (!acceptAfterSpace(point)) {
      throw expected(description);
    }
  }

  private Panic expected(String description) {
    Object found = peek() == END ? "the end" : TextFormsImpl.shown(text.get(at));
    return new Panic(Panic.JSON, "invalid JSON: expected " + description + " but found " + found);
  }

  private void report(String problem) {
    int line = 1;
    int column = 1;
    for (int i = 0; i < at; i++) {
      line += text.at(i) == '\n' ? 1 : 0;
      column = text.at(i) == '\n' ? 1 : column + 1;
    }
    events.add('!', Str.of("column " + column + ": " + problem), line);
  }
}
