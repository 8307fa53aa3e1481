package fathom.worker.liveness;

import java.nio.ByteBuffer;

/**
 * Removes the SCC candidates that no cycle leads to, in two phases. The first counts each
 * candidate's incoming edges within its group, as a negative scratch value. The second removes each
 * candidate that has none, and subtracts its outgoing edges from their targets' counts. A message
 * is the target and the group.
 */
final class SccTrimming extends Worklist {
  private final SccCandidates candidates;
  private final SuperstepOutbox outbox;
  private final boolean clears;
  private final long[] allowed;

  /** Makes the second phase if {@code clears} is set, and otherwise the first. */
  SccTrimming(SccCandidates candidates, SuperstepOutbox outbox, boolean clears) {
    super(candidates.product);
    this.candidates = candidates;
    this.outbox = outbox;
    this.clears = clears;
    allowed = new long[product.moves.words];
    pending.addAll(candidates.members);
  }

  @Override
  void visit(long index) {
    long record = candidates.find(index);
    long group = candidates.group(record);
    if (clears) {
      if (candidates.scratch(record) != 0) {
        return;
      }
      candidates.clear(index, record);
    }
    edges.from(index, candidates.allowed(record, allowed));
    while (edges.next()) {
      long target = edges.target();
      if (!product.isOwn(target)) {
        outbox.to(product.graph.workerAt(target), 2 * Long.BYTES).putLong(target).putLong(group);
      } else if (!edges.isLoop()) {
        arrive(target, group);
      }
    }
  }

  @Override
  public void receive(ByteBuffer batch) {
    arrive(batch.getLong(), batch.getLong());
  }

  private void arrive(long node, long group) {
    long index = product.indexOf(node);
    long record = candidates.find(index, group);
    if (record >= 0) {
      long scratch = candidates.scratch(record) + (clears ? 1 : -1);
      candidates.setScratch(record, scratch);
      if (scratch == 0) {
        pending.add(index);
      }
    }
  }
}
