import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

class Main {
  record Sale(String customer, long units, double price) {}

  record Customer(String code, String name, String city) {}

  static final CsvMapper MAPPER = new CsvMapper();

  static <T> List<T> load(File file, Class<T> type) throws IOException {
    return MAPPER
        .readerFor(type)
        .without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
        .with(CsvSchema.emptySchema().withHeader())
        .<T>readValues(file)
        .readAll();
  }

  public static void main(String[] args) throws IOException {
    List<Sale> sales = load(new File(args[0], "sales.csv"), Sale.class);
    Map<String, Customer> customers = new HashMap<>();
    for (Customer customer : load(new File(args[0], "customers.csv"), Customer.class)) {
      customers.put(customer.code, customer);
    }
    Map<String, List<Sale>> cities = new HashMap<>();
    for (Sale sale : sales) {
      Customer customer = customers.get(sale.customer);
      if (customer != null && sale.units > 1) {
        cities.computeIfAbsent(customer.city, city -> new ArrayList<>()).add(sale);
      }
    }
    new TreeMap<>(cities)
        .forEach(
            (city, group) -> {
              double total = 0;
              for (Sale sale : group) {
                total += sale.units * sale.price;
              }
              System.out.println(city + " " + group.size() + " " + (long) total);
            });
  }
}
