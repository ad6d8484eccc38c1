package dev.mochi.runtime.concurrent;

import dev.mochi.runtime.Cancelled;
import java.util.concurrent.Flow;
import java.util.concurrent.locks.ReentrantLock;

/** Passes a stream's values to a {@link Flow.Subscriber} as it asks for them. */
final class Delivery<T> implements Flow.Subscription, Runnable {
  private final Subscription<T> source;
  private final Flow.Subscriber<? super T> subscriber;
  private final Strand strand = new Strand(Turn.NONE, null);
  private final ReentrantLock lock = new ReentrantLock();
  private final Waiters demanded = new Waiters(lock, Waiters.FOR_WORK);
  private long demand;
  private volatile boolean ended;
  private volatile IllegalArgumentException misuse;

  Delivery(Subscription<T> source, Flow.Subscriber<? super T> subscriber) {
    this.source = source;
    this.subscriber = subscriber;
  }

  void start() {
    Activity.start(strand, Turn.NONE, this);
  }

  @Override
  public void request(long count) {
    if (count <= 0 && !ended) {
      misuse = new IllegalArgumentException("a request must be positive, but is " + count);
      cancel();
    }
    lock.lock();
    try {
      demand += Math.clamp(count, 0, Long.MAX_VALUE - demand);
      demanded.wakeOne();
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void cancel() {
    ended = true;
    strand.cancel();
  }

  @Override
  public void run() {
    try {
      subscriber.onSubscribe(this);
      while (!ended) {
        takeDemand();
        T value = source.receive();
        // Flow has no way to send none.
        if (value == null) {
          request(1);
        } else {
          subscriber.onNext(value);
        }
      }
    } catch (Cancelled cancelled) {
      ended = true;
    } catch (RuntimeException failure) {
      subscriber.onError(failure);
      return;
    }
    if (misuse != null) {
      subscriber.onError(misuse);
    }
  }

  private void takeDemand() {
    lock.lock();
    try {
      while (demand == 0) {
        demanded.await();
      }
      demand--;
    } finally {
      lock.unlock();
    }
  }
}
