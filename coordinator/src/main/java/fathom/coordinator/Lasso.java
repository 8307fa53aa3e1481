package fathom.coordinator;

import fathom.protocol.cycles.Anchor;
import fathom.protocol.cycles.Answer;
import fathom.protocol.cycles.Task;
import fathom.protocol.cycles.Trail;
import fathom.protocol.cycles.Trail.Hop;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Builds a lasso around an anchor, of shortest walks. While the cycle has a request without a
 * response, it takes the shortest way back to the anchor that passes one, as far as that response.
 * So it never leaves the anchor's component. The prefix is the shortest way to any of its nodes.
 */
final class Lasso {
  private static final long[] NONE = {};

  private final Conductor conductor;
  private final int workers;
  private final Anchor anchor;
  private final BiFunction<long[], Integer, Round<?>> then;
  private final List<Hop> cycle = new ArrayList<>();
  private final BitSet requests;
  private final BitSet responses = new BitSet();

  /** {@code then} takes the path, and the index in it to which its last state leads. */
  Lasso(
      Conductor conductor, int workers, Anchor anchor, BiFunction<long[], Integer, Round<?>> then) {
    this.conductor = conductor;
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
      wanted.clear(Task.MOVED_BIT);
    }
    long[] goals = {anchor.node()};
    return walk(
        new Task.Seek(from, goals, anchor.allowed(), wanted.toLongArray()),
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
    return walk(
        new Task.Seek(Task.NONE, goals, NONE, NONE),
        hops -> {
          int loop = hops.size() - 1;
          long entry = hops.remove(loop).node();
          Collections.rotate(cycle, -cycle.stream().map(Hop::node).toList().indexOf(entry));
          hops.addAll(cycle);
          return then.apply(hops.stream().mapToLong(Hop::high).toArray(), loop);
        });
  }

  /** Runs a walk's tasks until it meets a goal, and hands on its hops, the goal last. */
  private Round<?> walk(Task task, Function<List<Hop>, Round<?>> onward) {
    return conductor.run(
        task,
        workers,
        answers -> {
          List<Trail> trails = trailsOf(answers);
          if (!trails.isEmpty()) {
            return backtrack(trails.get(0).rest(), new ArrayList<>(), onward);
          }
          if (answers.stream().allMatch(answer -> answer.count() == 0)) {
            throw new IllegalStateException("a fair cycle was found, but no lasso through it");
          }
          return walk(new Task.Advance(), onward);
        });
  }

  private Round<?> backtrack(
      Task.Backtrack task, List<Hop> hops, Function<List<Hop>, Round<?>> onward) {
    if (task.place() == Task.NONE) {
      Collections.reverse(hops);
      return onward.apply(hops);
    }
    return conductor.run(
        task,
        workers,
        answers -> {
          Trail trail = trailsOf(answers).get(0);
          hops.addAll(trail.hops());
          return backtrack(trail.rest(), hops, onward);
        });
  }

  private static List<Trail> trailsOf(List<Answer> answers) {
    return answers.stream().map(Answer::trail).filter(Objects::nonNull).toList();
  }
}
