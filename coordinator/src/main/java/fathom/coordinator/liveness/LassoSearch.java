package fathom.coordinator.liveness;

import fathom.coordinator.round.Round;
import fathom.protocol.liveness.CycleTask;
import fathom.protocol.liveness.FairCycleNode;
import fathom.protocol.liveness.PathSegment;
import fathom.protocol.liveness.PathSegment.Hop;
import fathom.protocol.liveness.TaskResult;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Builds a lasso from shortest paths, around an anchor: a node that is known to lie on a fair
 * cycle. Each fairness condition is a request that needs a response. While the cycle has a request
 * without one, it takes the shortest path back to the anchor that passes a response, as far as that
 * response. So it never leaves the anchor's component. The prefix is the shortest path to any node
 * of the cycle.
 */
final class LassoSearch {
  private static final long[] NONE = {};

  private final SuperstepDriver supersteps;
  private final int workers;
  private final FairCycleNode anchor;
  private final BiFunction<long[], Integer, Round<?>> then;
  private final List<Hop> cycle = new ArrayList<>();
  private final BitSet requests;
  private final BitSet responses = new BitSet();

  /** {@code then} takes the path, and the index in it to which its last state leads. */
  LassoSearch(
      SuperstepDriver supersteps,
      int workers,
      FairCycleNode anchor,
      BiFunction<long[], Integer, Round<?>> then) {
    this.supersteps = supersteps;
    this.workers = workers;
    this.anchor = anchor;
    this.then = then;
    requests = BitSet.valueOf(anchor.required());
  }

  Round<?> start() {
    if (anchor.allowed().length > 0) {
      return extend(anchor.node());
    }
    cycle.add(new Hop(anchor.node(), anchor.high(), NONE, NONE));
    return prefix();
  }

  private Round<?> extend(long from) {
    var wanted = (BitSet) requests.clone();
    wanted.andNot(responses);
    if (wanted.isEmpty() && from == anchor.node()) {
      return prefix();
    }
    if (wanted.cardinality() > 1) {
      // Any step would answer this, and most would be a detour.
      wanted.clear(CycleTask.MOVED_BIT);
    }
    long[] goals = {anchor.node()};
    return findPath(
        new CycleTask.FindPath(from, goals, anchor.allowed(), wanted.toLongArray()),
        hops -> {
          int taken = 0;
          while (taken < hops.size() - 1 && !responses.intersects(wanted)) {
            Hop hop = hops.get(taken++);
            cycle.add(hop);
            requests.or(BitSet.valueOf(hop.requests()));
            responses.or(BitSet.valueOf(hop.responses()));
          }
          return extend(hops.get(taken).node());
        });
  }

  private Round<?> prefix() {
    long[] goals = cycle.stream().mapToLong(Hop::node).toArray();
    return findPath(
        new CycleTask.FindPath(CycleTask.NONE, goals, NONE, NONE),
        hops -> {
          int loop = hops.size() - 1;
          long entry = hops.remove(loop).node();
          Collections.rotate(cycle, -cycle.stream().map(Hop::node).toList().indexOf(entry));
          hops.addAll(cycle);
          return then.apply(hops.stream().mapToLong(Hop::high).toArray(), loop);
        });
  }

  /** Runs a path search until it meets a goal, and passes on its hops, the goal last. */
  private Round<?> findPath(CycleTask task, Function<List<Hop>, Round<?>> onward) {
    return supersteps.run(
        task,
        workers,
        results -> {
          List<PathSegment> segments = segmentsOf(results);
          if (!segments.isEmpty()) {
            return backtrack(segments.get(0).rest(), new ArrayList<>(), onward);
          }
          if (results.stream().allMatch(answer -> answer.count() == 0)) {
            throw new IllegalStateException("a fair cycle was found, but no lasso through it");
          }
          return findPath(new CycleTask.Advance(), onward);
        });
  }

  private Round<?> backtrack(
      CycleTask.Backtrack task, List<Hop> hops, Function<List<Hop>, Round<?>> onward) {
    if (task.place() == CycleTask.NONE) {
      Collections.reverse(hops);
      return onward.apply(hops);
    }
    return supersteps.run(
        task,
        workers,
        results -> {
          PathSegment segment = segmentsOf(results).get(0);
          hops.addAll(segment.hops());
          return backtrack(segment.rest(), hops, onward);
        });
  }

  private static List<PathSegment> segmentsOf(List<TaskResult> results) {
    return results.stream().map(TaskResult::path).filter(Objects::nonNull).toList();
  }
}
