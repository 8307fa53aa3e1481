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
  private final boolean clears;

  /** Makes the second phase if {@code clears} is set, and otherwise the first. */
  SccTrimming(SccCandidates candidates, boolean clears) {
    super(candidates.product);
    this.candidates = candidates;
    this.clears = clears;
    pending.addAll(candidates.members, 0);
  }

  @Override
  public Stepper newStepper(ThreadContext thread) {
    return new Trimmer(thread.outbox());
  }

  private final class Trimmer extends Visitor {
    private final SuperstepOutbox.Writer outbox;
    private final long[] allowed = new long[product.moves.words];

    Trimmer(SuperstepOutbox.Writer outbox) {
      this.outbox = outbox;
    }

    @Override
    void visit(long index) {
      long record = candidates.recordOf(index);
      // Only the thread that removes a node subtracts its edges.
      if (clears && (candidates.scratch(record) != 0 || !candidates.remove(index))) {
        return;
      }
      long group = candidates.group(record);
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
      if (record >= 0 && candidates.addToScratch(record, clears ? 1 : -1) == 0) {
        pending.add(index);
      }
    }
  }
}
