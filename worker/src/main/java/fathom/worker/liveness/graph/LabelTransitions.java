package fathom.worker.liveness.graph;

import fathom.model.EdgeGuard;
import fathom.model.Liveness.Pair;
import fathom.model.Liveness.Pattern;
import fathom.model.Liveness.Transition;
import fathom.protocol.liveness.CycleTask;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The transitions that a pattern's automaton can take on each label. They are cached, so that a
 * cycle check seldom tests a guard.
 */
public final class LabelTransitions {
  public final AutomatonFacts automaton;
  public final int words;

  /** The mask of every pair, and of those that every edge requests. */
  public final long[] all;

  public final long[] required;

  private final Pattern pattern;
  private final LabelTable labels;

  /**
   * A cache by label and state of the automaton. Threads race on it, since entries never change.
   */
  private final @Nullable Known[] known;

  private record Known(long key, Move[] moves) {}

  /**
   * A transition that a label allows.
   *
   * @param isCyclic whether a fair cycle may take it; if not, its masks mean nothing
   * @param responses as for an edge to another node
   */
  public record Move(int to, boolean isCyclic, long[] requests, long[] responses) {}

  LabelTransitions(Pattern pattern, LabelTable labels) {
    this.pattern = pattern;
    this.labels = labels;
    automaton = new AutomatonFacts(pattern);
    words = PairMasks.wordsFor(pattern.pairs().size());
    long wanted = Long.highestOneBit(2 * labels.size() * pattern.states() + 1);
    known = new Known[(int) Math.min(labels.mostRecent, wanted)];
    all = newMask();
    required = newMask();
    for (int pair = 0; pair < pattern.pairs().size(); pair++) {
      mark(all, pair, true);
      mark(required, pair, pattern.pairs().get(pair).request().equals(EdgeGuard.TRUE));
    }
  }

  private long[] newMask() {
    long[] mask = new long[words];
    mask[0] = PairMasks.MOVED;
    return mask;
  }

  private static void mark(long[] mask, int pair, boolean isSet) {
    int bit = CycleTask.MOVED_BIT + 1 + pair;
    mask[bit / Long.SIZE] |= isSet ? 1L << bit : 0;
  }

  Move[] of(int state, int label) {
    long key = (long) label * pattern.states() + state;
    int slot = (int) key & (known.length - 1);
    Known entry = known[slot];
    if (entry == null || entry.key() != key) {
      entry = new Known(key, learn(state, labels.get(label)));
      known[slot] = entry;
    }
    return entry.moves();
  }

  private Move[] learn(int state, long[] label) {
    List<Move> moves = new ArrayList<>();
    for (Transition transition : automaton.leaving(state)) {
      if (transition.guard().test(label)) {
        moves.add(moveOf(transition, label));
      }
    }
    return moves.toArray(new Move[0]);
  }

  private Move moveOf(Transition transition, long[] label) {
    long marks = transition.marks();
    if (!automaton.mayCycle(transition) || !pattern.always().test(label, marks)) {
      return new Move(transition.to(), false, all, all);
    }
    long[] requests = newMask();
    long[] responses = newMask();
    for (int i = 0; i < pattern.pairs().size(); i++) {
      Pair pair = pattern.pairs().get(i);
      mark(requests, i, pair.request().test(label, marks));
      mark(responses, i, pair.response().test(label, marks));
    }
    return new Move(transition.to(), true, requests, responses);
  }
}
