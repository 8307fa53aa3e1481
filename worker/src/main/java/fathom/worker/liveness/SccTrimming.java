package fathom.worker.liveness;

import java.nio.ByteBuffer;

/**
 * Clears the suspects that no cycle leads to, in two phases. The first has each edge within a group
 * lower its target's note by one. In the second, a suspect whose note is zero is cleared, and takes
 * its edges back. A message is the target and the group.
 */
final class SccTrimming extends Worklist {
  private final SccCandidates suspects;
  private final SuperstepOutbox post;
  private final boolean clears;
  private final long[] allowed;

  private SccTrimming(SccCandidates suspects, SuperstepOutbox post, boolean clears) {
    super(suspects.product);
    this.suspects = suspects;
    this.post = post;
    this.clears = clears;
    allowed = new long[product.moves.words];
    pending.addAll(suspects.members);
  }

  static SccTrimming counting(SccCandidates suspects, SuperstepOutbox post) {
    return new SccTrimming(suspects, post, false);
  }

  static SccTrimming clearing(SccCandidates suspects, SuperstepOutbox post) {
    return new SccTrimming(suspects, post, true);
  }

  @Override
  void visit(long index) {
    long record = suspects.find(index);
    long group = suspects.group(record);
    if (clears) {
      if (suspects.note(record) != 0) {
        return;
      }
      suspects.clear(index, record);
    }
    steps.from(index, suspects.allowed(record, allowed));
    while (steps.next()) {
      long target = steps.target();
      if (!product.isOwn(target)) {
        post.to(product.graph.workerAt(target), 2 * Long.BYTES).putLong(target).putLong(group);
      } else if (!steps.isLoop()) {
        arrive(target, group);
      }
    }
  }

  @Override
  public void receive(ByteBuffer letter) {
    arrive(letter.getLong(), letter.getLong());
  }

  private void arrive(long node, long group) {
    long index = product.indexOf(node);
    long record = suspects.find(index, group);
    if (record >= 0) {
      long note = suspects.note(record) + (clears ? 1 : -1);
      suspects.setNote(record, note);
      if (note == 0) {
        pending.add(index);
      }
    }
  }
}
