class Main {
  public static void main(String[] args) {
    long state = 88172645463325252L, ones = 0;
    for (int i = 0; i < 400000000; i++) {
      state ^= state << 13;
      state ^= state >>> 7;
      state ^= state << 17;
      ones += Long.bitCount(state & 0xffffffffffL);
    }
    System.out.println(ones);
  }
}
