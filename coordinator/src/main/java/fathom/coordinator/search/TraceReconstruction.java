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
 * all of them together and in each round as far as one worker owns them, and then has a worker
 * replay each path against the model.
 */
final class TraceReconstruction {
  private final ShardMap shards;
  private final long epoch;
  private final List<ViolationSite> sites;
  private final Function<List<Violation>, Round<?>> then;

  /** One for each site. */
  private final List<PartialPath> paths = new ArrayList<>();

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

  /** The state at each depth, with depth 1 at index 0. It is filled in from the end. */
  private static final class PartialPath {
    private final long[] states;

    /** The least depth whose state is known. */
    private int depth;

    PartialPath(ViolationSite site) {
      states = new long[site.depth()];
      depth = site.depth();
      if (depth > 0) {
        states[depth - 1] = site.state();
      }
    }

    long first() {
      return states[depth - 1];
    }

    void prepend(long[] ancestors) {
      for (long ancestor : ancestors) {
        depth--;
        states[depth - 1] = ancestor;
      }
    }
  }

  Round<?> start() {
    sites.forEach(site -> paths.add(new PartialPath(site)));
    return findParents();
  }

  private Round<?> findParents() {
    SortedMap<Integer, List<PartialPath>> byOwner = new TreeMap<>();
    for (PartialPath path : paths) {
      if (path.depth > 1) {
        byOwner.computeIfAbsent(shards.ownerOf(path.first()), o -> new ArrayList<>()).add(path);
      }
    }
    if (byOwner.isEmpty()) {
      return replay();
    }
    List<Round.Ask> asks = new ArrayList<>();
    byOwner.forEach(
        (owner, owned) -> {
          int depth = owned.stream().mapToInt(path -> path.depth).min().orElseThrow();
          List<Long> states = owned.stream().map(PartialPath::first).toList();
          asks.add(new Round.Ask(owner, new Command.FindParents(epoch, depth, states)));
        });
    return new Round<>(
        asks,
        Report.Parents.class,
        reports -> {
          Iterator<Report.Parents> report = reports.iterator();
          for (List<PartialPath> owned : byOwner.values()) {
            Iterator<long[]> ancestors = report.next().ancestors().iterator();
            owned.forEach(path -> path.prepend(ancestors.next()));
          }
          return findParents();
        });
  }

  private Round<?> replay() {
    int next = violations.size();
    if (next == sites.size()) {
      return then.apply(List.copyOf(violations));
    }
    var command = new Command.Replay(epoch, paths.get(next).states, sites.get(next).finding());
    return Round.one(
        command,
        Report.Replayed.class,
        reports -> {
          violations.add(new Violation(command.finding(), reports.get(0).trace()));
          return replay();
        });
  }
}
