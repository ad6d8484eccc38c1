import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/**
 * Answers each line of standard input, in the form of javac's replies: MODULE/PACKAGE with its
 * classes, and an empty line with the JDK's packages. The other end is {@code jdk_classes.py}.
 */
public final class JdkPackages {
    public static void main(String[] arguments) throws IOException {
        var in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        var out = new DataOutputStream(new BufferedOutputStream(System.out));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            Map<String, byte[]> answer = line.isEmpty() ? packages() : classes(line);
            out.writeInt(1 + 2 * answer.size());
            write(out, new byte[0]);
            for (var each : answer.entrySet()) {
                write(out, each.getKey().getBytes(UTF_8));
                write(out, each.getValue());
            }
            out.flush();
        }
    }

    /** Each has its module, after a plus if that exports it to everyone and a minus if not. */
    private static Map<String, byte[]> packages() {
        var found = new TreeMap<String, byte[]>();
        for (ModuleReference reference : ModuleFinder.ofSystem().findAll()) {
            ModuleDescriptor module = reference.descriptor();
            for (String name : module.packages()) {
                found.put(name.replace('.', '/'), ("-" + module.name()).getBytes(UTF_8));
            }
            for (var export : module.exports()) {
                if (!export.isQualified()) {
                    String name = export.source().replace('.', '/');
                    found.put(name, ("+" + module.name()).getBytes(UTF_8));
                }
            }
        }
        return found;
    }

    private static Map<String, byte[]> classes(String directory) throws IOException {
        var found = new TreeMap<String, byte[]>();
        Path path = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules", directory);
        try (var files = Files.newDirectoryStream(path, "*.class")) {
            for (Path file : files) {
                String name = file.getFileName().toString().replace(".class", "");
                found.put(name, Files.readAllBytes(file));
            }
        }
        return found;
    }

    private static void write(DataOutputStream out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }
}
