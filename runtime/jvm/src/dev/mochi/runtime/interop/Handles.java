package dev.mochi.runtime.interop;

import dev.mochi.runtime.Any;
import dev.mochi.runtime.Typed;
import dev.mochi.runtime.concurrent.Channel;
import dev.mochi.runtime.concurrent.Stream;
import dev.mochi.runtime.concurrent.Subscription;
import dev.mochi.runtime.concurrent.Task;
import java.util.Objects;
import java.util.concurrent.Flow;

/** Channels, streams, subscriptions and futures, with their values converted as they pass. */
final class Handles {
  private Handles() {}

  static Object toJava(Typed handle, Crossing crossing) {
    if (handle instanceof Channel<?>) {
      return new OfChannel(handle, crossing);
    } else if (handle instanceof Stream<?>) {
      return new OfStream(handle, crossing);
    } else if (handle instanceof Subscription<?>) {
      return new OfSubscription(handle, crossing);
    }
    return handle instanceof Task<?> ? new OfTask(handle, crossing) : handle;
  }

  private static final class OfChannel extends Wrapper
      implements dev.mochi.runtime.api.Channel<Object> {
    OfChannel(Typed handle, Crossing crossing) {
      super(handle, crossing);
    }

    @Override
    public void send(Object value) {
      ((Channel<?>) wrapped).send(crossing.toMochi(value, wrapped.mochiType().element));
    }

    @Override
    public Object receive() {
      return crossing.read(((Channel<?>) wrapped).receive());
    }
  }

  private static final class OfStream extends Wrapper
      implements dev.mochi.runtime.api.Stream<Object> {
    OfStream(Typed handle, Crossing crossing) {
      super(handle, crossing);
    }

    @Override
    public void emit(Object value) {
      ((Stream<?>) wrapped).emit(crossing.toMochi(value, wrapped.mochiType().element));
    }

    @Override
    public void subscribe(Flow.Subscriber<? super Object> subscriber) {
      Stream<Object> stream = Any.known(wrapped);
      stream.subscribe(new Converting(Objects.requireNonNull(subscriber), crossing));
    }
  }

  private record Converting(Flow.Subscriber<? super Object> subscriber, Crossing crossing)
      implements Flow.Subscriber<Object> {
    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      subscriber.onSubscribe(subscription);
    }

    @Override
    public void onNext(Object value) {
      subscriber.onNext(crossing.read(value));
    }

    @Override
    public void onError(Throwable failure) {
      subscriber.onError(failure);
    }

    @Override
    public void onComplete() {
      subscriber.onComplete();
    }
  }

  private static final class OfSubscription extends Wrapper
      implements dev.mochi.runtime.api.Subscription<Object> {
    OfSubscription(Typed handle, Crossing crossing) {
      super(handle, crossing);
    }

    @Override
    public Object receive() {
      return crossing.read(((Subscription<?>) wrapped).receive());
    }
  }

  private static final class OfTask extends Wrapper implements dev.mochi.runtime.api.Task<Object> {
    OfTask(Typed handle, Crossing crossing) {
      super(handle, crossing);
    }

    @Override
    public Object await() {
      return crossing.read(((Task<?>) wrapped).await());
    }
  }
}
