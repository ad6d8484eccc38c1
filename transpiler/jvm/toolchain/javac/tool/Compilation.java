package dev.mochi.javac;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.JavaCompiler;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** What a job gave: class files by path, or javac's complaints. */
record Compilation(String errors, Map<String, byte[]> classes) {
    private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();

    static Compilation run(Job job) throws IOException {
        var said = new StringWriter();
        // No symbol outlives a job, so that a warm javac writes what a cold one does.
        try (var disk = JAVAC.getStandardFileManager(null, Locale.ROOT, UTF_8)) {
            List<Path> classPath = job.classPath().stream().map(Path::of).toList();
            disk.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
            var files = new MemoryFiles(new JdkFiles(disk), job);
            if (JAVAC.getTask(said, files, null, job.options(), null, files.sources()).call()) {
                return new Compilation("", files.classes());
            }
        }
        return new Compilation("javac failed:\n" + said, Map.of());
    }

    void write(DataOutputStream out) throws IOException {
        out.writeInt(1 + 2 * classes.size());
        write(out, errors.getBytes(UTF_8));
        for (var file : classes.entrySet()) {
            write(out, file.getKey().getBytes(UTF_8));
            write(out, file.getValue());
        }
    }

    private static void write(DataOutputStream out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }
}
