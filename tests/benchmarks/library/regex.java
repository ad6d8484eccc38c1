import java.util.regex.Matcher;
import java.util.regex.Pattern;

class Main {
  public static void main(String[] args) {
    Pattern request = Pattern.compile("\"(GET|POST) (/[\\w/]*)\\S* HTTP/[\\d.]+\" (\\d{3})");
    long total = 0;
    for (int n = 0; n < 1000000; n++) {
      String line = "10.0.0.1 - - [17/May/2024] \"GET /shop/" + n + "?q=tea HTTP/1.1\" 200 512";
      Matcher found = request.matcher(line);
      total += found.find() ? found.group(2).length() : 0;
    }
    System.out.println(total);
  }
}
