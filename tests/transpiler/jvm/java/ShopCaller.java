import dev.mochi.runtime.Panic;
import dev.mochi.user.shop.Item;
import dev.mochi.user.shop.Offer;
import dev.mochi.user.shop.Shop;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.stream.LongStream;

/** Uses the library of test_java_api.py as a Java programmer would. */
public class ShopCaller {
  public static void main(String[] arguments) {
    Item tea = new Item("tea", 300, List.of("hot"));
    assert tea.label().equals("EUR tea");
    assert Shop.currency().equals("EUR");

    tea.price(250);
    Item cake = Shop.item("gâteau", 400);
    long total = Shop.total(List.of(tea, cake));
    assert total == 650;
    assert cake.name().equals("gâteau") && cake.tags().isEmpty();
    assert cake.equals(new Item("gâteau", 400, List.of()));

    Map<String, List<Long>> prices = Shop.prices(List.of(tea, cake), Set.of("tea"));
    assert prices.equals(Map.of("tea", List.of(250L)));
    assert Shop.cheapest(List.of()) == null && Shop.cheapest(List.of(cake, tea)).equals("tea");
    assert Shop.discounted(tea, price -> price / 2) == 125;
    assert Shop.default_(Map.of("k", List.of(1, "a"))).equals(Map.of("k", List.of(1L, "a")));

    assert LongStream.range(0, 20_000).parallel().map(Shop::visit).distinct().count() == 20_000;

    String offer =
        switch (Shop.offer(tea)) {
          case Offer.Gift gift -> gift.note();
          case Offer.Percent(long off) -> off + "%";
          case Offer.Nothing nothing -> "";
        };
    assert offer.equals("free tea");

    try {
      Shop.item("", 1);
      assert false;
    } catch (Panic panic) {
      assert panic.code() == 12 && panic.getMessage().equals("an item needs a name");
      assert panic.getStackTrace()[0].getFileName().equals("shop.mochi");
    }

    CompletableFuture<Long> second = new CompletableFuture<>();
    Flow.Publisher<Long> sales = Shop.sales();
    sales.subscribe(new Skipper(second));
    Shop.sell(tea);
    Shop.sell(cake);
    assert second.join() == 400;
    System.out.println("done");
  }

  static final class Skipper implements Flow.Subscriber<Long> {
    private final CompletableFuture<Long> second;
    private Flow.Subscription subscription;
    private int seen;

    Skipper(CompletableFuture<Long> second) {
      this.second = second;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      this.subscription = subscription;
      subscription.request(1);
    }

    @Override
    public void onNext(Long price) {
      if (++seen == 1) {
        subscription.request(1);
      } else {
        subscription.cancel();
        second.complete(price);
      }
    }

    @Override
    public void onError(Throwable failure) {
      second.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {}
  }
}
