package fathom.worker.liveness;

import fathom.protocol.liveness.CycleTask;
import fathom.protocol.liveness.FairCycleNode;
import fathom.protocol.liveness.TaskResult;
import fathom.worker.liveness.graph.PairMasks;
import fathom.worker.liveness.graph.ProductGraph;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Each SCC candidate starts with a unique colour, and takes the greatest one that reaches it within
 * its group. The node whose own colour that is, is the <em>root</em>. A colour carries the
 * responses on all the paths from its root.
 *
 * <p>The nodes of a cycle end with one colour and the same responses, which include all the
 * cycle's. The responses that come back to a root are exactly those of its strongly connected
 * component.
 *
 * <p>A positive scratch value is the colour. A message is the target, the group, the colour and the
 * responses.
 */
final class ColourPropagation extends Worklist {
  private static final long NODE_MASK = (1L << ProductGraph.NODE_BITS) - 1;
  private static final int BANDS = 32;

  private final SccCandidates candidates;
  private final SuperstepOutbox outbox;
  private final CycleTask.PropagateColours task;
  private final long[] allowed;
  private final long[] carried;
  private final long[] offered;

  ColourPropagation(
      SccCandidates candidates, SuperstepOutbox outbox, CycleTask.PropagateColours task) {
    super(candidates.product);
    this.candidates = candidates;
    this.outbox = outbox;
    this.task = task;
    allowed = new long[product.moves.words];
    carried = new long[allowed.length];
    offered = new long[allowed.length];
    pending.addAll(candidates.members);
  }

  /**
   * A node's initial colour, which no other node has. Scrambled colours halve any chain of
   * components in a pass or two, and a node changes its colour only a few times. Every other pass
   * orders colours by band of depth first, which keeps a colour from flooding the components that
   * lie deeper.
   */
  private long ownColour(long index) {
    long colour = (product.nodeAt(index) + task.pass()) * 0xFF51AFD7ED558CCDL & NODE_MASK;
    colour = (colour ^ colour >>> 23) * 0xC4CEB9FE1A85EC53L & NODE_MASK;
    long depth = task.pass() % 2 == 0 ? 0 : product.graph.depth(product.stateAt(index));
    return (1 + depth * BANDS / task.depth()) << ProductGraph.NODE_BITS | (colour ^ colour >>> 25);
  }

  private long colour(long index, long record) {
    long colour = candidates.scratch(record);
    if (colour <= 0) {
      colour = ownColour(index);
      candidates.setScratch(record, colour);
    }
    return colour;
  }

  @Override
  void visit(long index) {
    long record = candidates.find(index);
    long group = candidates.group(record);
    long colour = colour(index, record);
    for (int word = 0; word < carried.length; word++) {
      carried[word] = candidates.responses(record, word);
    }
    edges.from(index, candidates.allowed(record, allowed));
    while (edges.next()) {
      for (int word = 0; word < carried.length; word++) {
        offered[word] = carried[word] | edges.responses(word);
      }
      if (edges.isLoop()) {
        boolean grew = offer(index, record, colour);
        System.arraycopy(offered, 0, carried, 0, carried.length);
        // Start over, to pass on the new responses. Edges to the same state come first, so only one
        // to another state of the automaton can have been taken already.
        if (grew && product.moves.automaton.pattern.states() > 1) {
          edges.from(index, allowed);
        }
      } else {
        send(edges.target(), group, colour);
      }
    }
  }

  private void send(long node, long group, long colour) {
    if (product.isOwn(node)) {
      arrive(node, group, colour);
      return;
    }
    ByteBuffer batch = outbox.to(product.graph.workerAt(node), (3 + offered.length) * Long.BYTES);
    batch.putLong(node).putLong(group).putLong(colour);
    for (long word : offered) {
      batch.putLong(word);
    }
  }

  @Override
  public void receive(ByteBuffer batch) {
    long node = batch.getLong();
    long group = batch.getLong();
    long colour = batch.getLong();
    for (int word = 0; word < offered.length; word++) {
      offered[word] = batch.getLong();
    }
    arrive(node, group, colour);
  }

  private void arrive(long node, long group, long colour) {
    long index = product.indexOf(node);
    long record = candidates.find(index, group);
    if (record >= 0 && offer(index, record, colour)) {
      pending.add(index);
    }
  }

  /** Offers a candidate a colour with {@link #offered}, and says whether that changed it. */
  private boolean offer(long index, long record, long colour) {
    long held = colour(index, record);
    if (colour < held) {
      return false;
    }
    boolean changes = colour > held;
    if (changes) {
      candidates.setScratch(record, colour);
    }
    for (int word = 0; word < offered.length; word++) {
      long before = candidates.responses(record, word);
      long after = colour > held ? offered[word] : before | offered[word];
      if (after != before) {
        candidates.setResponses(record, word, after);
        changes = true;
      }
    }
    return changes;
  }

  /** Returns the phase that refines the candidates, to run once no colour changes any more. */
  TaskPhase refine() {
    return new Refine();
  }

  /**
   * A candidate is now allowed only the requests whose responses reached it, and is removed if that
   * leaves it no edge. Those with the same colour and requests make a group. A root that has lost
   * no request lies on a fair cycle.
   */
  private final class Refine extends Worklist {
    private @Nullable FairCycleNode anchor;

    Refine() {
      super(candidates.product);
      pending.addAll(candidates.members);
    }

    @Override
    void visit(long index) {
      long record = candidates.find(index);
      long group = PairMasks.mix(0, candidates.scratch(record));
      candidates.allowed(record, allowed);
      for (int word = 0; word < carried.length; word++) {
        carried[word] = allowed[word] & candidates.responses(record, word);
        group = PairMasks.mix(group, carried[word]);
      }
      if (Arrays.equals(carried, allowed) && candidates.scratch(record) == ownColour(index)) {
        anchor = product.anchor(anchor, index, allowed);
      }
      if (PairMasks.contains(carried, product.moves.required)) {
        candidates.reset(record, group, carried);
      } else {
        candidates.clear(index, record);
      }
    }

    @Override
    public TaskResult result() {
      return new TaskResult(0, anchor, null);
    }
  }
}
