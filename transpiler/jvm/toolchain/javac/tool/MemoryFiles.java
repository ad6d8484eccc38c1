package dev.mochi.javac;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.JavaFileObject.Kind;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardLocation;

/** Gives javac a job's sources, with its stubs as the source path, and collects the classes. */
final class MemoryFiles extends ForwardingJavaFileManager<JavaFileManager> {
    private final List<Source> sources = new ArrayList<>();
    private final Map<String, List<JavaFileObject>> stubsByPackage = new HashMap<>();
    private final Map<String, byte[]> classes = new TreeMap<>();

    MemoryFiles(JavaFileManager disk, Job job) {
        super(disk);
        job.sources().forEach((path, text) -> {
            String lines = job.lineMaps().get(path);
            sources.add(new Source(path, text, lines == null ? null : LineMap.parse(lines)));
        });
        job.stubs().forEach((path, text) -> {
            String name = path.substring(0, Math.max(0, path.lastIndexOf('/'))).replace('/', '.');
            stubsByPackage.computeIfAbsent(name, key -> new ArrayList<>())
                    .add(new Source(path, text, null));
        });
    }

    List<? extends JavaFileObject> sources() {
        return sources;
    }

    Map<String, byte[]> classes() {
        return classes;
    }

    @Override
    public boolean hasLocation(Location location) {
        return location == StandardLocation.SOURCE_PATH || super.hasLocation(location);
    }

    @Override
    public Iterable<JavaFileObject> list(
            Location location, String packageName, Set<Kind> kinds, boolean recurse)
            throws IOException {
        if (location == StandardLocation.SOURCE_PATH) {
            return stubsByPackage.getOrDefault(packageName, List.of());
        }
        return super.list(location, packageName, kinds, recurse);
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        if (file instanceof Source source) {
            return source.path.substring(0, source.path.lastIndexOf('.')).replace('/', '.');
        }
        return super.inferBinaryName(location, file);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
            Location location, String className, Kind kind, FileObject sibling) {
        String path = className.replace('.', '/') + kind.extension;
        LineMap lines = sibling instanceof Source source ? source.lines : null;
        return new SimpleJavaFileObject(uri(path), kind) {
            @Override
            public OutputStream openOutputStream() {
                return new ByteArrayOutputStream() {
                    @Override
                    public void close() throws IOException {
                        byte[] bytes = toByteArray();
                        classes.put(path, lines == null ? bytes : Relining.apply(bytes, lines));
                    }
                };
            }
        };
    }

    private static URI uri(String path) {
        try {
            return new URI("memory", null, "/" + path, null);
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(path, e);
        }
    }

    private static final class Source extends SimpleJavaFileObject {
        final String path;
        final String text;
        final LineMap lines;

        Source(String path, String text, LineMap lines) {
            super(uri(path), Kind.SOURCE);
            this.path = path;
            this.text = text;
            this.lines = lines;
        }

        @Override
        public String getName() {
            return path;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }
    }
}
