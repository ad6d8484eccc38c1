import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

class Main {
  public static void main(String[] args) {
    record Sale(long id, long cents) {}
    List<Sale> sales = new ArrayList<>();
    for (long id = 0; id < 1000000; id++) sales.add(new Sale(id, id * 7919 % 100003));
    long total = 0;
    for (long round : new long[] {1, 2, 3, 4}) {
      List<Sale> sorted = new ArrayList<>(sales);
      sorted.sort(Comparator.comparingLong(sale -> sale.cents * round % 9973));
      total += sorted.get(500).id;
    }
    System.out.println(total);
  }
}
