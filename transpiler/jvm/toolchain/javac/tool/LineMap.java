package dev.mochi.javac;

import java.util.Arrays;
import java.util.List;

/** The Mochi file that a Java file was made from, and the Mochi line of each of its lines. */
record LineMap(String file, int[] lines) {
    /** The most that a class file's line table can hold. */
    private static final int HIGHEST = 0xFFFF;

    /** The text is the numbers, separated by spaces, then a line break and the file's path. */
    static LineMap parse(String text) {
        String[] parts = text.split("\n", 2);
        int[] lines = Arrays.stream(parts[0].split(" ")).mapToInt(Integer::parseInt).toArray();
        return new LineMap(parts[1], lines);
    }

    /** 0 where the line cannot be told: no number is better than a wrong one. */
    int mochiLine(int javaLine) {
        int line = javaLine >= 1 && javaLine <= lines.length ? lines[javaLine - 1] : 0;
        return line <= HIGHEST ? line : 0;
    }

    /** The rows of a JSR 45 map, for a class whose line tables already hold Mochi lines. */
    List<String> smap() {
        String path = file.replaceAll("[\r\n]", " ");
        String name = path.substring(path.lastIndexOf('/') + 1);
        int last = Math.min(HIGHEST, Arrays.stream(lines).max().orElse(1));
        return List.of(
                "SMAP", name, "Mochi", "*S Mochi",
                "*F", "+ 1 " + name, path,
                "*L", "1#1," + last + ":1",
                "*E");
    }
}
