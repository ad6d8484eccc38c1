package dev.mochi.runtime.interop;

import dev.mochi.runtime.Any;
import dev.mochi.runtime.Fun;
import dev.mochi.runtime.Type;
import dev.mochi.runtime.api.Function3;
import dev.mochi.runtime.api.FunctionN;
import dev.mochi.runtime.concurrent.Turn;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Function values, as the interfaces of {@code java.util.function}. Which of them a signature has
 * may depend on a type argument, so each wrapper implements all those of its number of parameters.
 */
final class Functions {
  private Functions() {}

  static Object toJava(Fun function, Crossing crossing) {
    return switch ((int) function.mochiType().size() - 1) {
      case 0 -> new OfNone(function, crossing);
      case 1 -> new OfOne(function, crossing);
      case 2 -> new OfTwo(function, crossing);
      default -> new OfMore(function, crossing);
    };
  }

  static Object toMochi(Object function, Type type, Crossing crossing) {
    return type.make(new Object[] {new Callback(function, type, crossing)});
  }

  private record Callback(Object function, Type mochiType, Crossing crossing) implements Fun {
    @Override
    public Object invoke(Object... arguments) {
      Object[] given = new Object[arguments.length];
      for (int i = 0; i < given.length; i++) {
        given[i] = crossing.toJava(arguments[i]);
      }
      Object result;
      Turn turn = Turn.lend();
      try {
        result = call(given);
      } finally {
        Turn.reclaim(turn);
      }
      return crossing.toMochi(result, mochiType.part(given.length));
    }

    private Object call(Object[] given) {
      if (given.length == 0 && function instanceof Supplier<?> supplier) {
        return supplier.get();
      } else if (given.length == 0 && function instanceof BooleanSupplier supplier) {
        return supplier.getAsBoolean();
      } else if (given.length == 0) {
        ((Runnable) function).run();
      } else if (given.length == 1 && function instanceof Function<?, ?> one) {
        return one.apply(Any.known(given[0]));
      } else if (given.length == 1 && function instanceof Predicate<?> one) {
        return one.test(Any.known(given[0]));
      } else if (given.length == 1) {
        ((Consumer<?>) function).accept(Any.known(given[0]));
      } else if (given.length == 2 && function instanceof BiFunction<?, ?, ?> two) {
        return two.apply(Any.known(given[0]), Any.known(given[1]));
      } else if (given.length == 2 && function instanceof BiPredicate<?, ?> two) {
        return two.test(Any.known(given[0]), Any.known(given[1]));
      } else if (given.length == 2) {
        ((BiConsumer<?, ?>) function).accept(Any.known(given[0]), Any.known(given[1]));
      } else if (given.length == 3 && function instanceof Function3<?, ?, ?, ?> three) {
        return three.apply(Any.known(given[0]), Any.known(given[1]), Any.known(given[2]));
      } else {
        return ((FunctionN<?>) function).apply(given);
      }
      return null;
    }
  }

  private abstract static class Exposed extends Wrapper {
    Exposed(Fun function, Crossing crossing) {
      super(function, crossing);
    }

    final Object call(Object... given) {
      Type type = wrapped.mochiType();
      if (given.length != type.size() - 1) {
        throw new IllegalArgumentException(given.length + " arguments were given to a " + type);
      }
      int outer = Turn.enter(Turn.ALONE);
      try {
        Object[] arguments = new Object[given.length];
        for (int i = 0; i < given.length; i++) {
          arguments[i] = crossing.toMochi(given[i], type.part(i));
        }
        return crossing.toJava(((Fun) wrapped).invoke(arguments));
      } finally {
        Turn.leave(outer);
      }
    }
  }

  private static final class OfNone extends Exposed
      implements Supplier<Object>, BooleanSupplier, Runnable {
    OfNone(Fun function, Crossing crossing) {
      super(function, crossing);
    }

    @Override
    public Object get() {
      return call();
    }

    @Override
    public boolean getAsBoolean() {
      return (Boolean) call();
    }

    @Override
    public void run() {
      call();
    }
  }

  // Its two `andThen`s are only ever reached through one interface.
  @SuppressWarnings("overloads")
  private static final class OfOne extends Exposed
      implements Function<Object, Object>, Predicate<Object>, Consumer<Object> {
    OfOne(Fun function, Crossing crossing) {
      super(function, crossing);
    }

    @Override
    public Object apply(Object only) {
      return call(only);
    }

    @Override
    public boolean test(Object only) {
      return (Boolean) call(only);
    }

    @Override
    public void accept(Object only) {
      call(only);
    }
  }

  private static final class OfTwo extends Exposed
      implements BiFunction<Object, Object, Object>,
          BiPredicate<Object, Object>,
          BiConsumer<Object, Object> {
    OfTwo(Fun function, Crossing crossing) {
      super(function, crossing);
    }

    @Override
    public Object apply(Object first, Object second) {
      return call(first, second);
    }

    @Override
    public boolean test(Object first, Object second) {
      return (Boolean) call(first, second);
    }

    @Override
    public void accept(Object first, Object second) {
      call(first, second);
    }
  }

  private static final class OfMore extends Exposed
      implements Function3<Object, Object, Object, Object>, FunctionN<Object> {
    OfMore(Fun function, Crossing crossing) {
      super(function, crossing);
    }

    @Override
    public Object apply(Object first, Object second, Object third) {
      return call(first, second, third);
    }

    @Override
    public Object apply(Object... arguments) {
      return call(arguments);
    }
  }
}
