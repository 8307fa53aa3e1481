package fathom.worker.liveness;

import fathom.protocol.liveness.CycleTask;
import fathom.protocol.liveness.PathSegment;
import fathom.protocol.liveness.TaskResult;
import fathom.worker.liveness.graph.ProductGraph;
import fathom.worker.liveness.paged.LongArray;
import fathom.worker.liveness.paged.LongSet;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds a shortest path for a lasso, breadth-first. A <em>place</em> is a node shifted left by one
 * bit, which says whether the path has passed a wanted response. A message is a place, its parent
 * and the parent's rank.
 */
final class ShortestPath extends Worklist {
  private final SuperstepOutbox outbox;
  private final CycleTask.FindPath task;
  private final long[] goals;

  /** For each place, its parent plus two, and the parent's rank. Zero means unvisited. */
  private final LongArray parents;

  private final LongSet nextLevel;
  private long goal = CycleTask.NONE;
  private @Nullable PathSegment path;

  ShortestPath(ProductGraph product, SuperstepOutbox outbox, CycleTask.FindPath task) {
    super(product);
    this.outbox = outbox;
    this.task = task;
    goals = task.goals().clone();
    Arrays.sort(goals);
    parents = new LongArray(product.graph.cache);
    nextLevel = new LongSet(product.graph.cache);
    long passed = task.wanted().length == 0 ? 1 : 0;
    if (task.from() == CycleTask.NONE) {
      for (int state : product.moves.automaton.pattern.initial()) {
        product.forInitial(
            state, at -> arrive(product.nodeAt(at) << 1 | passed, CycleTask.NONE, 0));
      }
    } else if (product.isOwn(task.from())) {
      arrive(task.from() << 1 | passed, CycleTask.NONE, 0);
    }
  }

  void advance() {
    for (long index = nextLevel.next(0); index >= 0; index = nextLevel.next(index)) {
      nextLevel.remove(index);
      pending.add(index);
    }
  }

  @Override
  public boolean work() {
    if (!super.work() && product.graph.isWhole() && goal == CycleTask.NONE) {
      advance();
    }
    return pending.size() > 0;
  }

  private long indexOf(long place) {
    return product.indexOf(place >>> 1) << 1 | (place & 1);
  }

  /** Orders places by their content, so that the path does not depend on scheduling. */
  private long rankOf(long place) {
    long node = place >>> 1;
    long high = product.graph.high(product.graph.stateAt(node));
    return high + 2L * ProductGraph.automatonStateOf(node) + (place & 1);
  }

  @Override
  void visit(long index) {
    long place = product.nodeAt(index >>> 1) << 1 | (index & 1);
    long rank = rankOf(place);
    edges.from(index >>> 1, task.allowed());
    while (edges.next()) {
      long target = edges.target();
      if (product.isOwn(target)) {
        arrive(after(place), place, rank);
      } else {
        ByteBuffer batch = outbox.to(product.graph.workerAt(target), 3 * Long.BYTES);
        batch.putLong(after(place)).putLong(place).putLong(rank);
      }
    }
  }

  /** The place to which the current edge leads. */
  private long after(long place) {
    long passed = place & 1;
    for (int word = 0; word < task.wanted().length; word++) {
      passed |= (edges.responses(word) & task.wanted()[word]) == 0 ? 0 : 1;
    }
    return edges.target() << 1 | passed;
  }

  @Override
  public void receive(ByteBuffer batch) {
    arrive(batch.getLong(), batch.getLong(), batch.getLong());
  }

  private void arrive(long place, long parent, long rank) {
    long index = indexOf(place);
    boolean isNew = parents.get(2 * index) == 0;
    if (isNew || (nextLevel.contains(index) && rank < parents.get(2 * index + 1))) {
      parents.set(2 * index, parent + 2);
      parents.set(2 * index + 1, rank);
      nextLevel.add(index);
    }
    boolean isGoal = isNew && (place & 1) != 0 && Arrays.binarySearch(goals, place >>> 1) >= 0;
    if (isGoal && (goal == CycleTask.NONE || rankOf(place) < rankOf(goal))) {
      goal = place;
      path = new PathSegment(List.of(), new CycleTask.Backtrack(goal, CycleTask.NONE));
    }
  }

  void backtrack(CycleTask.Backtrack from) {
    List<PathSegment.Hop> hops = new ArrayList<>();
    long place = from.place();
    long after = from.after();
    while (place != CycleTask.NONE && product.isOwn(place >>> 1)) {
      hops.add(hop(place, after));
      after = place;
      place = parents.get(2 * indexOf(place)) - 2;
    }
    path = hops.isEmpty() ? null : new PathSegment(hops, new CycleTask.Backtrack(place, after));
  }

  private PathSegment.Hop hop(long place, long after) {
    long node = place >>> 1;
    long high = product.graph.high(product.graph.stateAt(node));
    if (after == CycleTask.NONE) {
      return new PathSegment.Hop(node, high, new long[0], new long[0]);
    }
    edges.from(product.indexOf(node), task.allowed());
    while (edges.next()) {
      if (after(place) == after) {
        long[] responses = new long[product.moves.words];
        Arrays.setAll(responses, edges::responses);
        return new PathSegment.Hop(node, high, edges.move().requests(), responses);
      }
    }
    throw new IllegalStateException("no edge joins two nodes of a path");
  }

  @Override
  public TaskResult result() {
    return new TaskResult(nextLevel.size(), null, path);
  }

  @Override
  public void end() {
    super.end();
    parents.close();
    nextLevel.close();
  }
}
