package dev.mochi.gradle;

import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.FileCollection;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.plugins.JavaPluginExtension;
import org.gradle.api.provider.Provider;
import org.gradle.api.provider.ProviderFactory;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.jvm.toolchain.JavaToolchainService;

/** Compiles {@code src/main/mochi} ahead of the project's Java, and into the same jar. */
public final class MochiPlugin implements Plugin<Project> {
  @Override
  public void apply(Project project) {
    project.getPluginManager().apply(JavaPlugin.class);
    MochiExtension mochi = project.getExtensions().create("mochi", MochiExtension.class);
    mochi.getExecutable().convention("mochic");
    mochi.getSourceDirectory().convention(project.getLayout().getProjectDirectory().dir("src/main/mochi"));
    mochi.getBasePackage().convention("dev.mochi.user");
    mochi.getStrictInt().convention(false);

    TaskProvider<CompileMochi> compile =
        project.getTasks().register("compileMochi", CompileMochi.class, task -> configure(task, mochi));
    FileCollection classes = project.files(compile.flatMap(CompileMochi::getDestinationDirectory));
    SourceSet main = mainOf(project);
    main.setCompileClasspath(main.getCompileClasspath().plus(classes));
    ((ConfigurableFileCollection) main.getOutput().getClassesDirs()).from(classes);
    project.getTasks().named(main.getClassesTaskName(), task -> task.dependsOn(compile));
  }

  private static void configure(CompileMochi task, MochiExtension mochi) {
    Project project = task.getProject();
    JavaPluginExtension java = project.getExtensions().getByType(JavaPluginExtension.class);
    JavaToolchainService toolchains = project.getExtensions().getByType(JavaToolchainService.class);
    String dependencies = mainOf(project).getCompileClasspathConfigurationName();
    task.setDescription("Compiles the Mochi source.");
    task.getExecutable().set(mochi.getExecutable());
    task.getCompilerVersion().set(versionOf(mochi.getExecutable(), project.getProviders()));
    task.getSourceDirectory().set(mochi.getSourceDirectory());
    task.getBasePackage().set(mochi.getBasePackage());
    task.getStrictInt().set(mochi.getStrictInt());
    task.getClasspath().from(project.getConfigurations().named(dependencies));
    task.getJavaCompiler().set(toolchains.compilerFor(java.getToolchain()));
    task.getDestinationDirectory().set(project.getLayout().getBuildDirectory().dir("classes/mochi/main"));
  }

  private static Provider<String> versionOf(Provider<String> executable, ProviderFactory providers) {
    return executable.flatMap(
        path -> providers.exec(run -> run.commandLine(path, "--version")).getStandardOutput().getAsText());
  }

  private static SourceSet mainOf(Project project) {
    JavaPluginExtension java = project.getExtensions().getByType(JavaPluginExtension.class);
    return java.getSourceSets().getByName(SourceSet.MAIN_SOURCE_SET_NAME);
  }
}
