package fathom.tla.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Model;
import fathom.model.Sample;
import fathom.model.Simulator;
import fathom.model.SpecException;
import fathom.model.Trace;
import fathom.tla.PlainSearch;
import fathom.tla.TlaModels;
import fathom.tla.parse.ReusedParser;
import fathom.tla.replay.ReplayOutcome;
import fathom.tla.syntax.Spec;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Holds simulations of random specs against a search of each. The properties {@code random.from}
 * and {@code random.count} choose the seeds.
 */
class RandomSimulationTest {
  private static final int BEHAVIOURS = 30;
  private static final int DEPTH = 40;

  private int violations;
  private int shortened;
  private int shortest;

  @Test
  void aViolationIsRealAndItsTraceIsABehaviourThatIsNeverLonger() {
    ReusedParser parser = ReusedParser.isolated();
    long from = Long.getLong("random.from", 0);
    for (long seed = from; seed < from + Long.getLong("random.count", 50); seed++) {
      try {
        compare(parser.parse(RandomSpec.of(seed)), seed);
      } catch (SpecException refused) {
        // A search refuses it too, before its first state.
        assertThat(refused.outcome().exitCode()).isIn(10, 75, 151, 255);
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError("seed " + seed, e);
      }
    }
    System.out.printf(
        "%d violations, %d shortened, %d shortest%n", violations, shortened, shortest);
    assertThat(shortened).isPositive();
    assertThat(shortest).isGreaterThan(violations * 3 / 4);
  }

  @Test
  void aLassoIsOneThatASearchFindsTooAndItReplays() {
    ReusedParser parser = ReusedParser.isolated();
    long from = Long.getLong("random.from", 0);
    int lassos = 0;
    for (long seed = from; seed < from + Long.getLong("random.count", 20); seed++) {
      Spec spec = parser.parse(RandomMachine.of(seed));
      var settings = new TlaModels.Settings(seed, true, line -> {});
      Simulator simulator = TlaModels.forSampling(spec, settings, null).simulator(DEPTH);
      Simulator.Walker walker = simulator.newWalker(1 << 24);
      long failed =
          LongStream.rangeClosed(1, BEHAVIOURS)
              .filter(it -> run(walker, it).fails())
              .findFirst()
              .orElse(0);
      Trace trace = failed == 0 ? null : simulator.retrace(failed, null).trace();
      if (trace != null && trace.loop() != null) {
        lassos++;
        List<Saved> saved = trace.steps().stream().map(Saved::new).toList();
        assertThat(TlaModels.rerun(spec, settings, saved, trace.loop()).finding())
            .as("seed %s", seed)
            .isNotNull();
        assertThat(PlainSearch.check(spec, settings, 1 << 24).outcome())
            .as("seed %s", seed)
            .isNotNull();
      }
    }
    assertThat(lassos).isPositive();
  }

  private void compare(Spec spec, long seed) {
    var settings = new TlaModels.Settings(seed, true, line -> {});
    Model model = TlaModels.compile(spec, settings);
    model.checkAssumptions();
    Simulator simulator = model.simulator(DEPTH);
    List<Long> numbers = LongStream.rangeClosed(1, BEHAVIOURS).boxed().toList();
    Simulator.Walker walker = simulator.newWalker(1 << 26);
    List<Run> runs = numbers.stream().map(number -> run(walker, number)).toList();

    // Neither the order, nor the memo, nor tables that are emptied all the time change anything.
    Simulator plain =
        TlaModels.compile(spec, new TlaModels.Settings(seed, false, line -> {})).simulator(DEPTH);
    for (Simulator.Walker other : List.of(plain.newWalker(1 << 26), simulator.newWalker(1 << 12))) {
      for (int number = BEHAVIOURS; number > 0; number--) {
        assertThat(run(other, number)).isEqualTo(runs.get(number - 1));
      }
    }

    for (Run run : runs) {
      if (run.fails()) {
        Simulator.Retraced found = simulator.retrace(run.number(), null);
        assertThat(plain.retrace(run.number(), null)).isEqualTo(found);
        confirm(spec, settings, found, model.isReduced());
        return;
      }
    }
  }

  private void confirm(
      Spec spec, TlaModels.Settings settings, Simulator.Retraced found, boolean isReduced) {
    List<Trace.Step> steps = found.trace().steps();
    assertThat(steps.size()).isLessThanOrEqualTo(found.length());
    ReplayOutcome rerun =
        TlaModels.rerun(spec, settings, steps.stream().map(Saved::new).toList(), null);
    assertThat(rerun.agreed()).isEqualTo(steps.size());
    assertThat(rerun.finding()).isNotNull();
    if (!isReduced) {
      PlainSearch.Result searched = PlainSearch.check(spec, settings, 1 << 24);
      assertThat(searched.outcome()).isNotNull();
      int least = searched.endings().stream().mapToInt(PlainSearch.Ending::length).min().orElse(0);
      assertThat(steps.size()).isGreaterThanOrEqualTo(least);
      violations++;
      shortened += steps.size() < found.length() ? 1 : 0;
      shortest += steps.size() == least ? 1 : 0;
    }
  }

  private static Run run(Simulator.Walker walker, long number) {
    walker.start(number);
    walker.advance(DEPTH);
    Sample sample = walker.take();
    return new Run(number, walker.hasFailed(), sample.generated(), sample.coverage().uses());
  }

  private record Run(long number, boolean fails, long generated, List<?> uses) {}

  private record Saved(Trace.Step step) implements ReplayOutcome.Saved {
    @Override
    public String call() {
      return step.call();
    }

    @Override
    public boolean allows(String variable, String itf) {
      return step.variables().stream()
          .anyMatch(known -> known.name().equals(variable) && known.itf().equals(itf));
    }
  }
}
