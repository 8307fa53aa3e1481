package fathom.worker.liveness.graph;

import fathom.model.EdgeGuard;
import fathom.model.Liveness.Pair;
import fathom.model.Liveness.Pattern;
import fathom.model.Liveness.Transition;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * What follows from a pattern's automaton alone, without a graph. It lets a cycle check skip most
 * of the product.
 */
public final class AutomatonFacts {
  public final Pattern pattern;

  private final List<List<Transition>> leaving = new ArrayList<>();

  /** For each state, the states with which it may share a fair cycle. */
  private final List<BitSet> components = new ArrayList<>();

  public AutomatonFacts(Pattern pattern) {
    this.pattern = pattern;
    List<BitSet> reached = new ArrayList<>();
    for (int state = 0; state < pattern.states(); state++) {
      leaving.add(new ArrayList<>());
    }
    pattern.transitions().forEach(transition -> leaving.get(transition.from()).add(transition));
    for (int state = 0; state < pattern.states(); state++) {
      reached.add(reach(state));
    }
    for (int state = 0; state < pattern.states(); state++) {
      var component = new BitSet();
      BitSet onward = reached.get(state);
      for (int other = onward.nextSetBit(0); other >= 0; other = onward.nextSetBit(other + 1)) {
        component.set(other, reached.get(other).get(state));
      }
      int least = component.nextSetBit(0);
      boolean isKnown = least >= 0 && least < state;
      components.add(
          isKnown ? components.get(least) : mayBeFair(component) ? component : new BitSet());
    }
  }

  /** The states that one or more transitions of a cycle can lead to. */
  private BitSet reach(int from) {
    var reached = new BitSet();
    var open = new ArrayDeque<>(List.of(from));
    while (!open.isEmpty()) {
      for (Transition transition : leaving.get(open.pop())) {
        if (!reached.get(transition.to()) && mayHold(pattern.always(), transition.marks())) {
          reached.set(transition.to());
          open.push(transition.to());
        }
      }
    }
    return reached;
  }

  private boolean mayBeFair(BitSet component) {
    for (Pair pair : pattern.pairs()) {
      if (pair.request().equals(EdgeGuard.TRUE) && !mayHoldWithin(component, pair.response())) {
        return false;
      }
    }
    return true;
  }

  private boolean mayHoldWithin(BitSet component, EdgeGuard guard) {
    for (Transition transition : pattern.transitions()) {
      if (component.get(transition.from())
          && component.get(transition.to())
          && mayHold(guard, transition.marks())) {
        return true;
      }
    }
    return false;
  }

  /** False only if no label satisfies the guard together with these marks. */
  private static boolean mayHold(EdgeGuard guard, long marks) {
    if (guard instanceof EdgeGuard.All all) {
      return all.guards().stream().allMatch(part -> mayHold(part, marks));
    } else if (guard instanceof EdgeGuard.Any any) {
      return any.guards().stream().anyMatch(part -> mayHold(part, marks));
    }
    return guard instanceof EdgeGuard.Atom || guard.test(new long[0], marks);
  }

  List<Transition> leaving(int state) {
    return leaving.get(state);
  }

  /** False only if the transition lies on no fair cycle, in any graph. */
  boolean mayCycle(Transition transition) {
    return components.get(transition.from()).get(transition.to());
  }

  /** How many of its states may lie on a fair cycle. */
  public int cyclicStates() {
    int count = 0;
    for (BitSet component : components) {
      count += component.isEmpty() ? 0 : 1;
    }
    return count;
  }

  /** Whether the product reaches this state of the automaton with every state of the graph. */
  public boolean isEverywhere(int state) {
    for (Transition transition : leaving.get(state)) {
      if (transition.to() == state && transition.guard().equals(EdgeGuard.TRUE)) {
        return pattern.initial().contains(state);
      }
    }
    return false;
  }
}
