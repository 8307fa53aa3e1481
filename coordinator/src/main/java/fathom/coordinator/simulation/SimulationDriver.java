package fathom.coordinator.simulation;

import fathom.coordinator.round.Round;
import fathom.coordinator.round.SearchCounts;
import fathom.coordinator.search.BreadthFirstSearch;
import fathom.model.Coverage;
import fathom.model.Outcome;
import fathom.model.Sample;
import fathom.model.Simulator;
import fathom.protocol.Result.Origin;
import fathom.protocol.Result.Violation;
import fathom.protocol.Sampling;
import fathom.protocol.Verdict;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A simulation on workers that do not fail. It deals out the next behaviours, a range to each
 * worker, and deals again when all are done. So what is settled is always the first so many, which
 * is all that a checkpoint needs, and the failure that counts is that of the least number.
 *
 * <pre>
 * after a walk                                  next
 * one has failed, and all before it are done    retrace, the verdict
 * all are done, or the time is up               retrace the way to each goal, the verdict
 * a range is not done                           walk on
 * otherwise                                     deal, walk
 * </pre>
 */
public final class SimulationDriver {
  /** How many behaviours a worker gets before its pace is known. */
  private static final long FIRST_APPETITE = 16;

  private final Sampling sampling;
  private final long epoch;
  private final long sliceMillis;
  private final List<String> goals;
  private final SearchCounts tally;
  private final BreadthFirstSearch.Barrier barrier;
  private final long[] appetites;

  /** The ranges in hand, by worker, and the latest report on each. */
  private final List<Command.Simulate> ranges = new ArrayList<>();

  private final List<Report.Simulated> reports = new ArrayList<>();

  public SimulationDriver(
      Sampling sampling,
      long epoch,
      long sliceMillis,
      List<String> goals,
      SearchCounts tally,
      BreadthFirstSearch.Barrier barrier) {
    this.sampling = sampling;
    this.epoch = epoch;
    this.sliceMillis = sliceMillis;
    this.goals = goals;
    this.tally = tally;
    this.barrier = barrier;
    appetites = new long[tally.shares().size()];
    Arrays.fill(appetites, FIRST_APPETITE);
  }

  /** Opens the first round, once the workers have loaded the job. */
  public Round<?> start() {
    return Round.one(
        new Command.CheckAssumptions(epoch),
        Report.Done.class,
        done -> barrier.restored(true, this::deal));
  }

  private long next() {
    return sampling.first() + tally.samples.settled().behaviours();
  }

  private Round<?> deal() {
    ranges.clear();
    reports.clear();
    for (long from = next(); ranges.size() < appetites.length && from < sampling.end(); ) {
      long even = (sampling.end() - from - 1) / (appetites.length - ranges.size()) + 1;
      long to = from + Math.min(even, appetites[ranges.size()]);
      ranges.add(new Command.Simulate(epoch, from, to, sliceMillis));
      from = to;
    }
    return ranges.isEmpty() ? pass(List.of()) : walk();
  }

  /** A worker whose range is done only says so again. */
  private Round<?> walk() {
    return Round.all(ranges.size(), ranges::get, Report.Simulated.class, this::afterWalk);
  }

  private Round<?> afterWalk(List<Report.Simulated> latest) {
    Sample sum = Sample.NONE;
    boolean isWhole = true;
    Long failed = null;
    for (int worker = 0; worker < latest.size() && failed == null; worker++) {
      Report.Simulated report = latest.get(worker);
      long known = reports.isEmpty() ? 0 : reports.get(worker).sample().generated();
      tally.generatedBy(worker, report.sample().generated() - known);
      appetites[worker] = report.nextRangeSize();
      sum = sum.plus(report.sample());
      isWhole &= report.isComplete();
      failed = report.failed();
    }
    reports.clear();
    reports.addAll(latest);
    tally.samples.note(sum, isWhole && failed == null);
    if (failed != null) {
      // No barrier is passed now, since a stop there would lose the failure.
      return isWhole || barrier.isEnding() ? retrace(failed, null, this::fail) : walk();
    }
    boolean hasNoBehaviour = isWhole && sum.behaviours() == 0;
    if (hasNoBehaviour || next() >= sampling.end() || barrier.hasExpired()) {
      return pass(List.of());
    }
    return barrier.pass(false, isWhole ? this::deal : this::walk);
  }

  private Round<?> fail(Violation violation) {
    return barrier.conclude(Verdict.of(violation.finding().outcome()), List.of(violation));
  }

  /** No rule is broken, so the goals decide, once the way to each that was met is known. */
  private Round<?> pass(List<Violation> ways) {
    Coverage coverage = tally.coverage();
    if (ways.size() == coverage.sightings().size()) {
      boolean isMissing = !coverage.missing(goals).isEmpty();
      return barrier.conclude(isMissing ? Verdict.of(Outcome.REACH) : Verdict.SAMPLED, ways);
    }
    Coverage.Sighting sighting = coverage.sightings().get(ways.size());
    return retrace(
        sighting.state(),
        sighting.goal(),
        way -> {
          List<Violation> more = new ArrayList<>(ways);
          more.add(way);
          return pass(more);
        });
  }

  private Round<?> retrace(
      long behaviour, @Nullable String goal, Function<Violation, Round<?>> then) {
    return Round.one(
        new Command.Retrace(epoch, behaviour, goal),
        Report.Retraced.class,
        answers -> {
          Simulator.Retraced it = answers.get(0).retraced();
          return then.apply(
              new Violation(it.finding(), it.trace(), new Origin(behaviour, it.length())));
        });
  }
}
