import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;

class Main {
  public static void main(String[] args) {
    long total = 0;
    for (int n = 0; n < 1500000; n++) {
      String line = "  order " + n + " of tea-and-jam for ana@example.org  ";
      List<String> words = new ArrayList<>();
      for (var each = new StringTokenizer(line.replace("-", " ")); each.hasMoreTokens(); ) {
        words.add(each.nextToken());
      }
      String padded = words.get(3) + ".".repeat(12 - words.get(3).length());
      total += Long.parseLong(words.get(1)) + padded.length();
      total += line.stripLeading().lastIndexOf("@");
    }
    System.out.println(total);
  }
}
