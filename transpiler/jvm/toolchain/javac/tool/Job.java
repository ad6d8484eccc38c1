package dev.mochi.javac;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One run of javac. The maps go from a Java file's path to text. Stubs are compiled against and
 * give no classes.
 */
record Job(
        List<String> options,
        List<String> classPath,
        Map<String, String> sources,
        Map<String, String> lineMaps,
        Map<String, String> stubs) {

    static Job read(DataInputStream in) throws IOException {
        return new Job(list(in), list(in), map(in), map(in), map(in));
    }

    private static List<String> list(DataInputStream in) throws IOException {
        var strings = new ArrayList<String>();
        for (int left = in.readInt(); left > 0; left--) {
            int length = in.readInt();
            byte[] bytes = in.readNBytes(length);
            if (bytes.length < length) {
                throw new EOFException();
            }
            strings.add(new String(bytes, UTF_8));
        }
        return strings;
    }

    private static Map<String, String> map(DataInputStream in) throws IOException {
        List<String> pairs = list(in);
        var map = new LinkedHashMap<String, String>();
        for (int i = 0; i < pairs.size(); i += 2) {
            map.put(pairs.get(i), pairs.get(i + 1));
        }
        return map;
    }
}
