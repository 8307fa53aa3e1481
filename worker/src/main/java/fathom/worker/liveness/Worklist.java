package fathom.worker.liveness;

import fathom.protocol.liveness.FairCycleNode;
import fathom.protocol.liveness.TaskResult;
import fathom.worker.liveness.graph.ProductGraph;
import fathom.worker.liveness.paged.LongSet;
import org.jspecify.annotations.Nullable;

/**
 * Visits pending nodes until none is left. Threads claim them a chunk at a time, and cycle through
 * them in the order of their indexes. That is about the order of the breadth-first search, so pages
 * are read in sequence and most edges lead forward.
 *
 * <p>A node that becomes pending again may be visited by two threads at once.
 */
abstract class Worklist implements TaskPhase {
  final ProductGraph product;

  /** Replaced only between steps. */
  LongSet pending;

  private @Nullable FairCycleNode bestAnchor;

  Worklist(ProductGraph product) {
    this(product, product.indexBound());
  }

  /** Makes a list of something else than indexes, which lies below a bound. */
  Worklist(ProductGraph product, long bound) {
    this.product = product;
    pending = product.graph.newSet(bound);
  }

  @Override
  public long width() {
    return pending.markedChunks();
  }

  private synchronized void note(FairCycleNode anchor) {
    bestAnchor = anchor.orShallower(bestAnchor);
  }

  @Override
  public TaskResult result() {
    return new TaskResult(0, bestAnchor, null);
  }

  @Override
  public void end() {
    pending.close();
  }

  /** One thread's visits. */
  abstract class Visitor implements Stepper {
    final ProductGraph.EdgeCursor edges = product.newCursor();
    private @Nullable FairCycleNode anchor;

    abstract void visit(long index);

    /** Notes that a node lies on a fair cycle. */
    final void offerAnchor(long index, long[] allowed) {
      anchor = product.anchor(anchor, index, allowed);
    }

    @Override
    public final boolean step() {
      long chunk = pending.claim();
      if (chunk < 0) {
        return false;
      }
      for (long first = pending.firstOf(chunk); first < pending.firstOf(chunk + 1); ) {
        long bits = pending.takeWord(first);
        if (bits == 0) {
          first += Long.SIZE;
        }
        for (; bits != 0; bits &= bits - 1) {
          visit(first + Long.numberOfTrailingZeros(bits));
        }
      }
      return true;
    }

    @Override
    public final void finish() {
      edges.report();
      if (anchor != null) {
        note(anchor);
      }
    }
  }
}
