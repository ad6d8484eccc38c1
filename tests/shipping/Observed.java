import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mochi.opentelemetry.MochiTelemetry;
import dev.mochi.user.money.Price;
import dev.mochi.user.till.Till;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.logs.SdkLoggerProvider;
import io.opentelemetry.sdk.logs.export.SimpleLogRecordProcessor;
import io.opentelemetry.sdk.testing.exporter.InMemoryLogRecordExporter;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.util.List;

/** Uses a published library with Jackson, and with OpenTelemetry's SDK. */
public class Observed {
  public static void main(String[] args) throws Exception {
    var logs = InMemoryLogRecordExporter.create();
    var spans = InMemorySpanExporter.create();
    var loggers = SdkLoggerProvider.builder().addLogRecordProcessor(SimpleLogRecordProcessor.create(logs));
    var tracers = SdkTracerProvider.builder().addSpanProcessor(SimpleSpanProcessor.create(spans));
    var sdk = OpenTelemetrySdk.builder().setLoggerProvider(loggers.build()).setTracerProvider(tracers.build());

    var json = new ObjectMapper();
    Price five = json.readValue("{\"cents\":5,\"currency\":\"EUR\"}", Price.class);
    try (var export = MochiTelemetry.start(sdk.build())) {
      System.out.println(json.writeValueAsString(Till.total(List.of(five, five, new Price(0, "EUR")))));
    }
    var records = logs.getFinishedLogRecordItems().stream();
    System.out.println(records.map(each -> each.getEventName()).distinct().sorted().toList());
    for (var span : spans.getFinishedSpanItems()) {
      System.out.println(span.getName() + " " + span.getAttributes());
    }
  }
}
