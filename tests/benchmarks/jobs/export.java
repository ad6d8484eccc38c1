import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import java.io.BufferedOutputStream;
import java.io.File;
import java.util.Arrays;

class Main {
  @JsonIgnoreProperties(ignoreUnknown = true)
  @JsonPropertyOrder({"id", "name", "price", "stocked"})
  record Item(long id, String name, double price, boolean stocked) {}

  public static void main(String[] args) throws Exception {
    Item[] items = new ObjectMapper().readValue(new File(args[0], "items.json"), Item[].class);
    CsvMapper table = new CsvMapper().enable(CsvGenerator.Feature.STRICT_CHECK_FOR_QUOTING);
    table
        .writer(table.schemaFor(Item.class).withHeader())
        .writeValue(
            new BufferedOutputStream(System.out, 1 << 16),
            Arrays.stream(items).filter(Item::stocked).toList());
  }
}
