package fathom.e2e;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import fathom.protocol.Engine;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Which part may depend on which. A module's classes are in the package of its name. */
class ArchitectureTest {
  /** The modules that each may import. A {@code node} package may also import tla and report. */
  private static final Map<String, String> MODULES =
      Map.of(
          "model", "",
          "tla", "model",
          "protocol", "model",
          "storage", "",
          "transport", "model protocol",
          "worker", "model protocol storage transport",
          "coordinator", "model protocol storage transport",
          "report", "model tla protocol",
          "runner", "model tla protocol storage transport worker coordinator report",
          "cli", "model tla protocol storage transport worker coordinator report runner");

  /** Where a process is put together from the modules. */
  private static final DescribedPredicate<JavaClass> NODES =
      resideInAnyPackage("fathom.worker.node..", "fathom.coordinator.node..");

  /**
   * The only cycles of classes: recursive data types and their visitors. Each is a pattern for the
   * names of its members.
   */
  private static final List<String> RECURSIVE =
      List.of(
          // Values hold values, and are compared, hashed and printed by recursion.
          "fathom.tla.value.\\w+",
          // The syntax tree, the environments in which it is compiled, and the visitor that does
          // so.
          "fathom.tla.syntax.(Definition|Expr|Symbol)",
          "fathom.tla.compile.scope.(Binding|Scope|ScopedExpr)",
          "fathom.tla.compile.lower.\\w+",
          // The intermediate representation, and the analyses' form of it.
          "fathom.tla.ir.(Ir|Routine)",
          "fathom.tla.analysis.(Node|Subroutine)",
          // Abstract values hold abstract values, and the visitor that evaluates a spec over them.
          "fathom.tla.analysis.shape.(Shape|Shapes|Mapping|Types|Variants)",
          "fathom.tla.analysis.flow.\\w+");

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ArchitectureTest::isProduct)
          .importPackages("fathom");

  static Set<String> modules() {
    return new TreeSet<>(MODULES.keySet());
  }

  @Test
  void everyModuleHasItsRule() {
    assertThat(CLASSES.stream().map(type -> moduleOf(type.getName())).distinct())
        .containsExactlyInAnyOrderElementsOf(modules());
  }

  @ParameterizedTest
  @MethodSource("modules")
  void aModuleImportsOnlyThoseBelowIt(String module) {
    Set<String> others = modules();
    others.remove(module);
    List.of(MODULES.get(module).split(" ")).forEach(others::remove);
    forbid(resideInAPackage("fathom." + module + "..").and(not(NODES)), others);
    others.removeAll(Set.of("tla", "report"));
    forbid(resideInAPackage("fathom." + module + ".."), others);
  }

  private static void forbid(DescribedPredicate<JavaClass> users, Set<String> modules) {
    noClasses()
        .that(users)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            modules.stream().map(name -> "fathom." + name + "..").toArray(String[]::new))
        .check(CLASSES);
  }

  @ParameterizedTest
  @CsvSource({
    "tla2sany, tla.parse",
    "tlc2, tla.parse tla.override.tlc",
    "tla2tex, tla.parse",
    "pcal, tla.parse",
    "util, tla.parse tla.override.tlc",
    "org.objectweb.asm, tla.codegen tla.parse tla.override",
    "org.apache.pekko, transport worker.node coordinator.node coordinator.cluster",
    "io.netty, worker.exchange",
    "org.rocksdb, worker.visited.stored",
    "software.amazon, storage",
    "org.eclipse.jetty, coordinator.api runner.pages",
    "io.prometheus, coordinator.api",
    "picocli, cli"
  })
  void aLibraryStaysInThePackagesThatAdaptIt(String library, String users) {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            Stream.of(users.split(" ")).map(name -> "fathom." + name + "..").toArray(String[]::new))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library + "..")
        .check(CLASSES);
  }

  @Test
  void packagesHaveNoCycle() {
    slices().matching("fathom.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void onlyRecursiveTypesAndTheirVisitorsFormCyclesOfClasses() {
    List<Set<String>> unexpected =
        cyclesOfClasses().stream()
            .filter(
                cycle ->
                    RECURSIVE.stream()
                        .noneMatch(names -> cycle.stream().allMatch(name -> name.matches(names))))
            .toList();
    assertThat(unexpected).isEmpty();
  }

  /** Tests and benchmarks count too. A nested class is always named with its outer class. */
  @Test
  void noClassNameIsUsedTwice() throws IOException {
    try (Stream<Path> files = Files.find(Path.of(".."), 20, (path, attributes) -> isSource(path))) {
      Map<Path, List<Path>> byName = files.collect(groupingBy(Path::getFileName));
      assertThat(byName).containsKey(Path.of("ArchitectureTest.java"));
      assertThat(byName.values()).filteredOn(paths -> paths.size() > 1).isEmpty();
    }
  }

  /** A verdict or a checkpoint must not outlive a change to any code that made it. */
  @ParameterizedTest
  @MethodSource("modules")
  void theEnginesDigestCoversEveryModule(String module, @TempDir Path dir) throws Exception {
    JavaClass member =
        CLASSES.stream()
            .filter(type -> moduleOf(type.getName()).equals(module))
            .findAny()
            .orElseThrow();
    Path root =
        Path.of(member.reflect().getProtectionDomain().getCodeSource().getLocation().toURI());
    Path copy = dir.resolve(root.getFileName());
    try (Stream<Path> paths = Files.walk(root)) {
      for (Path path : paths.toList()) {
        Files.copy(path, copy.resolve(root.relativize(path)));
      }
    }
    assertThat(engineWith(copy)).isEqualTo(Engine.current().toString());

    try (FileSystem jar = Files.isDirectory(copy) ? null : FileSystems.newFileSystem(copy)) {
      Files.writeString((jar == null ? copy : jar.getPath("/")).resolve("fathom/new"), "new");
    }
    assertThat(engineWith(copy)).isNotEqualTo(Engine.current().toString());
  }

  /** Loads Fathom again, with a jar or directory first on the class path. */
  private static String engineWith(Path first) throws Exception {
    List<URL> urls = new ArrayList<>(List.of(first.toUri().toURL()));
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    try (var loader =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      return loader.loadClass(Engine.class.getName()).getMethod("current").invoke(null).toString();
    }
  }

  /** The strongly connected components of more than one top-level class. */
  private static Set<Set<String>> cyclesOfClasses() {
    Map<String, Set<String>> uses = new HashMap<>();
    for (JavaClass type : CLASSES) {
      Set<String> used = uses.computeIfAbsent(outermost(type), name -> new HashSet<>());
      for (Dependency dependency : type.getDirectDependenciesFromSelf()) {
        used.add(outermost(dependency.getTargetClass().getBaseComponentType()));
      }
    }
    Map<String, Set<String>> reaches = new HashMap<>();
    uses.keySet().forEach(name -> reaches.put(name, reachedFrom(name, uses)));
    Set<Set<String>> cycles = new HashSet<>();
    reaches.forEach(
        (name, reached) -> {
          Set<String> cycle = new TreeSet<>(reached);
          cycle.removeIf(other -> !reaches.get(other).contains(name));
          cycles.add(cycle);
        });
    cycles.removeIf(cycle -> cycle.size() == 1);
    return cycles;
  }

  private static Set<String> reachedFrom(String start, Map<String, Set<String>> uses) {
    Set<String> reached = new HashSet<>();
    for (var open = new ArrayDeque<>(List.of(start)); !open.isEmpty(); ) {
      String name = open.remove();
      if (uses.containsKey(name) && reached.add(name)) {
        open.addAll(uses.get(name));
      }
    }
    return reached;
  }

  private static String outermost(JavaClass type) {
    return type.getName().replaceFirst("\\$.*", "");
  }

  private static String moduleOf(String className) {
    return className.split("[./]")[1];
  }

  private static boolean isSource(Path path) {
    return path.toString().matches("\\.\\./\\w+/src/\\w+/java/.*/[A-Z]\\w*\\.java");
  }

  /** The class path also has the test helpers of other modules, which share their packages. */
  private static boolean isProduct(Location location) {
    String name = location.asURI().toString().replaceFirst(".*/(fathom/[^$.]*).*", "$1");
    return !name.startsWith("fathom/bench/")
        && Files.exists(Path.of("..", moduleOf(name), "src/main/java", name + ".java"));
  }
}
