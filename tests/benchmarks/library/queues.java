import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.PriorityQueue;

class Main {
  public static void main(String[] args) {
    record Job(long id, long due, long arrival) {}
    ArrayDeque<Long> waiting = new ArrayDeque<>();
    PriorityQueue<Job> running =
        new PriorityQueue<>(Comparator.comparingLong(Job::due).thenComparingLong(Job::arrival));
    for (long id = 0; id < 1000; id++) waiting.add(id);
    for (long id = 0; id < 10000; id++) running.add(new Job(id, id, id));
    long total = 0;
    for (int step = 0; step < 4000000; step++) {
      Job done = running.poll();
      long id = waiting.poll();
      running.add(new Job(id, done.due + (id + step) * 7919 % 10007, 10000 + step));
      waiting.add(done.id);
      total += id;
    }
    System.out.println(total);
  }
}
