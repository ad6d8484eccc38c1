package store.report;

import dev.mochi.user.store.orders.Orders;
import dev.mochi.user.store.pricing.Pricing;
import dev.mochi.user.store.stock.Stock;

public final class Report {
  public static void main(String[] args) {
    var quote = Pricing.quote(Stock.find("tea"), 3);
    System.out.println(quote.equals(Orders.order("tea", 3)));
  }
}
