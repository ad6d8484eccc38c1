package dev.mochi.gradle;

import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.Property;

/** The {@code mochi} block of a build script. */
public interface MochiExtension {
  /** The compiler: a path, or a name on {@code PATH}. */
  Property<String> getExecutable();

  /** The source root. Every library under it is compiled. */
  DirectoryProperty getSourceDirectory();

  Property<String> getBasePackage();

  Property<Boolean> getStrictInt();
}
