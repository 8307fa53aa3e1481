package fathom.runner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.coordinator.round.RunPolicy;
import fathom.model.Coverage;
import fathom.model.Explorer;
import fathom.model.Finding;
import fathom.model.Model;
import fathom.model.Outcome;
import fathom.model.Sample;
import fathom.model.Simulator;
import fathom.model.Trace;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.Sampling;
import fathom.protocol.Verdict;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongPredicate;
import java.util.function.LongSupplier;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** How behaviours are dealt out and counted, on real workers and a model with known answers. */
@Timeout(120)
class ToySamplingTest {
  private static final Duration LIMIT = Duration.ofSeconds(1);

  @TempDir Path dir;

  @Test
  void countsExactlyTheBehavioursUpToTheFirstThatFails() throws Exception {
    var random = new Random(1);
    for (int round = 0; round < 40; round++) {
      long first = 1 + random.nextInt(50);
      long count = 1 + random.nextInt(400);
      int rarity = 1 + random.nextInt(600);
      // With no time in a slice, every long behaviour is paused and taken up again.
      Duration slice = random.nextBoolean() ? Duration.ZERO : Duration.ofDays(1);
      var toy = new Toy(number -> number * 37 % 150, number -> number % rarity == 0);
      Result result = run(toy, new Sampling(first, count), 1 + round % 3, slice, null);

      long failed = (first + rarity - 1) / rarity * rarity;
      long last = Math.min(failed, first + count - 1);
      assertThat(result.sample().behaviours()).isEqualTo(last - first + 1);
      assertThat(result.sample().steps())
          .isEqualTo(LongStream.rangeClosed(first, last).map(toy.length()).sum());
      assertThat(result.violations().stream().map(found -> found.origin().behaviour()))
          .isEqualTo(failed == last ? List.of(failed) : List.of());
    }
  }

  @Test
  void theTimeLimitEndsEvenBehavioursThatNeverWould() throws Exception {
    Result result = runBriefly(new Toy(number -> Long.MAX_VALUE, number -> false));
    assertThat(result.verdict()).isEqualTo(Verdict.SAMPLED);
    assertThat(result.sample().steps()).isPositive();
  }

  @Test
  void aFailureIsNotLostBehindAnEarlierBehaviourThatNeverEnds() throws Exception {
    Result result =
        runBriefly(new Toy(number -> number < 17 ? Long.MAX_VALUE : 0, number -> number >= 17));
    assertThat(result.verdict()).isEqualTo(Verdict.of(Outcome.DEADLOCK));
  }

  private Result runBriefly(Toy toy) throws Exception {
    return run(toy, new Sampling(1L, null), 2, Duration.ZERO, LIMIT);
  }

  private Result run(
      Toy toy, Sampling sampling, int workers, Duration slice, @Nullable Duration maxTime)
      throws Exception {
    var job = new Job(ToyCluster.job("", 1).sources(), 0, true, 16, 100, sampling);
    var policy =
        new RunPolicy(RunPolicy.CHECKPOINT_EVERY, maxTime, workers, RunPolicy.Use.SCRATCH, slice);
    // The clock stands still, but for one jump to the limit once some steps have been taken.
    LongSupplier clockNanos = () -> toy.steps().get() > 1000 ? LIMIT.toNanos() : 0;
    return ToyCluster.search(toy, job, policy, 128 << 20, dir, clockNanos);
  }

  /** Each behaviour has so many steps, and then ends well or badly. */
  private record Toy(LongUnaryOperator length, LongPredicate fails, AtomicLong steps)
      implements Model, Simulator {
    Toy(LongUnaryOperator length, LongPredicate fails) {
      this(length, fails, new AtomicLong());
    }

    @Override
    public Description description() {
      List<String> none = List.of();
      return new Description(
          none, none, none, none, none, true, none, List.of(), List.of(), none, false, none, "",
          null, null, List.of());
    }

    @Override
    public Simulator simulator(int maxDepth) {
      return this;
    }

    @Override
    public Walker newWalker(long budgetBytes) {
      return new ToyWalker(this);
    }

    @Override
    public Retraced retrace(long behaviour, @Nullable String goal) {
      assertThat(fails.test(behaviour)).isTrue();
      var finding = new Finding(Outcome.DEADLOCK, "Deadlock", "", false);
      return new Retraced(finding, new Trace(List.of(), null), 0);
    }

    @Override
    public boolean isReduced() {
      return false;
    }

    @Override
    public void checkAssumptions() {}

    @Override
    public void checkPostconditions(long distinct, long generated, int depth) {}

    @Override
    public Explorer newExplorer(long budgetBytes) {
      throw new AssertionError("a simulation does not search");
    }

    @Override
    public Trace replay(long[] path, Finding finding) {
      throw new AssertionError("a simulation has no fingerprints");
    }
  }

  private static final class ToyWalker implements Simulator.Walker {
    private final Toy toy;
    private long number;
    private long left;
    private long behaviours;
    private long steps;

    ToyWalker(Toy toy) {
      this.toy = toy;
    }

    @Override
    public void start(long behaviour) {
      number = behaviour;
      left = toy.length().applyAsLong(behaviour);
      behaviours++;
    }

    @Override
    public boolean advance(int most) {
      long taken = Math.min(most, left);
      steps += taken;
      toy.steps().addAndGet(taken);
      left -= taken;
      return left == 0;
    }

    @Override
    public boolean hasFailed() {
      return toy.fails().test(number);
    }

    @Override
    public Sample take() {
      var sample = new Sample(behaviours, steps, 0, steps, 1, Coverage.NONE);
      behaviours = 0;
      steps = 0;
      return sample;
    }
  }
}
