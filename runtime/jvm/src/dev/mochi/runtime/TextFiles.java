package dev.mochi.runtime;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Files of text. */
public final class TextFiles {
  private static final Str ENCODED = Str.of("encoded");

  private TextFiles() {}

  public static Str read(Str path) {
    RefList<Str> read = readAs(path, Str.EMPTY, false);
    String problem = read.at(1).toString();
    if (problem.equals("undecodable")) {
      throw undecodable(path, read.at(2));
    } else if (!problem.isEmpty()) {
      throw new Panic(Panic.GENERAL, read.at(2).toString());
    }
    return read.at(0);
  }

  static Panic undecodable(Str path, Object line) {
    String advice = ": this is not UTF-8 text; save it as UTF-8";
    return new Panic(Panic.GENERAL, path + ", line " + line + advice);
  }

  public static RefList<Str> lines(Str path) {
    RefList<Str> lines = Strings.split(read(path), Str.ofCodePoint('\n'));
    for (int i = 0; i < lines.size; i++) {
      Str line = lines.at(i);
      if (line.length > 0 && line.at(line.length - 1) == '\r') {
        lines.set(i, line.slice(0, -1));
      }
    }
    return lines.get(-1).length == 0 ? lines.slice(0, -1) : lines;
  }

  /** A failure leaves what the file held before. */
  public static void write(Str path, Str text) {
    replace(path, Utf8.encoded(text));
  }

  public static void append(Str path, Str text) {
    try {
      byte[] bytes = text.toString().getBytes(StandardCharsets.UTF_8);
      Path file = Disk.toWrite(path);
      Files.write(file, bytes, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException | InvalidPathException e) {
      throw new Panic(Panic.GENERAL, failure("write", path, e));
    }
  }

  /** {@code file.read_text} in ir/intrinsics.py. */
  public static RefList<Str> readText(Str path, Str encoding) {
    return readAs(path, encoding, path.is('-'));
  }

  public static void writeText(Str path, Str text, Str encoding) {
    Str bytes = encoding.equals(ENCODED) ? text : Utf8.of(bytesOf(path, text, encoding), 0);
    if (path.is('-')) {
      Console.write(bytes.data, bytes.offset, bytes.length);
    } else {
      replace(path, bytes);
    }
  }

  private static byte[] bytesOf(Str path, Str text, Str encoding) {
    Charset charset = charset(encoding);
    String whole = text.toString();
    if (charset != StandardCharsets.UTF_8 && !charset.newEncoder().canEncode(whole)) {
      String problem = ": " + encoding + " lacks one of its characters";
      throw new Panic(Panic.GENERAL, "cannot write " + path + problem);
    }
    return whole.getBytes(charset);
  }

  /** Excel's UTF-16 is little-endian, with a byte-order mark. Each is named for native-image. */
  private static Charset charset(Str encoding) {
    return switch (encoding.toString()) {
      case "utf-16" -> Charset.forName("x-UTF-16LE-BOM");
      case "windows-1252" -> Charset.forName("windows-1252");
      default -> StandardCharsets.UTF_8;
    };
  }

  static void replace(Str path, Str bytes) {
    try {
      Replacement.write(Disk.toWrite(path), bytes);
    } catch (IOException | InvalidPathException e) {
      throw new Panic(Panic.GENERAL, failure("write", path, e));
    }
  }

  private static RefList<Str> readAs(Str path, Str encoding, boolean isStandardInput) {
    ByteBuffer input;
    try {
      byte[] bytes = isStandardInput ? Input.unread() : Files.readAllBytes(Disk.located(path));
      input = ByteBuffer.wrap(bytes);
    } catch (IOException | InvalidPathException e) {
      return Strings.listOf("", "unreadable", failure("read", path, e));
    }
    try {
      Str text = encoding.equals(ENCODED) ? checked(input) : decoded(input, charset(encoding));
      return Strings.listOf(text, "", "");
    } catch (CharacterCodingException e) {
      int line = 1;
      for (int i = 0; i < input.position(); i++) {
        line += input.get(i) == '\n' ? 1 : 0;
      }
      return Strings.listOf("", "undecodable", Integer.toString(line));
    }
  }

  /** The bytes themselves, once they are known to be UTF-8. */
  private static Str checked(ByteBuffer input) throws CharacterCodingException {
    CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
    CharBuffer part = CharBuffer.allocate(1 << 12);
    while (input.hasRemaining()) {
      decodeNext(decoder, input, part);
    }
    Str bytes = Utf8.of(input.array(), 0);
    boolean hasMark = bytes.slice(0, 3).equals(Utf8.encoded(Str.of("\ufeff")));
    return hasMark ? Utf8.of(input.array(), 3) : bytes;
  }

  /** A part at a time, so that a large file is not held in three forms at once. */
  private static Str decoded(ByteBuffer input, Charset charset) throws CharacterCodingException {
    CharsetDecoder decoder = charset.newDecoder();
    CharBuffer part = CharBuffer.allocate(1 << 14);
    Str text = Str.blank(input.remaining(), 0);
    int length = 0;
    while (input.hasRemaining()) {
      String read = decodeNext(decoder, input, part).toString();
      Str more = Str.of(length == 0 ? withoutByteOrderMark(read) : read);
      if (more.shift > text.shift) {
        Str narrow = text.slice(0, length);
        text = Str.blank(text.length, more.shift);
        text.put(0, narrow);
      }
      text.put(length, more);
      length += more.length;
    }
    return text.slice(0, length);
  }

  private static CharBuffer decodeNext(CharsetDecoder decoder, ByteBuffer input, CharBuffer part)
      throws CharacterCodingException {
    CoderResult result = decoder.decode(input, part.clear(), true);
    if (result.isError()) {
      result.throwException();
    }
    return part.flip();
  }

  static String withoutByteOrderMark(String text) {
    return text.startsWith("\ufeff") ? text.substring(1) : text;
  }

  static String failure(String action, Str path, Exception cause) {
    String reason = cause.getMessage();
    if (cause instanceof NoSuchFileException) {
      reason = "no such file or directory";
    } else if (cause instanceof AccessDeniedException) {
      reason = "permission denied";
    } else if (cause instanceof NotDirectoryException) {
      reason = "Not a directory";
    } else if (cause instanceof DirectoryNotEmptyException) {
      reason = "Directory not empty";
    } else if (cause instanceof FileAlreadyExistsException) {
      reason = "File exists";
    } else if (cause instanceof FileSystemException system) {
      reason = system.getReason();
    } else if (cause instanceof InvalidPathException) {
      reason = "it is not a valid path in this locale; try LC_ALL=C.UTF-8";
    }
    return "cannot " + action + " " + path + ": " + reason;
  }
}
