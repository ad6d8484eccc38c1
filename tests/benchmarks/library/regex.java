import java.util.regex.Matcher;
import java.util.regex.Pattern;

class Main {
  public static void main(String[] args) {
    Pattern request = Pattern.compile("\"(GET|POST) (/[\\w/]*)\\S* HTTP/[\\d.]+\" (\\d{3})");
    long total = 0;
    for (int n = 0; n < 1000000; n++) {
      String line = "10.0.0.1 - - [17/May/2024] \"GET /shop/" + n + "?q=tea HTTP/1.1\" 200 512";
      Matcher found = request.matcher(line);
      if (found.find() && found.group(1).equals("GET") && found.group(3).equals("200")) {
        total += found.group(2).length();
      }
    }
    System.out.println(total);
  }
}
