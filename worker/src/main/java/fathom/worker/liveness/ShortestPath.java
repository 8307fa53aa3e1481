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

  private final CycleTask.FindPath task;
  private final long[] goals;

  /** For each place, its parent plus two, and the parent's rank. Zero means unvisited. */
  private final LongArray parents;

  private LongSet nextLevel;
  private long goal = CycleTask.NONE;
  private long goalRank;
  private @Nullable PathSegment path;

  ShortestPath(ProductGraph product, CycleTask.FindPath task) {
    super(product, 2 * product.indexBound());
    this.task = task;
    goals = task.goals().clone();
    Arrays.sort(goals);
    parents = new LongArray(product.graph.cache);
    nextLevel = product.graph.newSet(2 * product.indexBound());
    long passed = task.wanted().length == 0 ? 1 : 0;
    if (task.from() == CycleTask.NONE) {
      try (LongSet initial = product.newSet()) {
        product.moves.automaton.pattern.initial().forEach(at -> product.addInitial(at, initial));
        for (long at = initial.next(0); at >= 0; at = initial.next(at + 1)) {
          arrive(product.nodeAt(at) << 1 | passed, CycleTask.NONE, 0);
        }
      }
    } else if (product.isOwn(task.from())) {
      arrive(task.from() << 1 | passed, CycleTask.NONE, 0);
    }
  }

  /** Goes on to the next level, once this one is drained. */
  void advance() {
    LongSet drained = pending;
    pending = nextLevel;
    nextLevel = drained;
  }

  @Override
  public long width() {
    if (super.width() == 0 && product.graph.isWhole() && goal == CycleTask.NONE) {
      advance();
    }
    return super.width();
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
  public Stepper newStepper(ThreadContext thread) {
    return new Visitor() {
      @Override
      void visit(long index) {
        long place = product.nodeAt(index >>> 1) << 1 | (index & 1);
        long rank = rankOf(place);
        edges.from(index >>> 1, task.allowed());
        while (edges.next()) {
          long target = edges.target();
          if (product.isOwn(target)) {
            arrive(after(place, edges), place, rank);
          } else {
            ByteBuffer batch = thread.outbox().to(product.graph.workerAt(target), 3 * Long.BYTES);
            batch.putLong(after(place, edges)).putLong(place).putLong(rank);
          }
        }
      }

      @Override
      public void receive(ByteBuffer batch) {
        arrive(batch.getLong(), batch.getLong(), batch.getLong());
      }
    };
  }

  /** The place to which the cursor's edge leads. */
  private long after(long place, ProductGraph.EdgeCursor edges) {
    long passed = place & 1;
    for (int word = 0; word < task.wanted().length; word++) {
      passed |= (edges.responses(word) & task.wanted()[word]) == 0 ? 0 : 1;
    }
    return edges.target() << 1 | passed;
  }

  private void arrive(long place, long parent, long rank) {
    long index = indexOf(place);
    long known = parents.lock(2 * index);
    boolean isNew = known == 0;
    boolean isBetter = isNew || (nextLevel.contains(index) && rank < parents.get(2 * index + 1));
    if (isBetter) {
      parents.set(2 * index + 1, rank);
      nextLevel.add(index);
    }
    parents.setRelease(2 * index, isBetter ? parent + 2 : known);
    if (isNew && (place & 1) != 0 && Arrays.binarySearch(goals, place >>> 1) >= 0) {
      offerGoal(place, rankOf(place));
    }
  }

  private synchronized void offerGoal(long place, long rank) {
    if (goal == CycleTask.NONE || rank < goalRank) {
      goal = place;
      goalRank = rank;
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
    ProductGraph.EdgeCursor edges = product.newCursor();
    edges.from(product.indexOf(node), task.allowed());
    while (edges.next()) {
      if (after(place, edges) == after) {
        long[] responses = new long[product.moves.words];
        Arrays.setAll(responses, edges::responses);
        return new PathSegment.Hop(node, high, edges.move().requests(), responses);
      }
    }
    throw new IllegalStateException("no edge joins two nodes of a path");
  }

  @Override
  public TaskResult result() {
    return new TaskResult(nextLevel.count(), null, path);
  }

  @Override
  public void end() {
    super.end();
    parents.close();
    nextLevel.close();
  }
}
