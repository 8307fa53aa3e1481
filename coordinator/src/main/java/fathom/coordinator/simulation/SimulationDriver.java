package fathom.coordinator.simulation;

import fathom.coordinator.round.Barrier;
import fathom.coordinator.round.EpochContext;
import fathom.coordinator.round.Exploration;
import fathom.coordinator.round.Round;
import fathom.coordinator.round.SearchCounts;
import fathom.model.Coverage;
import fathom.model.Outcome;
import fathom.model.Sample;
import fathom.model.Simulator;
import fathom.protocol.Result.Origin;
import fathom.protocol.Result.Violation;
import fathom.protocol.Sampling;
import fathom.protocol.Verdict;
import fathom.protocol.checkpoint.Checkpoint;
import fathom.protocol.checkpoint.CheckpointLocation;
import fathom.protocol.checkpoint.Sections;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A simulation on workers that do not fail. It assigns the next behaviours, a range to each worker,
 * and assigns more when all are done. So the completed behaviours are always a prefix, whose length
 * is all that a checkpoint needs, and the failure that counts is the one with the lowest number.
 *
 * <pre>
 * after a slice                                 next
 * one has failed, and all before it are done    retrace, the verdict
 * all are done, or the time is up               postconditions, the path to each goal, the verdict
 * a range is not done                           another slice
 * otherwise                                     assign ranges, another slice
 * </pre>
 */
public final class SimulationDriver implements Exploration {
  /** How many behaviours a worker gets before its rate is known. */
  private static final long FIRST_RANGE_SIZE = 16;

  private final Sampling sampling;
  private final EpochContext context;
  private final SearchCounts counts;
  private final Barrier barrier;
  private long[] rangeSizes;

  /** The current ranges, by worker, and the latest report on each. */
  private final List<Command.Simulate> ranges = new ArrayList<>();

  private final List<Report.Simulated> reports = new ArrayList<>();

  private List<String> goals = List.of();
  private boolean isSerial;

  public SimulationDriver(EpochContext context, Sampling sampling) {
    this.sampling = sampling;
    this.context = context;
    counts = context.counts();
    barrier = context.barrier();
    rangeSizes = new long[context.workers()];
    Arrays.fill(rangeSizes, FIRST_RANGE_SIZE);
  }

  @Override
  public Checkpoint checkpoint(Sections sections) {
    return Checkpoint.ofCounts(counts.forCheckpoint(context.job().maxDepth()), sections);
  }

  @Override
  public Round<?> start(Report.Loaded loaded, @Nullable CheckpointLocation site) {
    goals = loaded.description().goals();
    isSerial = loaded.description().serialOrder() != null;
    if (isSerial) {
      // The registers were lost with the last epoch, and only the same behaviours restore them.
      counts.samples.startOver();
      rangeSizes = new long[] {FIRST_RANGE_SIZE};
    }
    return Round.one(
        new Command.CheckAssumptions(context.epoch()),
        Report.Done.class,
        done -> barrier.restored(true, this::assignRanges));
  }

  /** More workers would not help a serial simulation, and a new epoch would lose all its work. */
  @Override
  public boolean isAtRest() {
    return !isSerial;
  }

  private long next() {
    return sampling.first() + counts.samples.completed().behaviours();
  }

  private Round<?> assignRanges() {
    ranges.clear();
    reports.clear();
    for (long from = next(); ranges.size() < rangeSizes.length && from < sampling.end(); ) {
      long even = (sampling.end() - from - 1) / (rangeSizes.length - ranges.size()) + 1;
      long to = from + Math.min(even, rangeSizes[ranges.size()]);
      ranges.add(new Command.Simulate(context.epoch(), from, to, context.sliceMillis()));
      from = to;
    }
    return ranges.isEmpty() ? checkPostconditions() : simulate();
  }

  /** A worker whose range is done only says so again. */
  private Round<?> simulate() {
    return Round.all(ranges.size(), ranges::get, Report.Simulated.class, this::afterSlice);
  }

  private Round<?> afterSlice(List<Report.Simulated> latest) {
    Sample sum = Sample.NONE;
    boolean isWhole = true;
    Long failed = null;
    for (int worker = 0; worker < latest.size() && failed == null; worker++) {
      Report.Simulated report = latest.get(worker);
      long known = reports.isEmpty() ? 0 : reports.get(worker).sample().generated();
      counts.generatedBy(worker, report.sample().generated() - known);
      rangeSizes[worker] = report.nextRangeSize();
      sum = sum.plus(report.sample());
      isWhole &= report.isComplete();
      failed = report.failed();
    }
    reports.clear();
    reports.addAll(latest);
    counts.samples.update(sum, isWhole && failed == null);
    if (failed != null) {
      // No barrier is passed now, since a stop there would lose the failure.
      return isWhole || barrier.isEnding() ? retrace(failed, null, this::fail) : simulate();
    }
    boolean hasNoBehaviour = isWhole && sum.behaviours() == 0;
    if (hasNoBehaviour
        || next() >= sampling.end()
        || barrier.hasExpired()
        || latest.stream().anyMatch(Report.Simulated::exited)) {
      return checkPostconditions();
    }
    return barrier.pass(false, isWhole ? this::assignRanges : this::simulate);
  }

  private Round<?> checkPostconditions() {
    Sample all = counts.samples.all();
    return Round.one(
        new Command.CheckPostconditions(
            context.epoch(), all.behaviours(), all.generated(), all.depth()),
        Report.Done.class,
        done -> concludeWithoutViolation(List.of()));
  }

  private Round<?> fail(Violation violation) {
    return barrier.conclude(Verdict.of(violation.finding().outcome()), List.of(violation));
  }

  /** No rule is broken, so the goals decide, once the path to each that was met is known. */
  private Round<?> concludeWithoutViolation(List<Violation> traces) {
    Coverage coverage = counts.coverage();
    if (traces.size() == coverage.sightings().size()) {
      boolean isMissing = !coverage.missing(goals).isEmpty();
      return barrier.conclude(isMissing ? Verdict.of(Outcome.REACH) : Verdict.SAMPLED, traces);
    }
    Coverage.ReachedGoal sighting = coverage.sightings().get(traces.size());
    return retrace(
        sighting.state(),
        sighting.goal(),
        trace -> {
          List<Violation> more = new ArrayList<>(traces);
          more.add(trace);
          return concludeWithoutViolation(more);
        });
  }

  private Round<?> retrace(
      long behaviour, @Nullable String goal, Function<Violation, Round<?>> then) {
    return Round.one(
        new Command.Retrace(context.epoch(), behaviour, goal),
        Report.Retraced.class,
        answers -> {
          Simulator.Retraced it = answers.get(0).retraced();
          return then.apply(
              new Violation(it.finding(), it.trace(), new Origin(behaviour, it.length())));
        });
  }
}
