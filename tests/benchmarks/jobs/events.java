import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.OutputStream;
import java.util.List;

class Main {
  record User(long id, String name) {}

  record Event(long id, String kind, User user, List<String> tags, double seconds, String note) {}

  record Slow(long id, String kind, String name, double seconds, List<String> tags) {}

  public static void main(String[] args) throws Exception {
    ObjectMapper mapper = new ObjectMapper();
    MappingIterator<Event> rows =
        mapper.readerFor(Event.class).readValues(new File(args[0], "events.jsonl"));
    List<Slow> slow =
        rows.readAll().stream()
            .filter(e -> e.seconds > 2.0)
            .map(e -> new Slow(e.id, e.kind, e.user.name, e.seconds, e.tags))
            .toList();
    ObjectWriter writer = mapper.writerFor(Slow.class);
    try (OutputStream out = new BufferedOutputStream(System.out, 1 << 16)) {
      for (Slow row : slow) {
        out.write(writer.writeValueAsBytes(row));
        out.write('\n');
      }
    }
  }
}
