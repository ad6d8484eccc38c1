package dev.mochi.javac;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.JavaFileObject.Kind;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Answers for the JDK's modules from listings that all jobs share, since they cannot change. Making
 * them again would take a quarter of a small library's time.
 */
final class JdkFiles extends ForwardingJavaFileManager<JavaFileManager> {
    // Its lock guards the rest.
    private static final JavaFileManager JDK =
            ToolProvider.getSystemJavaCompiler().getStandardFileManager(null, null, null);
    private static final Map<Location, String> MODULES = new IdentityHashMap<>();
    private static final Map<List<Object>, List<JavaFileObject>> LISTINGS = new HashMap<>();
    private static final Map<JavaFileObject, String> NAMES = new IdentityHashMap<>();

    JdkFiles(JavaFileManager others) {
        super(others);
    }

    @Override
    public Iterable<Set<Location>> listLocationsForModules(Location location) throws IOException {
        if (location != StandardLocation.SYSTEM_MODULES) {
            return super.listLocationsForModules(location);
        }
        synchronized (JDK) {
            var groups = new ArrayList<Set<Location>>();
            for (Set<Location> group : JDK.listLocationsForModules(location)) {
                groups.add(group);
                for (Location module : group) {
                    MODULES.put(module, JDK.inferModuleName(module));
                }
            }
            return groups;
        }
    }

    @Override
    public String inferModuleName(Location location) throws IOException {
        synchronized (JDK) {
            String name = MODULES.get(location);
            return name == null ? super.inferModuleName(location) : name;
        }
    }

    @Override
    public JavaFileObject getJavaFileForInput(Location location, String className, Kind kind)
            throws IOException {
        synchronized (JDK) {
            JavaFileManager owner = MODULES.containsKey(location) ? JDK : fileManager;
            return owner.getJavaFileForInput(location, className, kind);
        }
    }

    @Override
    public Iterable<JavaFileObject> list(
            Location location, String packageName, Set<Kind> kinds, boolean recurse)
            throws IOException {
        synchronized (JDK) {
            if (MODULES.containsKey(location)) {
                List<Object> question = List.of(location, packageName, Set.copyOf(kinds), recurse);
                if (!LISTINGS.containsKey(question)) {
                    var files = new ArrayList<JavaFileObject>();
                    for (JavaFileObject file : JDK.list(location, packageName, kinds, recurse)) {
                        files.add(file);
                        NAMES.put(file, JDK.inferBinaryName(location, file));
                    }
                    LISTINGS.put(question, files);
                }
                return LISTINGS.get(question);
            }
        }
        return super.list(location, packageName, kinds, recurse);
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        synchronized (JDK) {
            String name = NAMES.get(file);
            return name == null ? super.inferBinaryName(location, file) : name;
        }
    }
}
