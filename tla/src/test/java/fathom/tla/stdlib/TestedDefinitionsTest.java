package fathom.tla.stdlib;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.SpecException;
import fathom.model.input.Sources;
import fathom.tla.PlainSearch;
import fathom.tla.TlaModels;
import fathom.tla.ir.Primitive;
import fathom.tla.parse.ModuleGraph;
import fathom.tla.parse.ReusedParser;
import fathom.tla.runtime.Closure;
import fathom.tla.syntax.Definition;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Compares each native with the definitions that {@code definitions.txt} says it stands for. */
class TestedDefinitionsTest {
  static final Path BUNDLED = Path.of("src/main/resources/fathom/tla/stdlib/modules");

  /** A second set of definitions, which other tests take for a user's copy of a library. */
  private static final Path OWN = Path.of("src/test/resources/library");

  private static final List<String> BUILT_IN =
      List.of(
          "Naturals Integers Reals Sequences FiniteSets Bags TLC Randomization TLCExt Json"
              .split(" "));

  static final String SAMPLES =
      """
      EXTENDS Integers, Sequences, TLC
      Sets == SUBSET (1..4)
      Seqs(most) == UNION {[1..n -> 1..2] : n \\in 0..most}
      Funs == UNION {[keys -> 0..2] : keys \\in SUBSET (1..3)}
      SomeBags == UNION {[keys -> 1..2] : keys \\in SUBSET (1..3)}
      Directed == [node : {1..3}, edge : SUBSET {<<1, 1>>, <<1, 2>>, <<2, 1>>, <<2, 3>>, <<3, 1>>}]
      Undirected == [node : {1..3}, edge : SUBSET {{1}, {1, 2}, {2, 3}, {1, 3}}]
      """;

  private final ReusedParser parser = ReusedParser.isolated();
  private final Set<String> seen = new HashSet<>();
  private final Set<String> unlisted = new TreeSet<>();
  private final List<String> disagreements = new ArrayList<>();
  private final Set<LibraryOperator> found = new HashSet<>();

  @Test
  void everyNativeAgreesWithADefinition() throws IOException {
    Map<String, String> modules = read(BUNDLED);
    try (InputStream in = getClass().getResourceAsStream("/tla2sany/StandardModules/Bags.tla")) {
      modules.put("Bags", new String(in.readAllBytes(), StandardCharsets.UTF_8));
    }
    for (String module : Stream.concat(BUILT_IN.stream(), modules.keySet().stream()).toList()) {
      compare("", module, modules);
    }
    Map<String, String> copies = read(OWN);
    for (String module : copies.keySet()) {
      compare("", module, copies);
    }
    assertThat(String.join("\n", unlisted)).isEmpty();
    assertThat(disagreements).isEmpty();
    assertThat(found)
        .containsAll(
            Registry.all().stream()
                .filter(each -> !each.isPrimitive() || BUILT_IN.contains(each.module()))
                .toList());
  }

  /**
   * Takes a folder with a subfolder of modules for each published version. The lines that {@code
   * definitions.txt} lacks are written to {@code target/definitions.txt}. Once they are added, the
   * next run compares those definitions too.
   */
  @Test
  @EnabledIfSystemProperty(named = "library.versions", matches = ".+")
  void publishedVersionsAgree() throws IOException {
    try (Stream<Path> versions = Files.list(Path.of(System.getProperty("library.versions")))) {
      for (Path version : versions.sorted().toList()) {
        Map<String, String> modules = read(version);
        for (String module : modules.keySet()) {
          try {
            compare(version.getFileName().toString(), module, modules);
          } catch (SpecException e) {
            System.out.println("Skipped " + version + ", " + module + ": " + e.getMessage());
          }
        }
      }
    }
    Files.write(Path.of("target/definitions.txt"), unlisted);
    assertThat(seen).isNotEmpty();
    assertThat(disagreements).isEmpty();
  }

  private void compare(String version, String module, Map<String, String> modules)
      throws IOException {
    if (!Registry.hasModule(module)) {
      return;
    }
    ModuleGraph graph = parser.modules(sources(module, modules));
    Map<LibraryOperator, Definition> definitions = new LinkedHashMap<>();
    for (LibraryOperator operator : Registry.all()) {
      if (operator.module().equals(module)
          && graph.find(module, operator.name()) instanceof Definition definition
          && definition.module().equals(module)
          && fits(operator, definition)) {
        definitions.put(operator, definition);
      }
    }
    graph.complete();
    Library byName = new Library((operator, digest) -> true);
    Library listed = new Library(TestedDefinitions::contains);
    for (Map.Entry<LibraryOperator, Definition> entry : definitions.entrySet()) {
      LibraryOperator operator = entry.getKey();
      String digest = DefinitionDigest.of(entry.getValue(), symbol -> false, byName::operator);
      if (digest == null || !seen.add(TestedDefinitions.line(operator, digest))) {
        continue;
      }
      found.add(operator);
      if (listed.operator(entry.getValue()) == null) {
        unlisted.add(TestedDefinitions.line(operator, digest) + "\t" + version);
      } else if (!operator.isPrimitive()) {
        PlainSearch.Result result = evaluateBoth(operator, modules);
        if (result.outcome() != null) {
          disagreements.add(
              TestedDefinitions.line(operator, digest) + " " + version + ": " + result.problem());
        }
      }
    }
  }

  private static boolean fits(LibraryOperator operator, Definition definition) {
    Primitive code = operator.code();
    // These two get an expression as a closure, to evaluate it later or to catch its error.
    return code == null
        || List.of("TLCDefer", "AssertError").contains(operator.name())
        || code.operands().stream()
            .map(type -> type == Closure.class)
            .toList()
            .equals(definition.parameters().stream().map(each -> each.arity() > 0).toList());
  }

  /** A copy of a module under another name has no natives, so it runs as it is written. */
  private PlainSearch.Result evaluateBoth(LibraryOperator operator, Map<String, String> modules)
      throws IOException {
    List<String> renamed =
        modules.keySet().stream()
            .filter(name -> name.equals("Bags") || !BUILT_IN.contains(name))
            .toList();
    Map<String, String> all = new HashMap<>(modules);
    for (String name : renamed) {
      String text =
          modules.get(name).replace("LOCAL " + operator.name() + "(", operator.name() + "(");
      all.put(name, text);
      String plain = text.replaceAll("\\b(" + String.join("|", renamed) + ")\\b", "Plain$1");
      all.put("Plain" + name, bounded(name, plain));
    }
    String[] sample =
        Files.readAllLines(OWN.resolve("samples.txt")).stream()
            .map(line -> line.split(" ; "))
            .filter(line -> line[0].equals(operator.fullName()))
            .findFirst()
            .orElseThrow();
    String call = operator.name() + sample[2];
    all.put(
        "M",
        String.join(
            "\n",
            "---- MODULE M ----",
            SAMPLES,
            "Native == INSTANCE " + operator.module(),
            "Written == INSTANCE Plain" + operator.module(),
            "ASSUME \\A " + sample[1] + " : Native!" + call + " = Written!" + call,
            "===="));
    var settings = new TlaModels.Settings(0, true, line -> {});
    return PlainSearch.check(parser.parse(sources("M", all)), settings, 1 << 24);
  }

  /** Cuts the infinite sets that a definition ranges over down to what the samples need. */
  private static String bounded(String module, String text) {
    if (module.endsWith("Graphs")) {
      return text.replaceAll("\\bSeq\\(([\\w.]+)\\)", "UNION {[1..k_ -> $1] : k_ \\\\in 0..4}");
    }
    return module.equals("Bags") ? text.replace("\\in Nat", "\\in 0..3") : text;
  }

  private static Sources sources(String root, Map<String, String> modules) {
    return new Sources(root, modules, "M.cfg", "", List.of(), List.of());
  }

  static Map<String, String> read(Path folder) throws IOException {
    Map<String, String> modules = new HashMap<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.filter(each -> each.toString().endsWith(".tla")).toList()) {
        modules.put(file.getFileName().toString().replace(".tla", ""), Files.readString(file));
      }
    }
    return modules;
  }
}
