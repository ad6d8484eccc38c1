package dev.mochi.javac;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * Rewrites a class file's debugging attributes (JVMS 4.7.10 to 4.7.12) to speak of Mochi sources.
 * Stack traces ignore a JSR 45 map, so the line tables themselves must change.
 */
final class Relining {
    private static final int HEADER_BYTES = 8;
    private static final int UTF8 = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    /** The size of each kind of constant after its tag, by tag. */
    private static final int[] CONSTANT_BYTES = {
        0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2
    };

    private final ByteBuffer file;
    private final LineMap lines;
    private String[] names;

    private Relining(byte[] bytes, LineMap lines) {
        this.file = ByteBuffer.wrap(bytes);
        this.lines = lines;
    }

    static byte[] apply(byte[] classFile, LineMap lines) throws IOException {
        return new Relining(classFile, lines).rewrite();
    }

    private byte[] rewrite() throws IOException {
        readConstants();
        int constantsEnd = file.position();
        skip(6);
        skip(2 * u2());
        rewriteMembers();
        rewriteMembers();

        // Two constants and one attribute are added.
        int fileName = names.length;
        int attributeName = fileName + 1;
        file.putShort(HEADER_BYTES, (short) (names.length + 2));
        int attributes = u2();
        file.putShort(file.position() - 2, (short) (attributes + 1));
        readAttributes(attributes, "SourceFile", () -> file.putShort((short) fileName));

        var bytes = new ByteArrayOutputStream();
        var out = new DataOutputStream(bytes);
        out.write(file.array(), 0, constantsEnd);
        for (String constant : List.of(lines.file(), "SourceDebugExtension")) {
            out.write(UTF8);
            out.writeUTF(constant);
        }
        out.write(file.array(), constantsEnd, file.limit() - constantsEnd);
        byte[] smap = modifiedUtf8(String.join("\n", lines.smap()) + "\n");
        out.writeShort(attributeName);
        out.writeInt(smap.length);
        out.write(smap);
        return bytes.toByteArray();
    }

    private void readConstants() {
        skip(HEADER_BYTES);
        names = new String[u2()];
        for (int index = 1; index < names.length; index++) {
            int tag = file.get();
            if (tag == UTF8) {
                int length = u2();
                names[index] = new String(file.array(), file.position(), length, ISO_8859_1);
                skip(length);
            } else {
                skip(CONSTANT_BYTES[tag]);
                index += tag == LONG || tag == DOUBLE ? 1 : 0;
            }
        }
    }

    private void rewriteMembers() {
        for (int left = u2(); left > 0; left--) {
            skip(6);
            readAttributes(u2(), "Code", this::rewriteCode);
        }
    }

    private void rewriteCode() {
        skip(4);
        skip(file.getInt());
        skip(8 * u2());
        readAttributes(u2(), "LineNumberTable", this::rewriteLineTable);
    }

    private void rewriteLineTable() {
        for (int left = u2(); left > 0; left--) {
            skip(2);
            file.putShort(file.position(), (short) lines.mochiLine(u2()));
        }
    }

    private void readAttributes(int count, String wanted, Runnable reader) {
        for (int left = count; left > 0; left--) {
            String name = names[u2()];
            int length = file.getInt();
            int end = file.position() + length;
            if (name.equals(wanted)) {
                reader.run();
            }
            file.position(end);
        }
    }

    private int u2() {
        return Short.toUnsignedInt(file.getShort());
    }

    private void skip(int bytes) {
        file.position(file.position() + bytes);
    }

    private static byte[] modifiedUtf8(String text) throws IOException {
        var counted = new ByteArrayOutputStream();
        new DataOutputStream(counted).writeUTF(text);
        return Arrays.copyOfRange(counted.toByteArray(), 2, counted.size());
    }
}
