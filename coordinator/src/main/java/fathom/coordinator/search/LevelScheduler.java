package fathom.coordinator.search;

import fathom.coordinator.round.Round;
import fathom.coordinator.round.RunPolicy;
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
  /** The least loan is this part of what makes a level wide. */
  private static final int LOANS_IN_WIDE = 8;

  private final long epoch;
  private final int workers;
  private final long sliceMillis;
  private final long wideStates;
  private final SearchCounts tally;
  private final LoadBalance balance;
  private boolean isMovable;
  private boolean keeps;

  LevelScheduler(long epoch, int workers, RunPolicy policy, SearchCounts tally) {
    this.epoch = epoch;
    this.workers = workers;
    this.tally = tally;
    sliceMillis = policy.slice().toMillis();
    wideStates = policy.wideStates();
    balance = new LoadBalance(workers, sliceMillis, wideStates / LOANS_IN_WIDE + 1);
  }

  /** Says whether only its owner may expand a state, as it must to log edges for liveness. */
  void bindToOwners(boolean isBound) {
    isMovable = workers > 1 && !isBound;
  }

  /** Whether the successors of the level in hand stay with the workers that find them. */
  boolean keeps() {
    return keeps;
  }

  /** Decides that for a level that has just been settled. */
  void begin() {
    keeps = isMovable && tally.level(0) >= wideStates * workers;
  }

  /** A restored level that has candidates goes on as it began. */
  void resume(List<Report.Restored> reports) {
    if (tally.candidates() == 0) {
      begin();
    } else {
      keeps = reports.stream().anyMatch(report -> report.retained() > 0);
    }
  }

  /** Has each worker take the new ones among the candidates that it kept. */
  Round<?> adopt(int depth, List<Report.Deduplicated> settled, Supplier<Round<?>> then) {
    long[] expected = new long[workers];
    for (Report.Deduplicated report : settled) {
      Arrays.setAll(expected, worker -> expected[worker] + report.freshBySender()[worker]);
    }
    return Round.all(
        workers,
        worker -> new Command.PromoteRetained(epoch, depth, expected[worker]),
        Report.Promoted.class,
        reports -> {
          for (int worker = 0; worker < workers; worker++) {
            tally.adopted(worker, expected[worker], reports.get(worker).states());
          }
          return then.get();
        });
  }

  /** Expands one slice, after any loans that are due. Its reports are in the tally by the end. */
  Round<?> slice(boolean haltsOnFailure, Function<List<Report.Expanded>, Round<?>> then) {
    List<Round.Ask> asks = new ArrayList<>();
    if (isMovable) {
      for (var loan : balance.loans(tally.remaining()).entrySet()) {
        var command = new Command.Rebalance(epoch, tally.depth(), loan.getValue());
        asks.add(new Round.Ask(loan.getKey(), command));
      }
    }
    if (asks.isEmpty()) {
      return expand(haltsOnFailure, new long[workers], then);
    }
    return new Round<>(
        asks,
        Report.Rebalanced.class,
        reports -> expand(haltsOnFailure, lent(asks, reports), then));
  }

  /** Returns how many states each worker has borrowed. */
  private long[] lent(List<Round.Ask> asks, List<Report.Rebalanced> reports) {
    long[] borrowed = new long[workers];
    for (int i = 0; i < asks.size(); i++) {
      long[] states = reports.get(i).states();
      for (int worker = 0; worker < workers; worker++) {
        borrowed[worker] += states[worker];
        tally.lent(asks.get(i).worker(), worker, states[worker]);
      }
    }
    return borrowed;
  }

  private Round<?> expand(
      boolean haltsOnFailure, long[] borrowed, Function<List<Report.Expanded>, Round<?>> then) {
    long[] remaining = tally.remaining();
    long millis = keeps ? balance.sliceMillis(remaining) : sliceMillis;
    List<Round.Ask> asks = new ArrayList<>();
    for (int worker = 0; worker < workers; worker++) {
      if (remaining[worker] > 0) {
        var command =
            new Command.Expand(
                epoch, tally.depth(), millis, haltsOnFailure, keeps, borrowed[worker]);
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
            tally.expanded(worker, report);
          }
          return then.apply(reports);
        });
  }
}
