package fathom.shim;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs a tool of tla2tools.jar, in a JVM like this one that does not see this jar's classes of the
 * same names. A class loader would not do, since TLC loads overrides through the system's. The tool
 * comes from the rest of the class path, where an editor has its own, or else from the jar that
 * Fathom parses with.
 */
public final class OriginalTool {
  private OriginalTool() {}

  public static boolean isOnClassPath(String tool) throws IOException {
    return holds(restOfClassPath(), tool);
  }

  /** Runs a main class, and returns its exit code. */
  public static int run(String tool, String[] args) {
    try {
      List<String> classPath = restOfClassPath();
      if (!holds(classPath, tool)) {
        classPath.add(FathomCommand.toolsJar());
      }
      if (!holds(classPath, tool)) {
        throw new IOException(
            "Fathom has no " + tool + ". Put tla2tools.jar on the class path, after this jar.");
      }
      List<String> command = new ArrayList<>();
      command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
      ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
          .filter(option -> !option.startsWith("-Xbootclasspath/a:"))
          .forEach(command::add);
      command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath), tool));
      command.addAll(List.of(args));
      Process child = ChildJvm.builder(command).inheritIO().start();
      return ChildJvm.await(child, child::destroy);
    } catch (IOException e) {
      return ChildJvm.fail(e);
    }
  }

  private static List<String> restOfClassPath() throws IOException {
    List<String> rest = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!holds(List.of(entry), OriginalTool.class.getName())) {
        rest.add(entry);
      }
    }
    return rest;
  }

  private static boolean holds(List<String> classPath, String className) throws IOException {
    URL[] urls = new URL[classPath.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = Path.of(classPath.get(i)).toUri().toURL();
    }
    try (var loader = new URLClassLoader(urls, null)) {
      return loader.findResource(className.replace('.', '/') + ".class") != null;
    }
  }
}
