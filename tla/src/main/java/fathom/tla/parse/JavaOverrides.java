package fathom.tla.parse;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.tla.parse.text.InputLimits;
import fathom.tla.parse.text.SourceText;
import fathom.tla.stdlib.Registry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.io.function.IOConsumer;

/**
 * Finds the operators that TLC would replace with a user's Java code. Their TLA+ definitions are
 * often stubs, so running those instead could give a wrong verdict.
 *
 * <p>It searches the spec's directory, the libraries and the jars in them, as TLC searches its
 * class path. A source file counts like its class, since a checkout seldom has the class.
 */
final class JavaOverrides {
  private static final String PACKAGE = "tlc2/overrides/";
  private static final List<String> EXTENSIONS = List.of(".class", ".java");

  /** These mark the code of TLC and of CommunityModules. */
  private static final List<String> LIBRARY_CLASSES =
      List.of("tlc2/TLC", PACKAGE + "CommunityModules", PACKAGE + "SequencesExt");

  private final Set<String> modules;
  private final ModuleGraph graph;
  private final Set<String> found = new TreeSet<>();

  /** The classes that an index such as {@code TLCOverrides} lists, which may be in any package. */
  private final Set<String> indexed = new LinkedHashSet<>();

  private JavaOverrides(Set<String> modules, ModuleGraph graph) {
    this.graph = graph;
    this.modules = modules;
  }

  /** Returns names such as {@code Module!Operator}. */
  static List<String> in(List<Path> directories, Set<String> modules, ModuleGraph graph) {
    JavaOverrides overrides = new JavaOverrides(modules, graph);
    search(directories, overrides::readUsualPlaces);
    if (!overrides.indexed.isEmpty()) {
      search(directories, overrides::readIndexed);
    }
    return List.copyOf(overrides.found);
  }

  private static void search(List<Path> directories, IOConsumer<Path> search) {
    for (Path directory : directories) {
      Path current = directory;
      try {
        search.accept(directory);
        for (Path jar : list(directory, "*.jar")) {
          current = jar;
          try (FileSystem contents = FileSystems.newFileSystem(jar)) {
            search.accept(contents.getPath("/"));
          }
        }
      } catch (IOException e) {
        throw unreadable(current);
      }
    }
  }

  private void readUsualPlaces(Path root) throws IOException {
    boolean isLibrary = isLibrary(root);
    for (String module : modules) {
      for (OverridingClass type : read(root, module)) {
        addMethods(module, type);
      }
      if (!(isLibrary && Registry.hasModule(module))) {
        for (OverridingClass type : read(root, "tlc2/module/" + module)) {
          addMethods(module, type);
        }
      }
    }
    for (Path file : list(root.resolve(PACKAGE), "*.{class,java}")) {
      OverridingClass type = read(file);
      addTargets(type, isLibrary);
      if (SourceText.stem(file).endsWith("Overrides")) {
        indexed.addAll(type.classes());
      }
    }
  }

  private void readIndexed(Path root) throws IOException {
    boolean isLibrary = isLibrary(root);
    for (String name : indexed) {
      for (OverridingClass type : read(root, name)) {
        addTargets(type, isLibrary && name.startsWith("tlc2/"));
      }
    }
  }

  /**
   * A method overrides by its name in a class named like the module. TLC passes over it unless the
   * root module sees that name, so a local operator keeps its definition.
   */
  private void addMethods(String module, OverridingClass type) {
    addTargets(type, false);
    List<String> visible = graph.namesInScope();
    for (String method : type.methods()) {
      if (visible.contains(method)
          || visible.stream().anyMatch(name -> name.endsWith("!" + method))) {
        found.add(module + "!" + method);
      }
    }
  }

  /** A library's own code for the modules that Fathom implements is no user's override. */
  private void addTargets(OverridingClass type, boolean isOfLibrary) {
    for (OverridingClass.Target target : type.targets()) {
      if (modules.contains(target.module())
          && !(isOfLibrary && Registry.hasModule(target.module()))) {
        found.add(target.module() + "!" + target.operator());
      }
    }
  }

  private static boolean isLibrary(Path root) {
    return LIBRARY_CLASSES.stream().anyMatch(name -> !files(root, name).isEmpty());
  }

  private static List<Path> files(Path root, String name) {
    return EXTENSIONS.stream()
        .map(extension -> root.resolve(name + extension))
        .filter(Files::isRegularFile)
        .toList();
  }

  private static List<Path> list(Path directory, String glob) throws IOException {
    List<Path> all = new ArrayList<>();
    if (Files.isDirectory(directory)) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, glob)) {
        files.forEach(all::add);
      }
    }
    all.removeIf(file -> !Files.isRegularFile(file));
    return all;
  }

  private static List<OverridingClass> read(Path root, String name) {
    return files(root, name).stream().map(JavaOverrides::read).toList();
  }

  private static OverridingClass read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(InputLimits.FILE_BYTES);
      return file.toString().endsWith(".class")
          ? OverridingClass.ofClassFile(bytes)
          : OverridingClass.ofSource(new String(bytes, StandardCharsets.UTF_8));
    } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException e) {
      throw unreadable(file);
    }
  }

  private static SpecException unreadable(Path file) {
    return new SpecException(
        Outcome.UNSUPPORTED,
        "Cannot read " + file + " to look for Java overrides. --ignore-java passes over it.",
        null);
  }
}
