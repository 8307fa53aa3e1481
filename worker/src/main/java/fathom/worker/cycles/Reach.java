package fathom.worker.cycles;

import fathom.protocol.cycles.Anchor;
import fathom.protocol.cycles.Answer;
import fathom.worker.cycles.Moves.Move;
import fathom.worker.paged.LongSet;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Floods the product from its initial nodes. Each node decides for itself whether staying there for
 * ever is fair, so that later phases need only look for cycles of two nodes or more.
 */
final class Reach extends Sweep {
  /** The nodes from which a cycle could go on to another. They outlast this phase. */
  final LongSet candidates;

  private final Post post;
  private final LongSet reached;
  private final boolean[] isEverywhere;
  private final List<Move> loops = new ArrayList<>();
  private final long[] answered;
  private @Nullable Anchor anchor;

  Reach(Product product, Post post) {
    super(product);
    this.post = post;
    candidates = new LongSet(product.graph.cache);
    reached = new LongSet(product.graph.cache);
    answered = new long[product.moves.words];
    Automaton automaton = product.moves.automaton;
    isEverywhere = new boolean[automaton.pattern.states()];
    for (int state : automaton.pattern.initial()) {
      isEverywhere[state] = automaton.isEverywhere(state);
      if (isEverywhere[state]) {
        long first = product.indexOf(state, 0);
        pending.addRange(first, first + product.graph.states());
      } else {
        product.forInitial(state, this::arrive);
      }
    }
  }

  private void arrive(long index) {
    if (reached.add(index)) {
      pending.add(index);
    }
  }

  @Override
  void visit(long index) {
    boolean goesOn = false;
    loops.clear();
    steps.from(index, Steps.ANY);
    while (steps.next()) {
      Move move = steps.move();
      if (!steps.isLoop()) {
        goesOn |= move.isCyclic();
        if (!isEverywhere[move.to()]) {
          send(steps.target());
        }
      } else if (move.isCyclic()) {
        loops.add(move);
      }
    }
    if (goesOn) {
      candidates.add(index);
    }
    if (areLoopsFair()) {
      anchor = product.anchor(anchor, index, Steps.ANY);
    }
  }

  private void send(long node) {
    if (product.isOwn(node)) {
      arrive(product.indexOf(node));
    } else {
      post.to(product.graph.workerAt(node), Long.BYTES).putLong(node);
    }
  }

  /** Drops each loop with a request that no loop answers, until those that are left are fair. */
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
        if (!Masks.contains(answered, loops.get(i).requests())) {
          loops.remove(i);
        }
      }
    }
    return !loops.isEmpty();
  }

  @Override
  public void receive(ByteBuffer letter) {
    arrive(product.indexOf(letter.getLong()));
  }

  @Override
  public Answer answer() {
    return new Answer(0, anchor, null);
  }

  @Override
  public void end() {
    super.end();
    reached.close();
  }
}
