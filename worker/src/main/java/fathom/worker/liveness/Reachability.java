package fathom.worker.liveness;

import fathom.worker.liveness.graph.AutomatonFacts;
import fathom.worker.liveness.graph.LabelTransitions.Move;
import fathom.worker.liveness.graph.PairMasks;
import fathom.worker.liveness.graph.ProductGraph;
import fathom.worker.liveness.graph.ProductGraph.EdgeCursor;
import fathom.worker.liveness.paged.LongSet;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the nodes of the product that its initial nodes reach. It also tests for each whether
 * staying there for ever is fair, so that later phases need only find cycles of two nodes or more.
 */
final class Reachability extends Worklist {
  /** The nodes from which a cycle could go on to another. They outlast this phase. */
  final LongSet candidates;

  private final LongSet reached;
  private final boolean[] isEverywhere;

  Reachability(ProductGraph product) {
    super(product);
    candidates = product.newSet();
    reached = product.newSet();
    AutomatonFacts automaton = product.moves.automaton;
    isEverywhere = new boolean[automaton.pattern.states()];
    for (int state : automaton.pattern.initial()) {
      isEverywhere[state] = automaton.isEverywhere(state);
      if (isEverywhere[state]) {
        long first = product.indexOf(state, 0);
        pending.addRange(first, first + product.graph.states());
      } else {
        product.addInitial(state, reached);
      }
    }
    pending.addAll(reached, 0);
  }

  @Override
  public Stepper newStepper(ThreadContext thread) {
    return new Flooder(thread.outbox());
  }

  @Override
  public void end() {
    super.end();
    reached.close();
  }

  private final class Flooder extends Visitor {
    private final SuperstepOutbox.Writer outbox;
    private final List<Move> loops = new ArrayList<>();
    private final long[] answered = new long[product.moves.words];

    Flooder(SuperstepOutbox.Writer outbox) {
      this.outbox = outbox;
    }

    @Override
    void visit(long index) {
      boolean goesOn = false;
      loops.clear();
      edges.from(index, EdgeCursor.ANY);
      while (edges.next()) {
        Move move = edges.move();
        if (!edges.isLoop()) {
          goesOn |= move.isCyclic();
          if (!isEverywhere[move.to()]) {
            send(edges.target());
          }
        } else if (move.isCyclic()) {
          loops.add(move);
        }
      }
      if (goesOn) {
        candidates.add(index);
      }
      if (areLoopsFair()) {
        offerAnchor(index, EdgeCursor.ANY);
      }
    }

    private void send(long node) {
      if (product.isOwn(node)) {
        arrive(product.indexOf(node));
      } else {
        outbox.to(product.graph.workerAt(node), Long.BYTES).putLong(node);
      }
    }

    @Override
    public void receive(ByteBuffer batch) {
      arrive(product.indexOf(batch.getLong()));
    }

    private void arrive(long index) {
      if (!reached.contains(index) && reached.add(index)) {
        pending.add(index);
      }
    }

    /**
     * Drops each self-loop with a request that no self-loop responds to, until the rest are fair.
     */
    private boolean areLoopsFair() {
      for (int before = 0; before != loops.size(); ) {
        before = loops.size();
        for (int word = 0; word < answered.length; word++) {
          answered[word] = 0;
          for (int i = 0; i < before; i++) {
            answered[word] |= loops.get(i).responses()[word];
          }
        }
        for (int i = before - 1; i >= 0; i--) {
          if (!PairMasks.contains(answered, loops.get(i).requests())) {
            loops.remove(i);
          }
        }
      }
      return !loops.isEmpty();
    }
  }
}
