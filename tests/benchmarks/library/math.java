class Main {
  public static void main(String[] args) {
    double total = 0;
    for (int step = 0; step < 20000000; step++) {
      double x = step / 1000000.0;
      total = total + Math.exp(-x) * Math.sin(x) + Math.log(1 + x);
    }
    System.out.println((long) total);
  }
}
