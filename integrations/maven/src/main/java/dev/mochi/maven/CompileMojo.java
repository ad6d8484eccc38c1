package dev.mochi.maven;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Compiles the project's Mochi ahead of its Java, and into the same directory. */
@Mojo(
    name = "compile",
    defaultPhase = LifecyclePhase.PROCESS_RESOURCES,
    requiresDependencyResolution = ResolutionScope.COMPILE,
    threadSafe = true)
public final class CompileMojo extends AbstractMojo {
  /** The compiler: a path, or a name on PATH. */
  @Parameter(property = "mochi.executable", defaultValue = "mochic")
  private String executable;

  /** The source root. Every library under it is compiled. */
  @Parameter(defaultValue = "${project.basedir}/src/main/mochi")
  private File sourceDirectory;

  /** The Java package under which the classes go. */
  @Parameter(defaultValue = "dev.mochi.user")
  private String basePackage;

  /** Whether an int panics when it overflows. */
  @Parameter(defaultValue = "false")
  private boolean strictInt;

  @Parameter(defaultValue = "${project.compileClasspathElements}", readonly = true)
  private List<String> classPath;

  @Parameter(defaultValue = "${project.build.directory}", readonly = true)
  private File buildDirectory;

  @Parameter(defaultValue = "${project.build.outputDirectory}", readonly = true)
  private File outputDirectory;

  @Override
  public void execute() throws MojoExecutionException, MojoFailureException {
    Path own = buildDirectory.toPath().resolve("mochi-classes");
    try {
      List<Path> before = filesOf(own);
      if (sourceDirectory.isDirectory()) {
        compile(own);
      } else {
        getLog().info("There is no " + sourceDirectory + " to compile.");
        for (Path name : before) {
          Files.delete(own.resolve(name));
        }
      }
      if (synchronise(own, before)) {
        // javac's plugin does not watch its own output directory. Without its notes it starts anew.
        Path notes = buildDirectory.toPath().resolve("maven-status");
        for (Path name : filesOf(notes)) {
          Files.delete(notes.resolve(name));
        }
      }
    } catch (IOException failure) {
      throw new MojoExecutionException("Cannot write to " + buildDirectory, failure);
    }
  }

  private void compile(Path output) throws MojoExecutionException, MojoFailureException {
    List<String> command = new ArrayList<>(List.of(executable, "build", "--target", "jvm-library"));
    command.addAll(List.of("--base-package", basePackage, "-o", output.toString()));
    if (strictInt) {
      command.add("--strict-int");
    }
    for (String entry : classPath) {
      if (new File(entry).exists() && !new File(entry).equals(outputDirectory)) {
        command.addAll(List.of("--class-path", entry));
      }
    }
    command.add(sourceDirectory.toString());
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    try {
      Process mochic = builder.start();
      String said = new String(mochic.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      if (mochic.waitFor() != 0) {
        throw new MojoFailureException("mochic failed:\n" + said);
      }
      said.lines().forEach(getLog()::warn);
    } catch (IOException failure) {
      String advice = ". Install mochic, or give its path as -Dmochi.executable.";
      throw new MojoExecutionException("Cannot run " + executable + advice, failure);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new MojoExecutionException("The build was interrupted.", interrupted);
    }
  }

  /** Whether the output directory changed. */
  private boolean synchronise(Path own, List<Path> before) throws IOException {
    boolean changed = false;
    for (Path name : before) {
      if (!Files.exists(own.resolve(name))) {
        changed |= Files.deleteIfExists(outputDirectory.toPath().resolve(name));
      }
    }
    for (Path name : filesOf(own)) {
      Path copy = outputDirectory.toPath().resolve(name);
      if (!Files.exists(copy) || Files.mismatch(own.resolve(name), copy) >= 0) {
        Files.createDirectories(copy.getParent());
        Files.copy(own.resolve(name), copy, StandardCopyOption.REPLACE_EXISTING);
        changed = true;
      }
    }
    return changed;
  }

  /** Relative to it, and without mochic's list of them. */
  private static List<Path> filesOf(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      return List.of();
    }
    try (Stream<Path> all = Files.walk(directory)) {
      Stream<Path> names = all.filter(Files::isRegularFile).map(directory::relativize);
      return names.filter(name -> !name.endsWith(".mochic-files")).toList();
    }
  }
}
