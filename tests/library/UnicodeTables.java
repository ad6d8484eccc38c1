import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;

/** Prints {@code letters}, {@code unicode} or {@code case_tables}, from the JDK's character data. */
final class UnicodeTables {
  private static final int END = Character.MAX_CODE_POINT + 1;

  /** By {@code Character.getType}. A dash is for what is not assigned. */
  private static final String CATEGORIES =
      "- Lu Ll Lt Lm Lo Mn Me Mc Nd Nl No Zs Zl Zp Cc Cf - Co Cs Pd Ps Pe Pc Po Sm Sc Sk So Pi Pf";

  private UnicodeTables() {}

  public static void main(String[] args) {
    System.out.println("// Written by tests/library/UnicodeTables.java, as `packed` reads it. The data is");
    System.out.println("// the Unicode Character Database 15.0, of Unicode, Inc., under the Unicode License.");
    if (args[0].equals("letters")) {
      function("letters", bounds(Character::isLetter));
      function("digits", bounds(Character::isDigit));
    } else if (args[0].equals("case_tables")) {
      function("to_upper", shifts(Character::toUpperCase));
      function("to_lower", shifts(Character::toLowerCase));
    } else {
      String[] categories = CATEGORIES.split(" ");
      runs("categories", "category_names", code -> categories[Character.getType(code)]);
      runs("scripts", "script_names", UnicodeTables::script);
      function("case_cycles", caseCycles());
    }
  }

  private static void function(String name, CharSequence text) {
    System.out.printf("%nexport fun %s(): string {%n  return \"%s\"%n}%n", name, text);
  }

  private static String packed(int number, int digits) {
    return digits == 0 ? "" : packed(number / 40, digits - 1) + (char) ('0' + number % 40);
  }

  private static CharSequence bounds(IntPredicate isMember) {
    StringBuilder table = new StringBuilder();
    for (int code = 1; code < END; code++) {
      table.append(isMember.test(code) == isMember.test(code - 1) ? "" : packed(code, 4));
    }
    return table;
  }

  private static void runs(String name, String namesName, IntFunction<String> property) {
    List<String> names = new ArrayList<>();
    StringBuilder table = new StringBuilder();
    String last = "";
    for (int code = 0; code < END; code++) {
      String value = property.apply(code);
      if (!value.equals(last)) {
        if (!names.contains(value)) {
          names.add(value);
        }
        table.append(packed(code, 4)).append(packed(names.indexOf(value), 2));
        last = value;
      }
    }
    function(name, table);
    function(namesName, String.join(" ", names));
  }

  /** An index, and runs of code points, one or two apart, that move by the same amount. */
  private static CharSequence shifts(IntUnaryOperator mapping) {
    StringBuilder index = new StringBuilder();
    StringBuilder table = new StringBuilder();
    IntUnaryOperator shift = code -> mapping.applyAsInt(code) - code;
    for (int first = 0, last; first < END; first = last + 1) {
      int amount = shift.applyAsInt(first);
      int step = shift.applyAsInt(first + 1) == 0 ? 2 : 1;
      last = first;
      while (amount != 0
          && shift.applyAsInt(last + step) == amount
          && (step == 1 || shift.applyAsInt(last + 1) == 0)) {
        last += step;
      }
      if (amount != 0 || first == END - 1) {
        while (index.length() / 2 <= Math.min(last / 64, 1023)) {
          index.append(packed(table.length() / 13, 2));
        }
        table.append(packed(first, 4)).append(packed(last, 4));
        table.append(packed(first + amount, 4)).append(packed(step, 1));
      }
    }
    return index.append(table);
  }

  private static String script(int code) {
    Character.UnicodeScript script = Character.UnicodeScript.of(code);
    return switch (script) {
      case UNKNOWN -> "-";
      case SIGNWRITING -> "SignWriting";
      default ->
          Arrays.stream(script.name().split("_"))
              .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
              .collect(Collectors.joining("_"));
    };
  }

  /** Simple case folding leaves Turkish's dotted and dotless i alone. */
  private static CharSequence caseCycles() {
    Map<Integer, List<Integer>> alike = new TreeMap<>();
    for (int code = 0; code < END; code++) {
      int folded = Character.toLowerCase(Character.toUpperCase(code));
      if (folded != code && code != 0x130 && code != 0x131) {
        alike.computeIfAbsent(folded, first -> new ArrayList<>(List.of(first))).add(code);
      }
    }
    StringBuilder table = new StringBuilder();
    for (List<Integer> cycle : alike.values()) {
      for (int at = 0; at < cycle.size(); at++) {
        table.append(packed(cycle.get(at), 4)).append(packed(cycle.get((at + 1) % cycle.size()), 4));
      }
    }
    return table;
  }
}
