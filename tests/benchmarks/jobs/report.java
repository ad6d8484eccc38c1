import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

class Main {
  record Sale(long id, String region, String product, String customer, long units, double price) {}

  public static void main(String[] args) throws Exception {
    MappingIterator<Sale> rows =
        new CsvMapper()
            .readerFor(Sale.class)
            .with(CsvSchema.emptySchema().withHeader())
            .readValues(new File(args[0], "sales.csv"));
    Map<String, List<Sale>> groups = new HashMap<>();
    for (Sale sale : rows.readAll()) {
      groups.computeIfAbsent(sale.region + "/" + sale.product, key -> new ArrayList<>()).add(sale);
    }
    new TreeMap<>(groups)
        .forEach(
            (key, group) -> {
              double takings = 0;
              for (Sale sale : group) {
                takings += sale.units * sale.price;
              }
              System.out.println(key + " " + group.size() + " " + (long) takings);
            });
  }
}
