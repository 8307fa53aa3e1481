package fathom.coordinator.liveness;

import fathom.coordinator.round.Round;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.protocol.liveness.CycleTask;
import fathom.protocol.liveness.TaskResult;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Leads workers through one {@link CycleTask} after another, in supersteps. Each asks only those
 * that are busy or have messages, and the task ends when there are none. No message passes through
 * here, but each is counted by its sender and by its receiver, so that a lost one is noticed.
 */
final class SuperstepDriver {
  private final long epoch;
  private final long sliceMillis;
  private final Function<Supplier<Round<?>>, Round<?>> barrier;
  private final long[] expected;
  private final Report.SuperstepDone[] latest;
  private int round;
  private long steps;

  /** The barrier is passed before each round that a checkpoint may precede. */
  SuperstepDriver(
      long epoch, int workers, long sliceMillis, Function<Supplier<Round<?>>, Round<?>> barrier) {
    this.epoch = epoch;
    this.sliceMillis = sliceMillis;
    this.barrier = barrier;
    expected = new long[workers];
    latest = new Report.SuperstepDone[workers];
  }

  /** Runs a task on the first so many workers, and hands their answers on. */
  Round<?> run(CycleTask task, int workers, Function<List<TaskResult>, Round<?>> then) {
    // A checkpoint within this would hold some candidates of a cycle in their old group, and some
    // in their new one.
    boolean isAtomic = task instanceof CycleTask.Refine;
    return barrier.apply(() -> step(task, workers, isAtomic, then));
  }

  private Round<?> step(
      @Nullable CycleTask begins,
      int workers,
      boolean isAtomic,
      Function<List<TaskResult>, Round<?>> then) {
    round++;
    List<Round.Ask> asks = new ArrayList<>();
    for (int worker = 0; worker < workers; worker++) {
      if (begins != null || hasWork(worker)) {
        var command = new Command.Superstep(epoch, round, expected[worker], begins, sliceMillis);
        asks.add(new Round.Ask(worker, command));
      }
    }
    return new Round<>(
        asks,
        Report.SuperstepDone.class,
        reports -> {
          count(asks, reports);
          for (int worker = 0; worker < workers; worker++) {
            if (hasWork(worker)) {
              Supplier<Round<?>> next = () -> step(null, workers, isAtomic, then);
              return isAtomic ? next.get() : barrier.apply(next);
            }
          }
          return then.apply(
              Arrays.stream(latest, 0, workers).map(Report.SuperstepDone::result).toList());
        });
  }

  private boolean hasWork(int worker) {
    return latest[worker].busy() || expected[worker] > 0;
  }

  private void count(List<Round.Ask> asks, List<Report.SuperstepDone> reports) {
    for (int i = 0; i < asks.size(); i++) {
      int worker = asks.get(i).worker();
      latest[worker] = reports.get(i);
      if (latest[worker].received() != expected[worker]) {
        throw new IllegalStateException(
            "worker %d was sent %d messages but received %d"
                .formatted(worker + 1, expected[worker], latest[worker].received()));
      }
      expected[worker] = 0;
    }
    for (Report.SuperstepDone report : reports) {
      steps += report.steps();
      Arrays.setAll(expected, worker -> expected[worker] + report.sent()[worker]);
    }
  }

  /** How many candidates the workers have together. */
  long candidates() {
    long candidates = 0;
    for (Report.SuperstepDone report : latest) {
      candidates += report == null ? 0 : report.sccCandidates();
    }
    return candidates;
  }

  /** How many supersteps have begun. */
  int rounds() {
    return round;
  }

  /** How many edges the workers have taken. */
  long steps() {
    return steps;
  }
}
