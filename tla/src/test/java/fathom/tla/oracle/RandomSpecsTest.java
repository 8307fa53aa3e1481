package fathom.tla.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.input.Sources;
import fathom.tla.PlainSearch;
import fathom.tla.SearchSetup;
import fathom.tla.TlaModels;
import fathom.tla.parse.FrontEnd;
import fathom.tla.parse.ReusedParser;
import fathom.tla.syntax.Spec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares verdict, counts and trace length with TLC on random specs. The properties {@code
 * random.from} and {@code random.count} choose the seeds. A spec on which the two differ is kept in
 * {@code target/random}.
 */
class RandomSpecsTest {
  private static final Duration LIMIT = Duration.ofSeconds(Long.getLong("random.seconds", 120));

  /** Uses every module of the random specs, and none of the names whose order matters in them. */
  private static final Sources WARM_UP =
      new Sources(
          "WarmUp",
          Map.of(
              "WarmUp",
              """
              ---- MODULE WarmUp ----
              EXTENDS Integers, Sequences, FiniteSets, Bags, TLC
              VARIABLE warm
              Spec == warm = 0 /\\ [][warm' = 0]_warm
              ====
              """),
          "WarmUp.cfg",
          "SPECIFICATION Spec",
          List.of(),
          List.of());

  private static ReusedParser parser;
  private static InternedNames names;

  @TempDir Path scratch;

  @BeforeAll
  static void warmUp() throws ReflectiveOperationException {
    parser = ReusedParser.isolated();
    parser.parse(WARM_UP);
    names = new InternedNames(parser.tools().getClass().getClassLoader());
  }

  @Test
  void agreesWithTlc() throws IOException, ReflectiveOperationException {
    assertThat(compare(RandomSpec::of, 100, Set.of(29L, 31L)))
        .containsKeys("ok", "invariant", "property", "deadlock", "error");
  }

  @Test
  void agreesWithTlcOnLiveness() throws IOException, ReflectiveOperationException {
    assertThat(compare(RandomSpec::temporal, 60, Set.of(33L))).containsKeys("ok", "liveness");
  }

  @Test
  void agreesWithTlcOnMessagePassing() throws IOException, ReflectiveOperationException {
    assertThat(compare(RandomProtocol::of, 10, Set.of())).containsKey("ok");
  }

  @Test
  void agreesWithTlcOnOwnModulesWithLibraryNames()
      throws IOException, ReflectiveOperationException {
    assertThat(compare(RandomOwnLibrary::of, 30, Set.of())).containsKeys("ok", "invariant");
  }

  @Test
  void agreesWithTlcOnPartialOperators() throws IOException, ReflectiveOperationException {
    assertThat(compare(RandomPartialSpec::of, 16, Set.of(4L, 7L, 8L, 14L))).containsKey("ok");
  }

  @Test
  void agreesWithTlcOnOverridesInInstances() throws IOException, ReflectiveOperationException {
    assertThat(compare(RandomOverrides::of, 20, Set.of())).containsKeys("ok", "liveness");
  }

  /** TLC gets each spec without its reductions, so the counts are not compared. */
  @Test
  void agreesWithTlcUnderUntrueReductions() throws IOException, ReflectiveOperationException {
    List<Long> differences = new ArrayList<>();
    long from = Long.getLong("random.from", 0);
    try (Tlc tlc = new Tlc(scratch, LIMIT)) {
      for (long seed = from; seed < from + Long.getLong("random.count", 30); seed++) {
        Sources sources = RandomReductions.of(seed);
        if (tlc.isFresh()) {
          ask(tlc, WARM_UP, scratch);
        }
        names.restore();
        Answer.Ending theirs = ask(tlc, RandomReductions.unreduced(sources), scratch).ending();
        Answer ours = ReducedSearch.answer(parser.parse(sources));
        if (!ours.agreesWith(Answer.of(theirs.verdict(), theirs.length(), ""))) {
          differences.add(seed);
          System.out.println("Seed " + seed + ": TLC " + theirs + ", Fathom " + ours);
        }
      }
    }
    assertThat(differences).isEmpty();
  }

  /**
   * Requires that the two agree, and returns how often TLC gave each verdict.
   *
   * @param excused the seeds on which the bundled TLC has faults that later versions have lost
   */
  private Map<String, Integer> compare(LongFunction<Sources> specs, long sample, Set<Long> excused)
      throws IOException, ReflectiveOperationException {
    boolean isBundled = System.getProperty("tlc.classpath") == null;
    Map<String, Integer> verdicts = new TreeMap<>();
    List<Long> differences = new ArrayList<>();
    long states = 0;
    long from = Long.getLong("random.from", 0);
    try (Tlc tlc = new Tlc(scratch, LIMIT)) {
      for (long seed = from; seed < from + Long.getLong("random.count", sample); seed++) {
        Sources sources = specs.apply(seed);
        if (tlc.isFresh()) {
          ask(tlc, WARM_UP, scratch);
        }
        names.restore();
        Answer theirs = ask(tlc, sources, scratch);
        Answer ours = search(() -> parser.parse(sources));
        if (!ours.agreesWith(theirs) && !(isBundled && excused.contains(seed))) {
          differences.add(seed);
          System.out.println("Seed " + seed + ": " + compareAfresh(sources, seed));
        }
        verdicts.merge(theirs.ending().verdict(), 1, Integer::sum);
        states += theirs.ending().equals(Answer.OK) ? theirs.counts().get(0) : 0;
      }
    }
    System.out.println("TLC's verdicts: " + verdicts + ", with " + states + " states when ok");
    assertThat(differences).isEmpty();
    return verdicts;
  }

  /** Shows both answers with nothing reused from other specs. */
  private String compareAfresh(Sources sources, long seed) throws IOException {
    Path folder = Files.createDirectories(Path.of("target", "random", String.valueOf(seed)));
    try (Tlc tlc = new Tlc(scratch, LIMIT)) {
      return "TLC "
          + ask(tlc, sources, folder)
          + "\nFathom "
          + search(() -> FrontEnd.parse(sources))
          + "\n";
    }
  }

  private static Answer ask(Tlc tlc, Sources given, Path folder) throws IOException {
    Sources sources = RandomOwnLibrary.renamedForTlc(given);
    for (Map.Entry<String, String> module : sources.modules().entrySet()) {
      Files.writeString(folder.resolve(module.getKey() + ".tla"), module.getValue());
    }
    Path config = Files.writeString(folder.resolve(sources.configName()), sources.config());
    return tlc.check(folder.resolve(sources.root() + ".tla"), config, List.of());
  }

  /** Returns the answer that every setup gives, or one that agrees with none if they differ. */
  private static Answer search(Supplier<Spec> spec) {
    Map<SearchSetup, Answer> answers = new EnumMap<>(SearchSetup.class);
    try {
      PlainSearch.checkInEachSetup(spec, new TlaModels.Settings(0, true, line -> {}))
          .forEach((setup, result) -> answers.put(setup, Answer.of(result)));
    } catch (RuntimeException | AssertionError e) {
      // A random spec is valid, so failing to read it is a difference whatever TLC says.
      return Answer.of("none", 0, e + " at " + Arrays.stream(e.getStackTrace()).limit(6).toList());
    }
    Answer usual = answers.get(SearchSetup.USUAL);
    return answers.values().stream().allMatch(usual::isSameAs)
        ? usual
        : Answer.of("none", 0, "the setups differ: " + answers);
  }
}
