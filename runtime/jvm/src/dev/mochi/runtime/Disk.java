package dev.mochi.runtime;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;

/** The operations of {@code std/fs}. */
public final class Disk {
  private Disk() {}

  private interface Action<T> {
    T on(Path path) throws IOException;
  }

  private static <T> T attempt(String verb, Str path, Action<T> action) {
    try {
      return action.on(located(path));
    } catch (IOException | InvalidPathException | DirectoryIteratorException e) {
      throw new Panic(Panic.GENERAL, TextFiles.failure(verb, path, e));
    }
  }

  /** Java alone would take an empty path for the working directory, and drop a last slash. */
  static Path located(Str path) throws IOException {
    if (path.length == 0 || Strings.find(path, Str.ofCodePoint(0)) >= 0) {
      throw new NoSuchFileException("");
    }
    Path found = Paths.get(path.toString());
    if (path.codePoint(-1L) == '/' && Files.exists(found) && !Files.isDirectory(found)) {
      throw new NotDirectoryException("");
    }
    return found;
  }

  static Path toWrite(Str path) throws IOException {
    Path found = located(path);
    if (path.codePoint(-1L) == '/') {
      throw new FileSystemException("", null, "Is a directory");
    }
    return found;
  }

  public static Str kind(Str path, boolean followsLinks) {
    LinkOption[] options = followsLinks ? new LinkOption[0] : LinkOption.values();
    try {
      var found = Files.readAttributes(located(path), BasicFileAttributes.class, options);
      String special = found.isSymbolicLink() ? "link" : "other";
      return Str.of(found.isRegularFile() ? "file" : found.isDirectory() ? "directory" : special);
    } catch (IOException | InvalidPathException absent) {
      return Str.of("");
    }
  }

  public static long size(Str path) {
    return attempt("measure", path, Files::size);
  }

  public static RefList<Str> list(Str path) {
    return attempt("list", path, Disk::names);
  }

  private static RefList<Str> names(Path directory) throws IOException {
    List<Path> names = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
      entries.forEach(entry -> names.add(entry.getFileName()));
    }
    return Strings.listOf(names.toArray());
  }

  public static void makeDirectories(Str path) {
    attempt("make the directory", path, Files::createDirectories);
  }

  public static void remove(Str path) {
    attempt(
        "remove",
        path,
        file -> {
          Files.delete(file);
          return file;
        });
  }

  public static void rename(Str from, Str to) {
    attempt("rename", from, file -> Files.move(file, located(to), StandardCopyOption.ATOMIC_MOVE));
  }

  public static LongList readBytes(Str path) {
    return Strings.unsigned(attempt("read", path, Files::readAllBytes));
  }

  public static void writeBytes(Str path, LongList bytes) {
    TextFiles.replace(path, Utf8.of(Strings.narrow(bytes), 0));
  }
}
