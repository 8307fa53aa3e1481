package fathom.coordinator.search;

import fathom.coordinator.round.Round;
import fathom.protocol.Result.Violation;
import fathom.protocol.checkpoint.ViolationSite;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.protocol.control.ShardMap;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Rebuilds the traces of some endings. It follows their parent links across the shards, all of them
 * together and one depth in a round, and then has a worker replay each path against the model.
 */
final class TraceReconstruction {
  private final ShardMap shards;
  private final long epoch;
  private final List<ViolationSite> endings;
  private final Function<List<Violation>, Round<?>> then;

  /** For each ending, the state at each depth; depth 1 is at index 0. */
  private final List<long[]> paths = new ArrayList<>();

  private final List<Violation> violations = new ArrayList<>();

  TraceReconstruction(
      ShardMap shards,
      long epoch,
      List<ViolationSite> endings,
      Function<List<Violation>, Round<?>> then) {
    this.shards = shards;
    this.epoch = epoch;
    this.endings = endings;
    this.then = then;
  }

  Round<?> start() {
    int deepest = 0;
    for (ViolationSite ending : endings) {
      long[] path = new long[ending.depth()];
      if (path.length > 0) {
        path[path.length - 1] = ending.state();
      }
      paths.add(path);
      deepest = Math.max(deepest, path.length);
    }
    return climb(deepest);
  }

  private Round<?> climb(int depth) {
    if (depth <= 1) {
      return replay();
    }
    SortedMap<Integer, List<long[]>> byOwner = new TreeMap<>();
    for (long[] path : paths) {
      if (path.length >= depth) {
        byOwner.computeIfAbsent(shards.ownerOf(path[depth - 1]), o -> new ArrayList<>()).add(path);
      }
    }
    List<Round.Ask> asks = new ArrayList<>();
    byOwner.forEach(
        (owner, owned) -> {
          List<Long> states = owned.stream().map(path -> path[depth - 1]).toList();
          asks.add(new Round.Ask(owner, new Command.FindParents(epoch, depth, states)));
        });
    return new Round<>(
        asks,
        Report.Parents.class,
        reports -> {
          Iterator<Report.Parents> report = reports.iterator();
          for (List<long[]> owned : byOwner.values()) {
            Iterator<Long> parent = report.next().parents().iterator();
            owned.forEach(path -> path[depth - 2] = parent.next());
          }
          return climb(depth - 1);
        });
  }

  private Round<?> replay() {
    int next = violations.size();
    if (next == endings.size()) {
      return then.apply(List.copyOf(violations));
    }
    var command = new Command.Replay(epoch, paths.get(next), endings.get(next).finding());
    return Round.one(
        command,
        Report.Replayed.class,
        reports -> {
          violations.add(new Violation(command.finding(), reports.get(0).trace()));
          return replay();
        });
  }
}
