package fathom.worker.liveness;

import fathom.worker.liveness.graph.ProductGraph;
import fathom.worker.liveness.graph.ProductGraph.EdgeCursor;
import fathom.worker.liveness.paged.LongSet;

/**
 * Visits pending nodes until none is left. It cycles through them in the order of their indexes,
 * which is about that of the breadth-first search, so that pages are read in sequence and most
 * edges lead forward.
 */
abstract class Worklist implements TaskPhase {
  static final int NODES_PER_STEP = 128;

  final ProductGraph product;
  final EdgeCursor edges;
  final LongSet pending;
  private long cursor;

  Worklist(ProductGraph product) {
    this.product = product;
    edges = product.edges;
    pending = new LongSet(product.graph.cache);
  }

  abstract void visit(long index);

  @Override
  public boolean work() {
    for (int i = 0; i < NODES_PER_STEP && pending.size() > 0; i++) {
      long next = pending.next(cursor);
      cursor = next >= 0 ? next : pending.next(0);
      pending.remove(cursor);
      visit(cursor);
    }
    return pending.size() > 0;
  }

  @Override
  public void end() {
    pending.close();
  }
}
