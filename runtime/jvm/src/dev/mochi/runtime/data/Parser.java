package dev.mochi.runtime.data;

import dev.mochi.runtime.RefList;
import dev.mochi.runtime.Str;

/**
 * Each parser is a jar of its own, which nothing here names. Generated code that may need one
 * installs it, so only such a program carries it.
 */
public abstract class Parser {
  protected static volatile Parser json;
  protected static volatile Parser yaml;

  protected Parser() {}

  public static RefList<Object> jsonEvents(Str text) {
    return json.events(text);
  }

  public static RefList<Object> yamlEvents(Str text) {
    return yaml.events(text);
  }

  private RefList<Object> events(Str text) {
    Events events = new Events();
    read(text, events);
    return events.lists();
  }

  protected abstract void read(Str text, Events events);
}
