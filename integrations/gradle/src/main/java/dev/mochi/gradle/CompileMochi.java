package dev.mochi.gradle;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileSystemOperations;
import org.gradle.api.file.FileTree;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.CacheableTask;
import org.gradle.api.tasks.CompileClasspath;
import org.gradle.api.tasks.IgnoreEmptyDirectories;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.Nested;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.SkipWhenEmpty;
import org.gradle.api.tasks.TaskAction;
import org.gradle.jvm.toolchain.JavaCompiler;
import org.gradle.process.ExecOperations;

/** Runs {@code mochic build --target jvm-library}. No input holds a place on this machine. */
@CacheableTask
public abstract class CompileMochi extends DefaultTask {
  @Inject
  public CompileMochi() {}

  @Internal
  public abstract Property<String> getExecutable();

  @Input
  public abstract Property<String> getCompilerVersion();

  @Internal
  public abstract DirectoryProperty getSourceDirectory();

  @InputFiles
  @SkipWhenEmpty
  @IgnoreEmptyDirectories
  @PathSensitive(PathSensitivity.RELATIVE)
  public FileTree getSources() {
    return getSourceDirectory()
        .getAsFileTree()
        .matching(files -> files.include("**/*.mochi").exclude("**/*_test.mochi"));
  }

  /** Any of them may be built in, by {@code import resource}. */
  @InputFiles
  @IgnoreEmptyDirectories
  @PathSensitive(PathSensitivity.RELATIVE)
  public FileTree getResources() {
    return getSourceDirectory().getAsFileTree().matching(files -> files.exclude("**/*.mochi"));
  }

  @Input
  public abstract Property<String> getBasePackage();

  @Input
  public abstract Property<Boolean> getStrictInt();

  @CompileClasspath
  public abstract ConfigurableFileCollection getClasspath();

  @Nested
  public abstract Property<JavaCompiler> getJavaCompiler();

  @OutputDirectory
  public abstract DirectoryProperty getDestinationDirectory();

  @Inject
  protected abstract ExecOperations getProcesses();

  @Inject
  protected abstract FileSystemOperations getFiles();

  @TaskAction
  public void compile() {
    File output = new File(getTemporaryDir(), "classes");
    List<Object> command = new ArrayList<>();
    command.addAll(List.of(getExecutable().get(), "build", "--target", "jvm-library"));
    command.addAll(List.of("--base-package", getBasePackage().get(), "-o", output));
    if (getStrictInt().get()) {
      command.add("--strict-int");
    }
    for (File entry : getClasspath().filter(File::exists)) {
      command.addAll(List.of("--class-path", entry));
    }
    command.add(getSourceDirectory().get().getAsFile());
    File jdk = getJavaCompiler().get().getMetadata().getInstallationPath().getAsFile();
    getProcesses().exec(run -> run.commandLine(command).environment("JAVA_HOME", jdk));
    getFiles().sync(copy -> copy.from(output).into(getDestinationDirectory()).exclude(".mochic-files"));
  }
}
