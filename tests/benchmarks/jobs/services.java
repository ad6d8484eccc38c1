import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.yaml.snakeyaml.LoaderOptions;

class Main {
  record Limits(double cores, long megabytes) {}

  record Service(String name, String team, long replicas, List<Long> ports, Limits limits) {}

  public static void main(String[] args) throws Exception {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    ObjectMapper mapper = new ObjectMapper(YAMLFactory.builder().loaderOptions(options).build());
    Map<String, Long> megabytes = new TreeMap<>();
    Map<String, Integer> ports = new TreeMap<>();
    for (Service service : mapper.readValue(new File(args[0], "services.yaml"), Service[].class)) {
      megabytes.merge(service.team, service.replicas * service.limits.megabytes, Long::sum);
      ports.merge(service.team, service.ports.size(), Integer::sum);
    }
    megabytes.forEach(
        (team, total) -> System.out.println(team + " " + total + " " + ports.get(team)));
  }
}
