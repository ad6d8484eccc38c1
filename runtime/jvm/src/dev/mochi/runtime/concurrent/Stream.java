package dev.mochi.runtime.concurrent;

import dev.mochi.runtime.Any;
import dev.mochi.runtime.Type;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Flow;
import java.util.concurrent.locks.ReentrantLock;

/** A {@code stream}: each value goes to every subscriber, whether of Mochi or of {@link Flow}. */
public final class Stream<T> extends Handle implements Flow.Publisher<T> {
  private final long replay;
  private final ReentrantLock lock = new ReentrantLock();
  private final ArrayDeque<Item<T>> recent = new ArrayDeque<>(1);

  /** Weak, so that values do not pile up for a subscriber that is gone. */
  private final List<WeakReference<Subscription<T>>> subscribers = new ArrayList<>();

  /** A new subscriber first gets the last {@code replay} values. Buffers grow as they need to. */
  public Stream(Type type, long buffer, long replay) {
    super(type);
    size("buffer of a stream", buffer);
    this.replay = size("replay of a stream", replay);
  }

  /** Never waits. */
  public void emit(T value) {
    Any.of(value);
    Item<T> item = new Item<>(value);
    lock.lock();
    try {
      int kept = 0;
      for (WeakReference<Subscription<T>> reference : subscribers) {
        Subscription<T> subscriber = reference.get();
        if (subscriber != null) {
          subscriber.offer(item);
          subscribers.set(kept++, reference);
        }
      }
      while (subscribers.size() > kept) {
        subscribers.remove(subscribers.size() - 1);
      }
      recent.add(item);
      if (recent.size() > replay) {
        recent.remove();
      }
    } finally {
      lock.unlock();
    }
  }

  /** With a limit above 0, new values are dropped while that many wait. */
  public Subscription<T> subscribe(long limit) {
    Subscription<T> subscription = new Subscription<>(mochiType().element, limit);
    lock.lock();
    try {
      for (Item<T> item : recent) {
        subscription.offer(item);
      }
      subscribers.add(new WeakReference<>(subscription));
    } finally {
      lock.unlock();
    }
    return subscription;
  }

  @Override
  public void subscribe(Flow.Subscriber<? super T> subscriber) {
    new Delivery<>(subscribe(0), Objects.requireNonNull(subscriber)).start();
  }
}
