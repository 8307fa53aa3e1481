package fathom.tla.parse;

import fathom.model.input.JavaCode;
import fathom.tla.parse.text.InputLimits;
import fathom.tla.stdlib.Registry;
import fathom.tla.syntax.Definition;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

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

  /** The compiled classes that override what was found. */
  private final Set<String> overriding = new TreeSet<>();

  /** The classes that an index such as {@code TLCOverrides} lists, which may be in any package. */
  private final Set<String> indexed = new LinkedHashSet<>();

  private JavaOverrides(Set<String> modules, ModuleGraph graph) {
    this.graph = graph;
    this.modules = modules;
  }

  /**
   * A spec's overrides.
   *
   * @param operators names such as {@code Module!Operator}
   */
  record Found(List<String> operators, JavaCode code) {
    static final Found NONE = new Found(List.of(), JavaCode.NONE);
  }

  static Found in(SearchPath path, Set<String> modules, ModuleGraph graph, JavaPolicy policy) {
    if (policy == JavaPolicy.IGNORE) {
      return Found.NONE;
    }
    JavaOverrides overrides = new JavaOverrides(modules, graph);
    List<Path> roots = path.classRoots();
    roots.forEach(overrides::readUsualPlaces);
    if (!overrides.indexed.isEmpty()) {
      roots.forEach(overrides::readIndexed);
    }
    return new Found(
        List.copyOf(overrides.found),
        policy == JavaPolicy.ALLOW
            ? ClassCollector.collect(roots, overrides.overriding)
            : JavaCode.NONE);
  }

  private void readUsualPlaces(Path root) {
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
    for (Path file : list(root.resolve(PACKAGE))) {
      OverridingClass type = read(file);
      addTargets(type, isLibrary);
      indexed.addAll(type.classes());
    }
  }

  private void readIndexed(Path root) {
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
        add(module, method, type);
      }
    }
  }

  /** A library's own code for the modules that Fathom implements is no user's override. */
  private void addTargets(OverridingClass type, boolean isOfLibrary) {
    for (OverridingClass.Target target : type.targets()) {
      if (modules.contains(target.module())
          && !(isOfLibrary && Registry.hasModule(target.module()))) {
        // As in TLC, the operator may be one that the module has from another.
        String home =
            graph.modules().contains(target.module())
                    && graph.find(target.module(), target.operator()) instanceof Definition it
                ? it.module()
                : target.module();
        add(home, target.operator(), type);
      }
    }
  }

  private void add(String module, String operator, OverridingClass type) {
    found.add(module + "!" + operator);
    if (type.name() != null) {
      overriding.add(type.name());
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

  private static List<Path> list(Path directory) {
    try {
      return SearchPath.list(directory, "*.{class,java}");
    } catch (IOException e) {
      throw SearchPath.unreadable(directory);
    }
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
      throw SearchPath.unreadable(file);
    }
  }
}
