package dev.mochi.runtime;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** The version that the build stamps: a file that is added when the jar is put together. */
public final class Stamp {
  private Stamp() {}

  public static Str version() {
    try (InputStream file = Stamp.class.getResourceAsStream("mochi-build-version")) {
      return file == null
          ? Str.EMPTY
          : Str.of(new String(file.readAllBytes(), StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
