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
 * Rebuilds the traces to some violations or goals. It follows their parent links across the shards,
 * all of them together and one depth in a round, and then has a worker replay each path against the
 * model.
 */
final class TraceReconstruction {
  private final ShardMap shards;
  private final long epoch;
  private final List<ViolationSite> sites;
  private final Function<List<Violation>, Round<?>> then;

  /** For each site, the state at each depth; depth 1 is at index 0. */
  private final List<long[]> paths = new ArrayList<>();

  private final List<Violation> violations = new ArrayList<>();

  TraceReconstruction(
      ShardMap shards,
      long epoch,
      List<ViolationSite> sites,
      Function<List<Violation>, Round<?>> then) {
    this.shards = shards;
    this.epoch = epoch;
    this.sites = sites;
    this.then = then;
  }

  Round<?> start() {
    int deepest = 0;
    for (ViolationSite site : sites) {
      long[] path = new long[site.depth()];
      if (path.length > 0) {
        path[path.length - 1] = site.state();
      }
      paths.add(path);
      deepest = Math.max(deepest, path.length);
    }
    return findParents(deepest);
  }

  private Round<?> findParents(int depth) {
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
          return findParents(depth - 1);
        });
  }

  private Round<?> replay() {
    int next = violations.size();
    if (next == sites.size()) {
      return then.apply(List.copyOf(violations));
    }
    var command = new Command.Replay(epoch, paths.get(next), sites.get(next).finding());
    return Round.one(
        command,
        Report.Replayed.class,
        reports -> {
          violations.add(new Violation(command.finding(), reports.get(0).trace()));
          return replay();
        });
  }
}
