package dev.mochi.runtime.yaml;

import dev.mochi.runtime.Str;
import dev.mochi.runtime.data.Events;
import dev.mochi.runtime.data.Parser;
import dev.mochi.runtime.yaml.snakeyaml.v2.api.LoadSettings;
import dev.mochi.runtime.yaml.snakeyaml.v2.events.AliasEvent;
import dev.mochi.runtime.yaml.snakeyaml.v2.events.Event;
import dev.mochi.runtime.yaml.snakeyaml.v2.events.NodeEvent;
import dev.mochi.runtime.yaml.snakeyaml.v2.events.ScalarEvent;
import dev.mochi.runtime.yaml.snakeyaml.v2.exceptions.Mark;
import dev.mochi.runtime.yaml.snakeyaml.v2.exceptions.MarkedYamlEngineException;
import dev.mochi.runtime.yaml.snakeyaml.v2.exceptions.ParserException;
import dev.mochi.runtime.yaml.snakeyaml.v2.exceptions.YamlEngineException;
import dev.mochi.runtime.yaml.snakeyaml.v2.exceptions.YamlVersionException;
import dev.mochi.runtime.yaml.snakeyaml.v2.parser.ParserImpl;
import dev.mochi.runtime.yaml.snakeyaml.v2.scanner.ScannerImpl;
import dev.mochi.runtime.yaml.snakeyaml.v2.scanner.StreamReader;
import java.util.HashMap;
import java.util.Map;

/** Reads YAML with snakeyaml-engine. */
public final class YamlReader extends Parser {
  private YamlReader() {}

  public static void install() {
    yaml = new YamlReader();
  }

  @Override
  protected void read(Str text, Events events) {
    String written = text.toString();
    LoadSettings settings =
        LoadSettings.builder()
            .setCodePointLimit(Integer.MAX_VALUE)
            // A smaller buffer is copied each time it fills, which is slow for a long scalar.
            .setBufferSize(written.length() + 1)
            .build();
    StreamReader reader = new StreamReader(settings, written);
    try {
      Tokens tokens = new Tokens(new ScannerImpl(settings, reader), text);
      addAll(new ParserImpl(settings, tokens), events);
    } catch (MarkedYamlEngineException invalid) {
      Mark at = invalid.getProblemMark().orElseThrow();
      fail(events, at.getLine(), at.getColumn(), invalid.getProblem());
    } catch (YamlVersionException unknown) {
      fail(events, reader.getLine(), 0, "its version is not 1.x");
    } catch (YamlEngineException invalid) {
      fail(events, reader.getLine(), reader.getColumn(), invalid.getMessage());
    } catch (NumberFormatException invalid) {
      fail(events, reader.getLine(), reader.getColumn(), "this escape stands for no character");
    }
  }

  private static void fail(Events events, int line, int column, String problem) {
    events.fail(line + 1, column + 1, "invalid YAML: " + problem.strip());
  }

  private static void addAll(ParserImpl parser, Events events) {
    // A name may be given again, so each anchor gets a number.
    Map<String, Str> anchors = new HashMap<>();
    for (long number = 1; parser.hasNext() && !events.isTooDeep(); number++) {
      Event event = parser.next();
      int line = event.getStartMark().orElseThrow().getLine() + 1;
      if (event instanceof AliasEvent alias) {
        events.add('*', anchors.getOrDefault(alias.getAlias().getValue(), Str.EMPTY), line);
      } else if (event instanceof NodeEvent node && node.getAnchor().isPresent()) {
        anchors.put(node.getAnchor().get().getValue(), Str.of(number));
        events.add('&', Str.of(number), line);
      }
      switch (event.getEventId()) {
        case Scalar -> addScalar((ScalarEvent) event, line, events);
        case SequenceStart -> events.add('[', Str.EMPTY, line);
        case MappingStart -> events.add('{', Str.EMPTY, line);
        case SequenceEnd, MappingEnd -> events.add(']', Str.EMPTY, line);
        case DocumentStart -> anchors = new HashMap<>();
        default -> {}
      }
    }
  }

  private static void addScalar(ScalarEvent scalar, int line, Events events) {
    Str text = Str.of(scalar.getValue());
    for (int i = 0; scalar.isDQuoted() && i < text.size(); i++) {
      if (text.at(i) >= Character.MIN_SURROGATE && text.at(i) <= Character.MAX_SURROGATE) {
        throw new ParserException("an escape stands for half a character", scalar.getStartMark());
      }
    }
    if (scalar.getTag().isPresent()) {
      events.add('t', Str.of(scalar.getTag().get()), line);
    }
    boolean isBlock = scalar.isLiteral() || scalar.isFolded();
    events.add(scalar.isPlain() ? '=' : isBlock ? '|' : '"', text, line);
  }
}
