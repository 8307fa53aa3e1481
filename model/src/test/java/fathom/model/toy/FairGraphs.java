package fathom.model.toy;

import fathom.model.EdgeGuard;
import fathom.model.Liveness;
import fathom.model.Liveness.Pair;
import fathom.model.Liveness.Pattern;
import fathom.model.Liveness.Transition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * Makes random graphs with weak and strong fairness. Each step belongs to an action. A label's
 * first word says which actions are enabled and which is taken; its second has predicates of the
 * source.
 */
public final class FairGraphs {
  private static final int ACTIONS = 5;
  private static final int PREDICATES = 4;

  private final Random random;

  public FairGraphs(Random random) {
    this.random = random;
  }

  /** Most steps lead ahead and some a little back, which makes chains of small components. */
  public Graph next(int size) {
    int reach = 2 + random.nextInt(2 + size / 6);
    int back = 1 + random.nextInt(random.nextBoolean() ? 4 : size);
    int backOneIn = 2 + random.nextInt(5);
    int[][] rows = new int[size][];
    long[] predicates = new long[size];
    for (int state = 0; state < size; state++) {
      rows[state] = new int[1 + random.nextInt(4)];
      for (int i = 0; i < rows[state].length; i++) {
        boolean returns = i > 0 && random.nextInt(backOneIn) == 0;
        int step = returns ? -random.nextInt(back + 1) : 1 + random.nextInt(reach);
        rows[state][i] = Math.max(0, Math.min(size - 1, state + step));
      }
      predicates[state] = random.nextInt(1 << PREDICATES) | random.nextInt(1 << PREDICATES);
    }
    // Stuttering is always fair in the last state, so that must seldom be a violation.
    predicates[size - 1] = random.nextInt(8) == 0 ? -1 : 0;
    var graph =
        new Graph(random.ints(1 + random.nextInt(3), 0, 1 + size / 8).toArray(), s -> rows[s]);
    graph.labels =
        (from, to) -> {
          long steps = from == to ? 0 : 1L << (ACTIONS + actionOf(from, to));
          for (int successor : rows[from]) {
            steps |= successor == from ? 0 : 1L << actionOf(from, successor);
          }
          return new long[] {steps, predicates[from]};
        };
    List<Pattern> patterns = new ArrayList<>();
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      patterns.add(pattern("P" + patterns.size()));
    }
    graph.liveness = new Liveness(2, patterns);
    return graph;
  }

  private static int actionOf(int from, int to) {
    return (31 * from + 17 * to + from * to / 3) % ACTIONS;
  }

  private Pattern pattern(String name) {
    List<Pair> pairs = new ArrayList<>();
    if (random.nextInt(6) == 0) {
      // What follows then lies in a mask's second word.
      pairs.addAll(Collections.nCopies(62, new Pair(predicate(), EdgeGuard.TRUE)));
    }
    for (int action = 0; action < ACTIONS; action++) {
      EdgeGuard enabled = new EdgeGuard.Atom(action, true);
      EdgeGuard taken = new EdgeGuard.Atom(ACTIONS + action, true);
      int kind = random.nextInt(24);
      if (kind > 0) {
        EdgeGuard weak = EdgeGuard.any(List.of(enabled.negate(), taken));
        pairs.add(kind % 2 == 0 ? new Pair(enabled, taken) : new Pair(EdgeGuard.TRUE, weak));
      }
    }
    if (random.nextInt(3) == 0) {
      return new Pattern(name, 1, List.of(0), List.of(free(0, 0)), predicate(), pairs);
    }
    pairs.add(new Pair(EdgeGuard.TRUE, new EdgeGuard.Mark(0, true)));
    if (random.nextBoolean()) {
      EdgeGuard unanswered = predicate();
      List<Transition> leadsTo =
          List.of(
              free(0, 0),
              new Transition(0, EdgeGuard.all(List.of(predicate(), unanswered)), 1, 0),
              new Transition(1, unanswered, 1, 1));
      return new Pattern(name, 2, List.of(0), leadsTo, EdgeGuard.TRUE, pairs);
    }
    return anyAutomaton(name, pairs);
  }

  private Pattern anyAutomaton(String name, List<Pair> pairs) {
    int states = 1 + random.nextInt(4);
    List<Transition> transitions = new ArrayList<>();
    for (int left = 2 * states + random.nextInt(4); left > 0; left--) {
      EdgeGuard guard = random.nextInt(3) == 0 ? EdgeGuard.TRUE : predicate();
      transitions.add(
          new Transition(random.nextInt(states), guard, random.nextInt(states), random.nextInt(8)));
    }
    pairs.add(new Pair(new EdgeGuard.Mark(1, true), new EdgeGuard.Mark(2, true)));
    EdgeGuard marked = new EdgeGuard.Mark(2, random.nextBoolean());
    EdgeGuard always =
        random.nextBoolean() ? predicate() : EdgeGuard.any(List.of(predicate(), marked));
    List<Integer> initial = random.ints(2, 0, states).distinct().boxed().toList();
    return new Pattern(name, states, initial, transitions, always, pairs);
  }

  private static Transition free(int from, int to) {
    return new Transition(from, EdgeGuard.TRUE, to, 0);
  }

  private EdgeGuard predicate() {
    return new EdgeGuard.Atom(Long.SIZE + random.nextInt(PREDICATES), true);
  }
}
