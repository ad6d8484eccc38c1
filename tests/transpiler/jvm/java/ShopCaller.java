import dev.mochi.runtime.Exit;
import dev.mochi.runtime.Option;
import dev.mochi.runtime.Panic;
import dev.mochi.runtime.Result;
import dev.mochi.user.shared.Shared;
import dev.mochi.user.shop.*;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.stream.LongStream;

/** Uses the library of test_java_api.py as a Java programmer would. */
public class ShopCaller {
  public static void main(String[] arguments) {
    Item tea = new Item("tea", 250, List.of("hot"));
    assert tea.label().equals("EUR tea");
    assert Shop.currency().equals("EUR");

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

    results(tea);
    generics(tea);
    changes();
    try {
      Shop.run(3);
      assert false;
    } catch (Exit exit) {
      assert exit.status() == 3;
    }

    assert Shop.later("bun").await().name().equals("bun");
    CompletableFuture<Item> second = new CompletableFuture<>();
    Flow.Publisher<Item> sales = Shop.sales();
    sales.subscribe(new Skipper(second));
    Shop.sell(tea);
    Shop.sell(cake);
    assert second.join().equals(cake);
    System.out.println("done");
  }

  static String billed(Item item) {
    return switch (Shop.bill(item, new BigDecimal("1.20"), LocalDate.of(2024, 2, 1))) {
      case Result.Ok(Invoice(BigDecimal total, LocalDate due, Shared share)) ->
          total + " " + due + " " + share.parts();
      case Result.Err(BillingError.Unknown unknown) -> unknown.name();
      case Result.Err(BillingError.TooDear dear) -> "too dear";
    };
  }

  static void results(Item tea) {
    assert billed(tea).equals("300.00 2024-03-02 2");
    assert billed(new Item("gold", 5000, List.of())).equals("too dear");
    assert Shop.or_zero(new Result.Ok<>(new Option.Some<>(7L))) == 7;
    assert Shop.or_zero(new Result.Err<>("no")) == 0;
    assert Shop.summary(tea).equals(Map.of("name", "tea", "tags", 1L));
    assert Shop.default_(List.of(tea)).equals(List.of(tea));
    // A type that is named like its library shares the library's class.
    assert Shared.half().equals(Shared.of(2)) && Shared.of(3).parts() == 3;
    try {
      Shop.total(null);
      assert false;
    } catch (NullPointerException refused) {
      assert refused.getMessage().contains("list<Item>");
    }
  }

  static void generics(Item tea) {
    Integer largest = Shop.largest(List.of(3, 9, 4), number -> number < 5);
    assert largest == 4;
    assert Shop.largest(List.of("a", "c", "b"), word -> true).equals("c");
    assert Shop.price_of(tea) == 250;
    Box<Integer> box = new Box<>(tea).mapped(item -> item.name().length());
    assert box.value() == 3;
    assert Shop.adder(2).apply(3L).equals("5");
    // Its 2^60 nodes are 60 objects.
    assert Shop.doubled(60) instanceof Tree.Node<Long> node && node.value() == 59;
  }

  static void changes() {
    Tally tally = new Tally(Map.of("a", 1L));
    LongStream.range(0, 5_000).parallel().forEach(unused -> tally.add("a"));
    assert tally.seen().equals(Map.of("a", 5_001L));
    tally.setSeen(Map.of());
    assert tally.getSeen().isEmpty();

    Stack<Long> stack = new Stack<>(List.of(1L));
    stack.push(2L);
    assert Shop.sum_of(stack) == 103;
    stack.push(4L);
    assert stack.items().equals(List.of(1L, 2L, 100L, 4L));

    List<Long> numbers = new ArrayList<>(List.of(1L));
    Shared share = Shared.of(1);
    assert Shop.overwrite(numbers, share) == 18 && numbers.get(0) == 1 && share.parts() == 1;

    Till till = Shop.till();
    assert till.add(2) == 2 && till.add(3) == 5;
  }

  static final class Skipper implements Flow.Subscriber<Item> {
    private final CompletableFuture<Item> second;
    private Flow.Subscription subscription;
    private int seen;

    Skipper(CompletableFuture<Item> second) {
      this.second = second;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      this.subscription = subscription;
      subscription.request(1);
    }

    @Override
    public void onNext(Item sold) {
      if (++seen == 1) {
        subscription.request(1);
      } else {
        subscription.cancel();
        second.complete(sold);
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
