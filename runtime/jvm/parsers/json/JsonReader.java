package dev.mochi.runtime.json;

import dev.mochi.runtime.Str;
import dev.mochi.runtime.data.Events;
import dev.mochi.runtime.data.Parser;
import dev.mochi.runtime.json.jackson.JsonFactory;
import dev.mochi.runtime.json.jackson.JsonFactoryBuilder;
import dev.mochi.runtime.json.jackson.JsonLocation;
import dev.mochi.runtime.json.jackson.JsonParseException;
import dev.mochi.runtime.json.jackson.JsonParser;
import dev.mochi.runtime.json.jackson.JsonToken;
import dev.mochi.runtime.json.jackson.StreamReadConstraints;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Reads JSON with Jackson. Only an error has its line. */
public final class JsonReader extends Parser {
  /** What Jackson's messages say of its own settings. */
  private static final String ASIDES =
      "(: enable `| \\((start marker|for \\w+ starting|for root|not recognized|consider)).*";

  private JsonReader() {}

  public static void install() {
    json = new JsonReader();
  }

  /** Loaded with the first text. The limits are the standard library's. */
  private static final class Jackson {
    static final JsonFactory FACTORY =
        new JsonFactoryBuilder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(
                StreamReadConstraints.builder()
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();
  }

  @Override
  protected void read(Str text, Events events) {
    try (JsonParser parser = Jackson.FACTORY.createParser(text.toString())) {
      readValue(parser, events);
    } catch (JsonParseException invalid) {
      fail(events, invalid.getLocation(), invalid.getOriginalMessage().replaceFirst(ASIDES, ""));
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  private static void readValue(JsonParser parser, Events events) throws IOException {
    do {
      JsonToken token = parser.nextToken();
      if (token == null) {
        fail(events, parser.currentLocation(), "there is no value");
        return;
      }
      switch (token) {
        case START_ARRAY -> events.add('[', Str.EMPTY, 1);
        case START_OBJECT -> events.add('{', Str.EMPTY, 1);
        case END_ARRAY, END_OBJECT -> events.add(']', Str.EMPTY, 1);
        case FIELD_NAME, VALUE_STRING -> events.add('"', Str.of(parser.getText()), 1);
        case VALUE_NULL -> events.add('~', Str.EMPTY, 1);
        default -> events.add('=', Str.of(parser.getText()), 1);
      }
    } while (!parser.getParsingContext().inRoot() && !events.isTooDeep());
    if (!events.isTooDeep() && parser.nextToken() != null) {
      fail(events, parser.currentTokenLocation(), "more follows the value");
    }
  }

  private static void fail(Events events, JsonLocation at, String problem) {
    events.fail(at.getLineNr(), at.getColumnNr(), "invalid JSON: " + problem);
  }
}
