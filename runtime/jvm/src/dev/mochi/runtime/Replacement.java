package dev.mochi.runtime;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Writes a file so that a failure leaves what it held before. */
final class Replacement {
  private Replacement() {}

  /** Each code point is a byte. */
  static void write(Path path, Str bytes) throws IOException {
    boolean isNew = Files.notExists(path, LinkOption.NOFOLLOW_LINKS);
    // A device, a pipe or a stream such as /dev/stdout must be written to where it is.
    boolean isOrdinary = Files.isRegularFile(path) && Files.isWritable(path) && !isStream(path);
    Path target = isOrdinary ? path.toRealPath() : path;
    Path draft = isNew || isOrdinary ? draftBeside(target) : null;
    if (draft == null) {
      overwrite(path, bytes);
      return;
    }
    try {
      if (isOrdinary && target.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
      }
      overwrite(draft, bytes);
    } catch (IOException e) {
      Files.delete(draft);
      throw e;
    }
    move(draft, target, bytes);
  }

  private static void overwrite(Path path, Str bytes) throws IOException {
    try (OutputStream file = Files.newOutputStream(path)) {
      // The JDK copies each write to native memory, so a large one would be held twice.
      for (int at = 0, count; at < bytes.length; at += count) {
        count = Math.min(bytes.length - at, 1 << 16);
        file.write(bytes.data, bytes.offset + at, count);
      }
    }
  }

  private static boolean isStream(Path path) {
    Path whole = path.toAbsolutePath().normalize();
    return whole.startsWith("/dev") && !whole.startsWith("/dev/shm") || whole.startsWith("/proc");
  }

  /** Null in a directory that takes no new file, where only the file itself may be written. */
  private static Path draftBeside(Path target) throws IOException {
    for (int number = 0; ; number++) {
      try {
        return Files.createFile(target.resolveSibling(".mochi-draft-" + number));
      } catch (FileAlreadyExistsException anothersDraft) {
        continue;
      } catch (AccessDeniedException closed) {
        return null;
      }
    }
  }

  private static void move(Path draft, Path target, Str bytes) throws IOException {
    try {
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException mountedByItself) {
      Files.delete(draft);
      overwrite(target, bytes);
    }
  }
}
