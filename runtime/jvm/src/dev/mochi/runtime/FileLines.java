package dev.mochi.runtime;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;

/** Walks a file that may be larger than the memory. */
public final class FileLines extends LineReader {
  private final InputStream file;

  private FileLines(InputStream file) {
    super(true);
    this.file = file;
  }

  @Override
  int read(byte[] bytes, int from, int most) throws IOException {
    return file.read(bytes, from, most);
  }

  public static void each(Str path, boolean keepsReturn, Fun visit) {
    try (InputStream file = Files.newInputStream(Disk.located(path))) {
      FileLines lines = new FileLines(file);
      try {
        Str line = lines.next(keepsReturn);
        while (line != null && (Boolean) visit.invoke(line)) {
          line = lines.next(keepsReturn);
        }
      } catch (CharacterCodingException e) {
        throw TextFiles.undecodable(path, lines.count);
      }
    } catch (IOException | InvalidPathException e) {
      throw new Panic(Panic.GENERAL, TextFiles.failure("read", path, e));
    }
  }
}
