package dev.mochi.opentelemetry;

import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.logs.Logger;
import io.opentelemetry.api.trace.Tracer;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingStream;

/** Passes on what Mochi's runtime tells Flight Recorder: a log record for each event. */
public final class MochiTelemetry implements AutoCloseable {
  private static final String SCOPE = "dev.mochi";
  private static final String[] EVENTS = {
    "AgentStart", "AgentStop", "MessageSend", "MessageReceive",
    "QueryStart", "QueryEnd", "FFICall", "GCPressure"
  };
  private static final Map<String, String> ATTRIBUTES =
      Map.of(
          "agent", "mochi.agent.id",
          "reason", "mochi.agent.stop_reason",
          "rows", "mochi.query.rows",
          "elapsed", "mochi.query.nanoseconds",
          "target", "mochi.call.target",
          "targetPackage", "mochi.call.package",
          "gcId", "mochi.gc.id");

  private final RecordingStream stream = new RecordingStream();
  private final Logger logger;
  private final Tracer tracer;
  private boolean closed;

  private MochiTelemetry(OpenTelemetry destination) {
    logger = destination.getLogsBridge().get(SCOPE);
    tracer = destination.getTracer(SCOPE);
  }

  /** Exports every event from now until it is closed, about once a second. */
  public static MochiTelemetry start(OpenTelemetry destination) {
    MochiTelemetry export = new MochiTelemetry(destination);
    for (String name : EVENTS) {
      export.stream.enable(SCOPE + "." + name).withoutStackTrace();
      export.stream.onEvent(SCOPE + "." + name, export::send);
    }
    // The runtime finds pressure among these.
    export.stream.enable("jdk.G1GarbageCollection");
    // The stream's thread is a daemon only if the one that starts it is.
    CompletableFuture.runAsync(export.stream::startAsync, Thread.ofPlatform().daemon()::start).join();
    return export;
  }

  /** Waits until the events so far have been passed on. */
  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      stream.stop();
      stream.close();
    }
  }

  /** The end of a query is also a span, since it alone has a length. */
  private void send(RecordedEvent event) {
    Attributes attributes = attributesOf(event);
    Instant time = event.getStartTime();
    logger
        .logRecordBuilder()
        .setEventName(event.getEventType().getName())
        .setTimestamp(time)
        .setAllAttributes(attributes)
        .emit();
    if (event.hasField("elapsed")) {
      tracer
          .spanBuilder("mochi.query")
          .setNoParent()
          .setStartTimestamp(time.minus(event.getDuration("elapsed")))
          .setAllAttributes(attributes)
          .startSpan()
          .end(time);
    }
  }

  private static Attributes attributesOf(RecordedEvent event) {
    AttributesBuilder attributes = Attributes.builder();
    ATTRIBUTES.forEach(
        (field, name) -> {
          Object value = event.hasField(field) ? event.getValue(field) : null;
          if (value instanceof Number number) {
            attributes.put(name, number.longValue());
          } else if (value != null) {
            attributes.put(name, value.toString());
          }
        });
    if (event.getThread() != null) {
      attributes.put("thread.id", event.getThread().getJavaThreadId());
    }
    return attributes.build();
  }
}
