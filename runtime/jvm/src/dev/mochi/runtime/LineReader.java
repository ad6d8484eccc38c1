package dev.mochi.runtime;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Lines of UTF-8 that end at LF or CRLF. Java's own reader would also end one at a lone CR. */
abstract class LineReader {
  private final boolean isStrict;

  private byte[] buffer = new byte[1 << 16];
  private int start;
  private int end;

  /** How many lines have been started. */
  long count;

  /** One that is not strict gives U+FFFD for what is not UTF-8. */
  LineReader(boolean isStrict) {
    this.isStrict = isStrict;
  }

  abstract int read(byte[] bytes, int from, int most) throws IOException;

  /** Null after the last. */
  final Str next(boolean keepsReturn) throws IOException {
    int length = 0;
    int bits = 0;
    while ((start + length < end || fill()) && buffer[start + length] != '\n') {
      bits |= buffer[start + length++];
    }
    if (start == end) {
      return null;
    }
    count++;
    int from = start;
    start = Math.min(from + length + 1, end);
    if (!keepsReturn && length > 0 && buffer[from + length - 1] == '\r') {
      length--;
    }
    boolean isAscii = bits >= 0;
    return isAscii
        ? new Str(Arrays.copyOfRange(buffer, from, from + length), 0, length, 0)
        : decode(ByteBuffer.wrap(buffer, from, length));
  }

  private Str decode(ByteBuffer bytes) throws CharacterCodingException {
    var charset = StandardCharsets.UTF_8;
    String text = (isStrict ? charset.newDecoder().decode(bytes) : charset.decode(bytes)).toString();
    return Str.of(count == 1 ? TextFiles.withoutByteOrderMark(text) : text);
  }

  /** Everything that has not been read. */
  final byte[] rest() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    do {
      bytes.write(buffer, start, end - start);
      start = end;
    } while (fill());
    return bytes.toByteArray();
  }

  private boolean fill() throws IOException {
    if (start > 0) {
      System.arraycopy(buffer, start, buffer, 0, end - start);
      end -= start;
      start = 0;
    } else if (end == buffer.length) {
      buffer = Arrays.copyOf(buffer, Container.grown(end));
    }
    int added = read(buffer, end, buffer.length - end);
    end += Math.max(added, 0);
    return added > 0;
  }
}
