import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;

/**
 * Describes each class or service file that standard input names, as its class path gives it.
 * No class is initialized, so no library's code runs.
 */
public final class Inspect {
  private static final ClassLoader LOADER = Inspect.class.getClassLoader();

  public static void main(String[] arguments) throws IOException {
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    var output = new StringBuilder();
    for (String entry : input.lines().toList()) {
      String description = entry.endsWith(".class") ? describeClass(entry) : providers(entry);
      output.append(entry).append('\t').append(description).append('\n');
    }
    System.out.write(output.toString().getBytes(StandardCharsets.UTF_8));
    System.out.flush();
  }

  private static String describeClass(String entry) throws IOException {
    String name = entry.substring(0, entry.length() - ".class".length()).replace('/', '.');
    try (InputStream bytes = LOADER.getResourceAsStream(entry)) {
      Class<?> type = Class.forName(name, false, LOADER);
      String access = isPublic(type) ? "public " + type.getCanonicalName() : "hidden";
      int content = bytes == null ? 0 : Arrays.hashCode(bytes.readAllBytes());
      return access + "\t" + type.getMethods().length + " methods, content " + content;
    } catch (ClassNotFoundException | LinkageError | SecurityException failure) {
      return "fails\t" + failure.getClass().getName();
    }
  }

  private static boolean isPublic(Class<?> type) {
    Class<?> outer = type.getDeclaringClass();
    return Modifier.isPublic(type.getModifiers())
        && !type.isSynthetic()
        && type.getCanonicalName() != null
        && (outer == null || isPublic(outer));
  }

  private static String providers(String entry) throws IOException {
    Set<String> names = new TreeSet<>();
    for (URL copy : Collections.list(LOADER.getResources(entry))) {
      try (InputStream bytes = copy.openStream()) {
        new String(bytes.readAllBytes(), StandardCharsets.UTF_8)
            .lines()
            .forEach(line -> names.add(line.replaceAll("#.*", "").strip()));
      }
    }
    names.remove("");
    return "providers\t" + String.join(" ", names);
  }
}
