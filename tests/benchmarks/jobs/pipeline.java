import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

class Main {
  record Hit(String status, long bytes) {}

  public static void main(String[] args) throws Exception {
    List<String> all = Files.readAllLines(Path.of(args[0], "access.log"));
    BlockingQueue<String> raw = new ArrayBlockingQueue<>(256);
    BlockingQueue<Hit> hits = new ArrayBlockingQueue<>(256);
    Map<String, Long> sent = new TreeMap<>();
    try (ExecutorService tasks = Executors.newVirtualThreadPerTaskExecutor()) {
      tasks.submit(
          () -> {
            for (String line : all) {
              raw.put(line);
            }
            return null;
          });
      tasks.submit(
          () -> {
            for (int i = 0; i < all.size(); i++) {
              String[] words = raw.take().split(" ");
              hits.put(new Hit(words[8], Long.parseLong(words[9])));
            }
            return null;
          });
      for (int i = 0; i < all.size(); i++) {
        Hit hit = hits.take();
        sent.merge(hit.status, hit.bytes, Long::sum);
      }
    }
    sent.forEach((status, bytes) -> System.out.println(status + " " + bytes));
  }
}
