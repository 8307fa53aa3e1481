package fathom.worker.liveness;

import fathom.protocol.liveness.CycleTask;
import fathom.worker.liveness.graph.PairMasks;
import fathom.worker.liveness.paged.LongArray;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Each SCC candidate starts with a colour of its own, and takes the greatest one that reaches it
 * within its group. The node whose own colour that is, is the <em>root</em>. A colour carries the
 * responses on all the paths from its root.
 *
 * <p>The nodes of a cycle end with one colour and the same responses, which include all the
 * cycle's. The responses that come back to a root are exactly those of its strongly connected
 * component.
 *
 * <p>A positive scratch value is the colour, and locking it guards the responses too. A message is
 * the target, the group, the colour and the responses.
 */
final class ColourPropagation extends Worklist {
  private static final int BANDS = 32;

  /** What a positive long has left below the number of a band. */
  private static final int HASH_BITS = 57;

  private final SccCandidates candidates;
  private final CycleTask.PropagateColours task;

  ColourPropagation(SccCandidates candidates, CycleTask.PropagateColours task) {
    super(candidates.product);
    this.candidates = candidates;
    this.task = task;
    pending.addAll(candidates.members, 0);
  }

  /**
   * A node's initial colour. Scrambled colours halve any chain of components in a pass or two, and
   * a node changes its colour only a few times. Every other pass orders colours by band of depth
   * first, which keeps a colour from flooding the components that lie deeper.
   *
   * <p>It is a hash of the node's content, since its number depends on scheduling and the lasso
   * must not. Two nodes with one colour cannot hide a cycle. At worst they suggest one that is not
   * there, and the search for its lasso fails.
   */
  private long ownColour(long index) {
    long state = product.stateAt(index);
    long rest = (long) product.graph.low(state) << 32 | product.automatonStateAt(index);
    long hash = PairMasks.mix(PairMasks.mix(task.pass(), product.graph.high(state)), rest);
    long depth = task.pass() % 2 == 0 ? 0 : product.graph.depth(state);
    return (1 + depth * BANDS / task.depth()) << HASH_BITS | hash >>> -HASH_BITS;
  }

  /** Returns a candidate's colour. The caller must set one again. */
  private long lockColour(long index, long record) {
    long colour = candidates.lockScratch(record);
    return colour > 0 ? colour : ownColour(index);
  }

  @Override
  public Stepper newStepper(ThreadContext thread) {
    return new Propagator(thread.outbox());
  }

  /** Returns the phase that refines the candidates, to run once no colour changes any more. */
  TaskPhase refine() {
    return new Refine();
  }

  private final class Propagator extends Visitor {
    private final SuperstepOutbox.Writer outbox;
    private final long[] allowed = new long[product.moves.words];
    private final long[] carried = new long[allowed.length];
    private final long[] offered = new long[allowed.length];

    Propagator(SuperstepOutbox.Writer outbox) {
      this.outbox = outbox;
    }

    @Override
    void visit(long index) {
      long record = candidates.recordOf(index);
      long group = candidates.group(record);
      long colour = lockColour(index, record);
      for (int word = 0; word < carried.length; word++) {
        carried[word] = candidates.responses(record, word);
      }
      candidates.setScratch(record, colour);
      edges.from(index, candidates.allowed(record, allowed));
      while (edges.next()) {
        for (int word = 0; word < carried.length; word++) {
          offered[word] = carried[word] | edges.responses(word);
        }
        if (edges.isLoop()) {
          boolean grew = !Arrays.equals(offered, carried);
          offer(index, record, colour);
          System.arraycopy(offered, 0, carried, 0, carried.length);
          // Start over, to pass on the new responses. Edges to the same state come first, so only
          // one to another state of the automaton can have been taken already.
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
      // Colours only rise, and so do the responses of each. So most offers fail without the lock.
      long seen = candidates.scratch(record);
      if (seen != LongArray.LOCKED && (colour < seen || (colour == seen && hasOffered(record)))) {
        return false;
      }
      long held = lockColour(index, record);
      boolean changes = colour > held || (colour == held && !hasOffered(record));
      for (int word = 0; changes && word < offered.length; word++) {
        long kept = colour == held ? candidates.responses(record, word) : 0;
        candidates.setResponses(record, word, kept | offered[word]);
      }
      candidates.setScratch(record, Math.max(colour, held));
      return changes;
    }

    private boolean hasOffered(long record) {
      for (int word = 0; word < offered.length; word++) {
        if ((offered[word] & ~candidates.responses(record, word)) != 0) {
          return false;
        }
      }
      return true;
    }
  }

  /**
   * A candidate is now allowed only the requests whose responses reached it, and is removed if that
   * leaves it no edge. Those with the same colour and requests make a group. A root that has lost
   * no request lies on a fair cycle.
   */
  private final class Refine extends Worklist {
    Refine() {
      super(candidates.product);
      pending.addAll(candidates.members, 0);
    }

    @Override
    public Stepper newStepper(ThreadContext thread) {
      long[] allowed = new long[product.moves.words];
      long[] answered = new long[allowed.length];
      return new Visitor() {
        @Override
        void visit(long index) {
          long record = candidates.recordOf(index);
          long colour = candidates.scratch(record);
          long group = PairMasks.mix(0, colour);
          candidates.allowed(record, allowed);
          for (int word = 0; word < answered.length; word++) {
            answered[word] = allowed[word] & candidates.responses(record, word);
            group = PairMasks.mix(group, answered[word]);
          }
          if (Arrays.equals(answered, allowed) && colour == ownColour(index)) {
            offerAnchor(index, allowed);
          }
          if (PairMasks.contains(answered, product.moves.required)) {
            candidates.reset(record, group, answered);
          } else {
            candidates.remove(index);
          }
        }
      };
    }
  }
}
