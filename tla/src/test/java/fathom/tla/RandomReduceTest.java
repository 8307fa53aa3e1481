package fathom.tla;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.SpecException;
import fathom.model.input.Sources;
import fathom.tla.analysis.RandomBookkeeping;
import fathom.tla.expand.StepInspector;
import fathom.tla.oracle.RandomMachine;
import fathom.tla.oracle.RandomOverrides;
import fathom.tla.oracle.RandomPartialSpec;
import fathom.tla.oracle.RandomReductions;
import fathom.tla.oracle.RandomSpec;
import fathom.tla.oracle.RandomUnguardedSpec;
import fathom.tla.parse.ReusedParser;
import fathom.tla.reduce.Reduction;
import fathom.tla.reduce.Reductions;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/**
 * Holds {@code --reduce} against the whole model, down to the depth at which that passes 120
 * states. The properties {@code random.from} and {@code random.count} choose the seeds.
 */
class RandomReduceTest {
  private static final int STATES = 120;
  private static final int MAX_DEPTH = 14;
  private static final long BUDGET_BYTES = 1 << 22;

  private static final ReusedParser PARSER = ReusedParser.isolated();

  private final Map<String, Integer> seen = new TreeMap<>();

  @Test
  void mergesOnlyWhatBehavesAlikeInSpecsWithBookkeeping() {
    long count = compare(RandomBookkeeping::of, 150);
    assertThat(seen)
        .containsKeys("Dropped", "Capped", "Reset", "Interchangeable", "exit 12", "exit 75");
    assertThat(seen.get("smaller")).isGreaterThan((int) count / 3);
  }

  @Test
  void mergesOnlyWhatBehavesAlikeInTheWholeLanguage() {
    List<LongFunction<Sources>> writers =
        List.of(
            RandomSpec::of,
            RandomSpec::temporal,
            RandomPartialSpec::of,
            RandomMachine::of,
            RandomOverrides::of,
            RandomReductions::of);
    long count = compare(seed -> writers.get((int) (seed % writers.size())).apply(seed), 48);
    assertThat(seen.get("smaller")).isGreaterThan((int) count / 10);
  }

  @Test
  void keepsAllThatDecidesWhetherAnIllTypedFormulaFails() {
    long count = compare(RandomUnguardedSpec::of, 100);
    assertThat(seen.get("smaller")).isGreaterThan((int) count / 3);
    assertThat(seen.get("exit 75")).isGreaterThan((int) count / 10);
  }

  private long compare(LongFunction<Sources> specs, long sample) {
    long from = Long.getLong("random.from", 0);
    long count = Long.getLong("random.count", sample);
    List<String> wrong = new ArrayList<>();
    for (long seed = from; seed < from + count && wrong.size() < 3; seed++) {
      Sources sources = specs.apply(seed);
      var settings = new TlaModels.Settings(0, seed % 5 != 0, line -> {});
      String text = String.join("", sources.modules().values()) + sources.config();
      TlaModel whole;
      TlaModel reduced;
      try {
        whole = TlaModels.compile(PARSER.parse(sources), settings);
        reduced = whole.withFoundReductions();
        if (whole.isReduced()) {
          whole = TlaModels.compile(PARSER.parse(RandomReductions.unreduced(sources)), settings);
        }
        whole.checkAssumptions();
      } catch (SpecException e) {
        note("refused", true);
        continue;
      }
      String difference;
      try {
        difference = difference(whole, reduced, text.contains("TLCGet"));
      } catch (IllegalStateException e) {
        difference = e.toString();
      }
      if (difference != null) {
        wrong.add("seed " + seed + ": " + difference);
        System.out.println(
            wrong.get(wrong.size() - 1) + "\n" + text + reduced.description().merging());
      }
    }
    System.out.println(seen);
    assertThat(wrong).isEmpty();
    assertThat(seen.getOrDefault("refused", 0)).isLessThan((int) count / 10 + 1);
    return count;
  }

  private @Nullable String difference(TlaModel whole, TlaModel reduced, boolean readsLevel) {
    var classes = new Classes(reduced.plan().onWholeStates());
    PlainSearch.Result expected = PlainSearch.check(whole, BUDGET_BYTES, classes.depth);
    PlainSearch.Result found = PlainSearch.check(reduced, BUDGET_BYTES, classes.depth);
    for (var setup : List.of(SearchSetup.FLAT, SearchSetup.DEFERRED, SearchSetup.TWO_THREADS)) {
      PlainSearch.Result other = PlainSearch.check(reduced, setup, classes.depth);
      if (other.outcome() != found.outcome() || (found.outcome() == null && !other.equals(found))) {
        return setup + " finds " + other + ", and the usual search " + found;
      }
    }
    reduced.description().merging().merged().stream()
        .map(sentence -> sentence.split("[ ,]")[0])
        .distinct()
        .forEach(kind -> note(kind, true));
    note("exit " + expected.exitCode(), true);
    note("smaller", classes.all.size() < classes.states.size());
    note("finished", classes.isFinished);
    if (!readsLevel && classes.clash != null) {
      return classes.clash;
    }
    // The reduced space may be complete, and have a lasso, where the whole one is cut short.
    boolean isLasso = found.whole() != null && found.whole().loop() != null;
    // Of a rule that is false for one process and fails for another, a symmetry may show just one.
    boolean isTie =
        reduced.isReduced()
            && !found.endings().isEmpty()
            && expected.endings().containsAll(found.endings())
            && found.trace().size() == expected.trace().size();
    note("tie", isTie && found.exitCode() != expected.exitCode());
    if (!ending(found).equals(ending(expected)) && !isTie && (classes.isFinished || !isLasso)) {
      return ending(found) + " against " + ending(expected);
    }
    return found.exitCode() == 0 && !readsLevel && found.distinct() != classes.all.size()
        ? found.distinct() + " states against " + classes.all.size() + " classes"
        : null;
  }

  private void note(String what, boolean isSo) {
    seen.merge(what, isSo ? 1 : 0, Integer::sum);
  }

  /** Two lassos need not be of one length. */
  private static String ending(PlainSearch.Result result) {
    return result.exitCode() + (result.endings().isEmpty() ? "" : " at " + result.trace().size());
  }

  /** Walks the whole states, and compares what follows each two that have one fingerprint. */
  private static final class Classes implements StepInspector.Listener {
    final Set<Long> all = new HashSet<>();
    final Set<Long> states = new HashSet<>();
    @Nullable String clash;
    int depth;
    boolean isFinished;

    private final StateCursor cursor;
    private final boolean isSymmetric;
    private final Map<Long, Set<String>> behaviours = new HashMap<>();
    private Map<Value[], Long> next = new LinkedHashMap<>();
    private Set<String> behaviour = new HashSet<>();

    Classes(ExplorationPlan plan) {
      cursor = StateCursor.muted(plan);
      isSymmetric = !plan.symmetry().isTrivial();
      Reduction reduction = Reductions.of(plan, cursor);
      var inspector = new StepInspector(plan, cursor, reduction);
      inspector.initialStates(this, () -> false);
      while (!next.isEmpty() && states.size() < STATES && depth < MAX_DEPTH) {
        Map<Value[], Long> level = next;
        next = new LinkedHashMap<>();
        depth++;
        level.forEach(
            (state, fingerprint) -> {
              behaviour = new HashSet<>();
              cursor.load(state, depth);
              inspector.successors(this, true);
              // After an error, which of the other steps were taken depends on their order.
              Set<String> now = behaviour.contains("error") ? Set.of("error") : behaviour;
              Set<String> earlier = behaviours.putIfAbsent(fingerprint, now);
              if (earlier != null && !earlier.equals(now) && clash == null) {
                clash = List.of(state) + " gives " + now + ", and its like " + earlier;
              }
            });
      }
      isFinished = next.isEmpty();
    }

    @Override
    public void state(String action, long high, int low, long rank) {
      behaviour.add(action + " to " + high);
      all.add(high);
      if (states.add(cursor.high)) {
        next.put(cursor.values(), high);
      }
    }

    @Override
    public void fault(StepInspector.Fault fault) {
      // Under a symmetry, an invariant may be false for one process and fail for the next.
      boolean isError = fault.problem() != null || (isSymmetric && fault.finding().stepped());
      behaviour.add(isError && isSymmetric ? "error" : fault.finding().toString());
    }
  }
}
