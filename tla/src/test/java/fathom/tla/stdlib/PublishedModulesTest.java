package fathom.tla.stdlib;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.encoding.Digest;
import fathom.model.input.Sources;
import fathom.tla.PlainSearch;
import fathom.tla.TlaModels;
import fathom.tla.parse.ReusedParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Holds the bundled modules against the published ones, which are no part of the project. {@code
 * calls.txt} has a digest of what those gave. With {@code -Dlibrary.published=DIR} they are run
 * too.
 */
class PublishedModulesTest {
  private static final String PUBLISHED = "library.published";

  private static final String SAMPLES =
      TestedDefinitionsTest.SAMPLES
          + """
          Ragged == [node : {1..2}, edge : SUBSET {<<1, 2>>, <<2, 1>>, <<2, 3>>}]
          Relations == {[x, y \\in 1..3 |-> <<x, y>> \\in e \\/ (x = y /\\ x \\in d)] :
            e \\in SUBSET {<<1, 2>>, <<2, 1>>, <<2, 3>>, <<1, 3>>, <<3, 1>>}, d \\in {{}, {1}, 1..3}}
          """;

  /** Reserved words, and some of the standard modules, which the published ones use too. */
  private static final Set<String> COMMON_WORDS =
      Set.of(
          ("CHOOSE DOMAIN ELSE EXCEPT FALSE IF IN LAMBDA LET LOCAL MODULE RECURSIVE THEN TRUE UNION"
                  + " Append Head Tail TLC")
              .split(" "));

  private static final Pattern NO_WORD =
      Pattern.compile("\\\\\\*.*|\"[^\"]*\"|/\\\\|\\\\[A-Za-z]+");

  private final ReusedParser parser = ReusedParser.isolated();

  /** One module's part of {@code calls.txt}. */
  private record Calls(String module, String digest, List<String> lines) {}

  @Test
  void operatorsGiveWhatThePublishedOnesGave() throws IOException {
    Map<String, String> recorded = new TreeMap<>();
    Map<String, String> actual = new TreeMap<>();
    for (Calls calls : calls()) {
      recorded.put(calls.module(), calls.digest());
      byte[] text = String.join("\n", results(calls, Map.of())).getBytes(UTF_8);
      actual.put(calls.module(), HexFormat.of().formatHex(Digest.sha256(text), 0, 8));
    }
    assertThat(actual).isEqualTo(recorded);
  }

  /** Any other word could reorder a spec's strings. A helper's name ends in an underscore. */
  @Test
  void aModuleHasOnlyWordsOfThePublishedOne() throws IOException {
    bundled()
        .forEach(
            (module, text) ->
                assertThat(words(NO_WORD.matcher(text).replaceAll(" ")))
                    .filteredOn(word -> !word.endsWith("_") && !COMMON_WORDS.contains(word))
                    .as(module)
                    .isSubsetOf(BundledModules.wordOrder(module)));
  }

  @Test
  @EnabledIfSystemProperty(named = PUBLISHED, matches = ".+")
  void thePublishedOperatorsGiveTheSame() throws IOException {
    for (Calls calls : calls()) {
      assertThat(results(calls, Map.of())).containsExactlyElementsOf(results(calls, published()));
    }
  }

  @Test
  @EnabledIfSystemProperty(named = PUBLISHED, matches = ".+")
  void thePublishedModulesExportTheSameAndOrderStringsAlike() throws IOException {
    Map<String, String> published = published();
    for (String module : bundled().keySet()) {
      String strings =
          Stream.concat(
                  words(published.get(module)).stream(), words(bundled().get(module)).stream())
              .filter(word -> !word.endsWith("_") && !COMMON_WORDS.contains(word))
              .sorted(Comparator.reverseOrder())
              .collect(Collectors.joining("\", \"", "\nASSUME {\"", "\"} # {}"));
      Sources own = sources("EXTENDS " + module + strings, Map.of());
      Sources theirs = sources("EXTENDS " + module + strings, published);
      // The parser lets a LOCAL operator out if it is also RECURSIVE.
      List<String> exported = new ArrayList<>(parser.modules(theirs).namesInScope());
      exported.removeIf(name -> published.get(module).contains("LOCAL " + name + "("));
      assertThat(parser.modules(own).namesInScope()).as(module).hasSameElementsAs(exported);
      List<String> ordered = ReusedParser.isolated().parse(own).names();
      List<String> wanted = ReusedParser.isolated().parse(theirs).names();
      int at = Arrays.mismatch(ordered.toArray(), wanted.toArray());
      assertThat(at)
          .as(() -> module + " puts " + ordered.get(at) + " for " + wanted.get(at))
          .isNegative();
    }
  }

  /** Returns, for each operator of each line, its name and its values on the line's arguments. */
  private List<String> results(Calls calls, Map<String, String> modules) {
    StringBuilder body = new StringBuilder(SAMPLES + "Lib == INSTANCE " + calls.module());
    for (String line : calls.lines()) {
      String[] parts = line.split(" ;", -1);
      for (String operator : parts[0].split(" ")) {
        body.append(
            "\nASSUME PrintT(<<\"%s\", [%s |-> Lib!%s%s]>>)"
                .formatted(operator, parts[1], operator, parts[2]));
      }
    }
    List<String> printed = new ArrayList<>();
    var settings = new TlaModels.Settings(0, true, printed::add);
    var spec = parser.parse(sources(body.toString(), modules));
    assertThat(PlainSearch.check(spec, settings, 1 << 24).problem()).as(calls.module()).isNull();
    return printed;
  }

  private static List<Calls> calls() throws IOException {
    List<Calls> all = new ArrayList<>();
    for (String part :
        Files.readString(Path.of("src/test/resources/library/calls.txt")).split("\n\n")) {
      List<String> lines = part.lines().filter(line -> !line.startsWith("#")).toList();
      String[] heading = lines.get(0).split(" ");
      all.add(new Calls(heading[0], heading[1], lines.subList(1, lines.size())));
    }
    return all;
  }

  private static Map<String, String> bundled() throws IOException {
    Map<String, String> modules =
        new TreeMap<>(TestedDefinitionsTest.read(TestedDefinitionsTest.BUNDLED));
    modules.keySet().removeIf(module -> BundledModules.wordOrder(module).isEmpty());
    return modules;
  }

  private static Map<String, String> published() throws IOException {
    return TestedDefinitionsTest.read(Path.of(System.getProperty(PUBLISHED)));
  }

  private static List<String> words(String text) {
    return Stream.of(text.split("\\W+")).filter(word -> !word.isEmpty()).distinct().toList();
  }

  private static Sources sources(String body, Map<String, String> modules) {
    Map<String, String> all = new HashMap<>(modules);
    all.put("Root", "---- MODULE Root ----\n" + body + "\n====");
    return new Sources("Root", all, "Root.cfg", "", List.of(), List.of());
  }
}
