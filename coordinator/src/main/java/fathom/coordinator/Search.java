package fathom.coordinator;

import fathom.model.Model;
import fathom.model.Problem;
import fathom.protocol.Command;
import fathom.protocol.Job;
import fathom.protocol.Progress;
import fathom.protocol.Report;
import fathom.protocol.Result;
import fathom.protocol.Result.Violation;
import fathom.protocol.ShardMap;
import fathom.protocol.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A breadth-first search as a state machine: events go in and orders come out. Its state is the
 * open {@link Round}, and each method below opens one.
 *
 * <pre>
 * round           when                                           next
 * load                                                           assumptions, seed, settle
 * settle          the level has states                           expand
 *                 an initial state has a finding                 trace
 *                 it is empty                                    postconditions, or trace
 * expand          an invariant failed                            diagnose the level before
 *                 states are left                                drain, expand
 *                 the level is done, with no finding             settle
 *                 ... with a finding at this depth               trace
 *                 ... with a finding one step deeper             diagnose this level
 * diagnose        no other finding can win the tie               trace
 *                 an error, which a deadlock would beat          go on to the end of that depth
 * trace, postconditions                                          finish
 * any             a worker fails, is lost or rejects the spec    the end, at once
 * </pre>
 */
public final class Search {
  private static final long SLICE_MILLIS = 1000;

  private final Job job;
  private final ShardMap shards;
  private final long epoch;
  private final LongSupplier clockNanos;
  private final Tally tally;
  private final Endings endings = new Endings();

  /** The findings of the level in hand, which count only once all of it has been expanded. */
  private final Endings unfinished = new Endings();

  private Round<?> round = Round.idle();
  private long startNanos;
  private long barrierNanos;
  private Model.@Nullable Description description;
  private @Nullable Result result;

  public Search(Job job, ShardMap shards, long epoch, LongSupplier clockNanos) {
    this.job = job;
    this.shards = shards;
    this.epoch = epoch;
    this.clockNanos = clockNanos;
    tally = new Tally(shards.workers());
  }

  /** Returns the first orders. */
  public List<Order> start() {
    startNanos = clockNanos.getAsLong();
    barrierNanos = startNanos;
    round = load();
    return round.orders();
  }

  /** Takes an event, and returns the orders that follow from it: none until a round is complete. */
  public List<Order> accept(Event event) {
    if (isOver()) {
      return List.of();
    }
    Round<?> before = round;
    if (event instanceof Event.Reported reported) {
      round = afterReport(reported.worker(), reported.report());
    } else {
      round = fail(((Event.Lost) event).message());
    }
    if (round == before) {
      return List.of();
    }
    barrierNanos = clockNanos.getAsLong();
    return round.orders();
  }

  public boolean isOver() {
    return result != null;
  }

  public Progress progress() {
    return tally.progress(barrierNanos - startNanos);
  }

  /** Ends the search as {@code stopped} unless it is over, and returns its result. */
  public Result stop() {
    if (result == null) {
      result = resultOf(Verdict.STOPPED, null, List.of());
    }
    return result;
  }

  private Round<?> afterReport(int worker, Report report) {
    if (report.status().epoch() != epoch) {
      return round;
    }
    tally.used(worker, report.status().usage());
    if (report instanceof Report.Rejected rejected) {
      return end(Verdict.of(rejected.outcome()), rejected.problem(), List.of());
    }
    if (report instanceof Report.Failed failed) {
      return fail((shards.workers() > 1 ? "worker " + (worker + 1) + ": " : "") + failed.message());
    }
    if (report instanceof Report.Stale stale) {
      return fail("worker " + (worker + 1) + " has moved on to epoch " + stale.workerEpoch());
    }
    try {
      return round.accept(worker, report);
    } catch (IllegalStateException broken) {
      return fail("internal error: " + broken.getMessage());
    }
  }

  private Round<?> load() {
    return all(
        worker -> new Command.Load(epoch, job, shards, worker),
        Report.Loaded.class,
        reports -> {
          description = reports.get(0).description();
          return one(new Command.CheckAssumptions(epoch), Report.Done.class, done -> seed());
        });
  }

  private Round<?> seed() {
    return one(
        new Command.Seed(epoch),
        Report.Expanded.class,
        reports -> {
          tally.expanded(0, reports.get(0));
          endings.add(reports.get(0).witnesses(), 0);
          return settle();
        });
  }

  private Round<?> settle() {
    int depth = tally.depth() + 1;
    return all(
        worker -> new Command.Settle(epoch, depth, tally.sentTo(worker)),
        Report.Settled.class,
        reports -> {
          tally.settled(reports);
          if (tally.frontier() == 0) {
            return endings.isEmpty() ? postconditions() : trace();
          }
          return depth == 1 && !endings.isEmpty() ? trace() : expand();
        });
  }

  private Round<?> expand() {
    var command = new Command.Expand(epoch, tally.depth(), SLICE_MILLIS, endings.isEmpty());
    List<Order> orders = new ArrayList<>();
    for (int worker = 0; worker < shards.workers(); worker++) {
      if (tally.hasStatesLeft(worker)) {
        orders.add(new Order(worker, command));
      }
    }
    return new Round<>(orders, Report.Expanded.class, reports -> afterSlice(orders, reports));
  }

  private Round<?> afterSlice(List<Order> orders, List<Report.Expanded> reports) {
    boolean invariantFailed = false;
    for (int i = 0; i < reports.size(); i++) {
      Report.Expanded report = reports.get(i);
      tally.expanded(orders.get(i).worker(), report);
      unfinished.add(report.witnesses(), tally.depth());
      invariantFailed |= report.invariantFailed();
    }
    // Endings that are known by now came with a diagnosis of the level before.
    return invariantFailed && endings.isEmpty() ? explainFailure() : goOn();
  }

  private Round<?> explainFailure() {
    int depth = tally.depth();
    return diagnose(
        depth - 1,
        () -> {
          if (endings.isEmpty()) {
            throw new IllegalStateException(
                "an invariant fails at depth " + depth + ", but on no step to that depth");
          }
          if (!endings.areDecisive()) {
            return goOn();
          }
          tally.forgetHaltedLevel();
          return trace();
        });
  }

  private Round<?> goOn() {
    if (tally.frontier() > 0) {
      return drain();
    }
    int depth = tally.depth();
    endings.takeFrom(unfinished);
    if (endings.isEmpty()) {
      return depth == job.maxDepth() ? finish(Verdict.BOUNDED, List.of()) : settle();
    }
    if (endings.length() <= depth) {
      return trace();
    }
    // The invariants of the next depth tie with these findings.
    return diagnose(depth, () -> endings.areDecisive() ? trace() : settle());
  }

  private Round<?> drain() {
    return all(
        worker -> new Command.Drain(epoch, tally.sentTo(worker)),
        Report.Drained.class,
        reports -> {
          for (int worker = 0; worker < reports.size(); worker++) {
            tally.received(worker, reports.get(worker).received());
          }
          return expand();
        });
  }

  private Round<?> diagnose(int depth, Supplier<Round<?>> then) {
    if (depth == 0) {
      // The initial states have no level before them, and were checked as they were made.
      return then.get();
    }
    return all(
        worker -> new Command.Diagnose(epoch, depth),
        Report.Diagnosed.class,
        reports -> {
          reports.forEach(report -> endings.add(report.witnesses(), depth));
          return then.get();
        });
  }

  private Round<?> trace() {
    return new Tracer(
            shards,
            epoch,
            endings.ranked(),
            violations -> finish(Verdict.of(violations.get(0).finding().outcome()), violations))
        .start();
  }

  private Round<?> postconditions() {
    return one(
        new Command.CheckPostconditions(epoch, tally.distinct(), tally.generated(), tally.depth()),
        Report.Done.class,
        done -> finish(Verdict.OK, List.of()));
  }

  private Round<?> finish(Verdict verdict, List<Violation> violations) {
    Problem problem = violations.isEmpty() ? null : violations.get(0).trace().problem();
    return all(
        worker -> new Command.Finish(epoch),
        Report.Done.class,
        done -> end(verdict, problem, violations));
  }

  private Round<?> fail(String message) {
    return end(Verdict.FAILED, new Problem(message, null, List.of()), List.of());
  }

  private Round<?> end(Verdict verdict, @Nullable Problem problem, List<Violation> violations) {
    result = resultOf(verdict, problem, violations);
    return Round.idle();
  }

  private Result resultOf(Verdict verdict, @Nullable Problem problem, List<Violation> violations) {
    return new Result(
        verdict,
        problem,
        violations,
        tally.levels(),
        tally.generated(),
        description,
        tally.shares());
  }

  private <R extends Report> Round<R> all(
      IntFunction<Command> command, Class<R> answer, Function<List<R>, Round<?>> then) {
    List<Order> orders = new ArrayList<>();
    for (int worker = 0; worker < shards.workers(); worker++) {
      orders.add(new Order(worker, command.apply(worker)));
    }
    return new Round<>(orders, answer, then);
  }

  private static <R extends Report> Round<R> one(
      Command command, Class<R> answer, Function<List<R>, Round<?>> then) {
    return new Round<>(List.of(new Order(0, command)), answer, then);
  }
}
