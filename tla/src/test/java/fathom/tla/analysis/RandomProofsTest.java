package fathom.tla.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.SpecException;
import fathom.model.input.Sources;
import fathom.tla.PlainSearch;
import fathom.tla.TlaModels;
import fathom.tla.oracle.RandomReductions;
import fathom.tla.parse.ReusedParser;
import fathom.tla.syntax.Spec;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/**
 * Holds the proofs against plain enumeration. The properties {@code random.from} and {@code
 * random.count} choose the seeds.
 */
class RandomProofsTest {
  private static final TlaModels.Settings SETTINGS = new TlaModels.Settings(0, true, line -> {});

  @Test
  void aProvedReductionKeepsVerdictTraceLengthAndClassesOfStates() {
    ReusedParser parser = ReusedParser.isolated();
    long from = Long.getLong("random.from", 0);
    long count = Long.getLong("random.count", 120);
    List<Long> wrong = new ArrayList<>();
    int proved = 0;
    int smaller = 0;
    int untrue = 0;
    for (long seed = from; seed < from + count; seed++) {
      Sources sources = RandomReductions.printing(RandomReductions.of(seed));
      Set<String> reducedStates = new TreeSet<>();
      Set<String> wholeStates = new TreeSet<>();
      Spec spec = parser.parse(sources);
      boolean isProved;
      PlainSearch.Result reduced;
      try {
        isProved = TlaModels.compile(spec, SETTINGS).proveReductions().isEmpty();
      } catch (SpecException e) {
        // A constraint of the spec is false whatever the state.
        continue;
      }
      try {
        reduced = check(spec, reducedStates);
      } catch (IllegalStateException e) {
        // An untrue reduction can give a path that the model does not take.
        assertThat(isProved).as("seed %d: %s", seed, e).isFalse();
        continue;
      }
      PlainSearch.Result whole =
          check(parser.parse(RandomReductions.unreduced(sources)), wholeStates);
      // A pass must also have met every class of states, whether or not a rule could tell.
      boolean agrees =
          ending(reduced).equals(ending(whole))
              && (whole.exitCode() != 0 || reducedStates.equals(wholeStates));
      if (isProved && !agrees) {
        wrong.add(seed);
        System.out.println(sources.modules().get(sources.root()) + sources.config());
        System.out.println(ending(reduced) + " against " + ending(whole));
      }
      proved += isProved ? 1 : 0;
      smaller += isProved && reduced.distinct() < whole.distinct() ? 1 : 0;
      untrue += agrees ? 0 : 1;
    }
    System.out.printf(
        "%d proved, %d of them smaller; %d changed a result%n", proved, smaller, untrue);
    assertThat(wrong).isEmpty();
    assertThat(smaller).isGreaterThan((int) count / 5);
    assertThat(untrue).isPositive();
  }

  private static PlainSearch.Result check(Spec spec, Set<String> printed) {
    return PlainSearch.check(spec, new TlaModels.Settings(0, true, printed::add), 1 << 24);
  }

  /** Two lassos need not be of one length. */
  private static String ending(PlainSearch.Result result) {
    return result.exitCode() + (result.endings().isEmpty() ? "" : " at " + result.trace().size());
  }
}
