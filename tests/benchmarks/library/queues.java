import java.util.ArrayDeque;
import java.util.PriorityQueue;

class Main {
  public static void main(String[] args) {
    ArrayDeque<Long> waiting = new ArrayDeque<>();
    PriorityQueue<Long> due = new PriorityQueue<>();
    for (long n = 0; n < 1000; n++) waiting.add(n);
    for (long n = 0; n < 10000; n++) due.add(n);
    long total = 0;
    for (int step = 0; step < 4000000; step++) {
      long moment = due.poll(), job = waiting.poll();
      due.add(moment + (job + step) * 7919 % 10007);
      waiting.add(moment);
      total += job;
    }
    System.out.println(total);
  }
}
