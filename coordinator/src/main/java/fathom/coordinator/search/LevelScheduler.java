package fathom.coordinator.search;

import fathom.coordinator.round.EpochContext;
import fathom.coordinator.round.Round;
import fathom.coordinator.round.SearchCounts;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** The rounds that get a level's states to the workers, and expand them a slice at a time. */
final class LevelScheduler {
  /** The smallest transfer is a worker's share of a wide level, divided by this. */
  private static final int TRANSFERS_PER_WIDE_LEVEL = 8;

  private final long epoch;
  private final int workers;
  private final long sliceMillis;
  private final long wideStates;
  private final SearchCounts counts;
  private final LoadBalance balance;
  private boolean isMovable;
  private boolean retains;

  LevelScheduler(EpochContext context) {
    epoch = context.epoch();
    workers = context.workers();
    counts = context.counts();
    sliceMillis = context.sliceMillis();
    wideStates = context.policy().wideStates();
    balance = new LoadBalance(workers, sliceMillis, wideStates / TRANSFERS_PER_WIDE_LEVEL + 1);
  }

  /** Says whether only its owner may expand a state, as it must to log edges for liveness. */
  void bindToOwners(boolean isBound) {
    isMovable = workers > 1 && !isBound;
  }

  /** Whether the successors of the current level stay with the workers that find them. */
  boolean retains() {
    return retains;
  }

  /** Decides that for a level that has just been deduplicated. */
  void begin() {
    retains = isMovable && counts.level(0) >= wideStates * workers;
  }

  /** A restored level that has candidates goes on as it began. */
  void resume(List<Report.Restored> reports) {
    if (counts.candidates() == 0) {
      begin();
    } else {
      retains = reports.stream().anyMatch(report -> report.retained() > 0);
    }
  }

  /** Whether the next level is sure to be too narrow for any of its states to be moved. */
  boolean isNextLevelNarrow() {
    return counts.candidates() <= wideStates / TRANSFERS_PER_WIDE_LEVEL;
  }

  /** Has each worker add to its frontier the retained candidates that their owners found new. */
  Round<?> promote(int depth, List<Report.Deduplicated> deduplicated, Supplier<Round<?>> then) {
    long[] expected = new long[workers];
    for (Report.Deduplicated report : deduplicated) {
      Arrays.setAll(expected, worker -> expected[worker] + report.freshBySender()[worker]);
    }
    return Round.all(
        workers,
        worker -> new Command.PromoteRetained(epoch, depth, expected[worker]),
        Report.Promoted.class,
        reports -> {
          for (int worker = 0; worker < workers; worker++) {
            counts.promoted(worker, expected[worker], reports.get(worker).states());
          }
          return then.get();
        });
  }

  /**
   * Expands one slice, after any transfers that are due. Its reports are in the counts by the end.
   */
  Round<?> slice(boolean haltsOnFailure, Function<List<Report.Expanded>, Round<?>> then) {
    List<Round.Ask> asks = new ArrayList<>();
    if (isMovable) {
      for (var transfer : balance.transfers(counts.remaining()).entrySet()) {
        var command = new Command.Rebalance(epoch, counts.depth(), transfer.getValue());
        asks.add(new Round.Ask(transfer.getKey(), command));
      }
    }
    if (asks.isEmpty()) {
      return expand(haltsOnFailure, new long[workers], then);
    }
    return new Round<>(
        asks,
        Report.Rebalanced.class,
        reports -> expand(haltsOnFailure, countTransfers(asks, reports), then));
  }

  /** Returns how many states each worker has received. */
  private long[] countTransfers(List<Round.Ask> asks, List<Report.Rebalanced> reports) {
    long[] received = new long[workers];
    for (int i = 0; i < asks.size(); i++) {
      long[] states = reports.get(i).states();
      for (int worker = 0; worker < workers; worker++) {
        received[worker] += states[worker];
        counts.transferred(asks.get(i).worker(), worker, states[worker]);
      }
    }
    return received;
  }

  private Round<?> expand(
      boolean haltsOnFailure, long[] received, Function<List<Report.Expanded>, Round<?>> then) {
    long[] remaining = counts.remaining();
    long millis = retains ? balance.sliceMillis(remaining) : sliceMillis;
    List<Round.Ask> asks = new ArrayList<>();
    for (int worker = 0; worker < workers; worker++) {
      if (remaining[worker] > 0) {
        var command =
            new Command.Expand(
                epoch, counts.depth(), millis, haltsOnFailure, retains, received[worker]);
        asks.add(new Round.Ask(worker, command));
      }
    }
    return new Round<>(
        asks,
        Report.Expanded.class,
        reports -> {
          for (int i = 0; i < asks.size(); i++) {
            int worker = asks.get(i).worker();
            Report.Expanded report = reports.get(i);
            balance.measure(worker, remaining[worker] - report.remaining(), report.busyNanos());
            counts.expanded(worker, report);
          }
          return then.apply(reports);
        });
  }
}
