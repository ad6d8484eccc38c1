import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

class Main {
  public static void main(String[] args) throws Exception {
    Map<String, Long> sent = new HashMap<>();
    Map<String, Long> errors = new HashMap<>();
    for (String line : Files.readAllLines(Path.of(args[0], "access.log"))) {
      String[] words = line.split(" ");
      String section = words[6].split("/")[1];
      sent.merge(section, Long.parseLong(words[9]), Long::sum);
      if (words[8].startsWith("5") && !line.toLowerCase(Locale.ROOT).contains("bot")) {
        errors.merge(section, 1L, Long::sum);
      }
    }
    new TreeMap<>(sent)
        .forEach(
            (section, bytes) ->
                System.out.println(section + " " + bytes + " " + errors.getOrDefault(section, 0L)));
  }
}
