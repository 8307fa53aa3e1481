package fathom.tla.temporal;

import fathom.model.EdgeGuard;
import fathom.model.Liveness;
import fathom.model.Liveness.Transition;
import fathom.tla.temporal.Patterns.TooLarge;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Builds the automaton of a formula. A state is the set of modal formulas that are still owed. A
 * transition has a mark for each {@code <>} that it does not put off, and a run is accepted if it
 * has every mark again and again.
 */
final class Tableau {
  /** One bit of the marks says that a transition can lie on an accepted cycle. */
  private static final int MAX_EVENTUALITIES = Long.SIZE - 1;

  private static final int ON_CYCLE = MAX_EVENTUALITIES;
  private static final int MAX_MOVES = 100_000;

  /** Numbers the formulas that can be owed. */
  private final Map<NegationNormalForm, Integer> numbers = new HashMap<>();

  private final List<NegationNormalForm> formulas = new ArrayList<>();
  private final Map<NegationNormalForm, Integer> eventualities = new HashMap<>();
  private final Map<NegationNormalForm, Set<Move>> expansions = new HashMap<>();
  private final Map<BitSet, Integer> states = new HashMap<>();
  private final List<BitSet> debts = new ArrayList<>();
  private int work;

  /**
   * An automaton that starts in state 0.
   *
   * @param cycles what holds of every transition of an accepted cycle
   * @param recurring what holds of some transition of it
   */
  record Automaton(
      int states, List<Transition> transitions, EdgeGuard cycles, List<EdgeGuard> recurring) {}

  /** A way to meet a formula: what must hold now, what is then owed, and what is put off. */
  private record Move(EdgeGuard guard, BitSet owed, long putOff) {
    Move and(Move other) {
      BitSet both = (BitSet) owed.clone();
      both.or(other.owed);
      return new Move(EdgeGuard.all(List.of(guard, other.guard)), both, putOff | other.putOff);
    }
  }

  private record Arc(int from, int to, long putOff) {}

  private Tableau() {}

  static Automaton of(NegationNormalForm formula) throws TooLarge {
    Tableau tableau = new Tableau();
    Map<Arc, List<EdgeGuard>> arcs = tableau.explore(formula);
    return trimmed(tableau.debts.size(), arcs);
  }

  private Map<Arc, List<EdgeGuard>> explore(NegationNormalForm formula) throws TooLarge {
    Map<Arc, List<EdgeGuard>> arcs = new LinkedHashMap<>();
    BitSet start = new BitSet();
    formula.operands(true).stream().filter(f -> !f.is(true)).forEach(f -> start.or(owing(f)));
    state(start);
    for (int from = 0; from < debts.size(); from++) {
      Set<Move> moves = now(EdgeGuard.TRUE);
      for (int owed : debts.get(from).stream().toArray()) {
        moves = both(moves, expand(formulas.get(owed)));
      }
      for (Move move : moves) {
        Arc arc = new Arc(from, state(move.owed()), move.putOff());
        arcs.computeIfAbsent(arc, key -> new ArrayList<>()).add(move.guard());
      }
    }
    return arcs;
  }

  private int state(BitSet owed) throws TooLarge {
    // []F asks for F anew at each step.
    BitSet least = (BitSet) owed.clone();
    for (int index : owed.stream().toArray()) {
      if (formulas.get(index) instanceof NegationNormalForm.Modal modal && modal.isAll()) {
        least.andNot(owing(modal.operand()));
      }
    }
    if (states.putIfAbsent(least, debts.size()) == null) {
      debts.add(least);
    }
    if (debts.size() > Liveness.MAX_AUTOMATON_STATES) {
      throw new TooLarge("its automaton has", Liveness.MAX_AUTOMATON_STATES, "states");
    }
    return states.getOrDefault(least, 0);
  }

  private BitSet owing(NegationNormalForm formula) {
    int number = numbers.computeIfAbsent(formula, key -> formulas.size());
    if (number == formulas.size()) {
      formulas.add(formula);
    }
    BitSet owed = new BitSet();
    owed.set(number);
    return owed;
  }

  private Set<Move> expand(NegationNormalForm formula) throws TooLarge {
    Set<Move> moves = expansions.get(formula);
    if (moves != null) {
      return moves;
    }
    if (formula instanceof NegationNormalForm.Now now) {
      moves = now(now.guard());
    } else if (formula instanceof NegationNormalForm.Modal modal && modal.isAll()) {
      moves = both(expand(modal.operand()), Set.of(new Move(EdgeGuard.TRUE, owing(modal), 0)));
    } else if (formula instanceof NegationNormalForm.Modal modal) {
      moves = new LinkedHashSet<>(expand(modal.operand()));
      moves.add(new Move(unless(modal.operand()), owing(modal), mark(modal)));
    } else {
      moves = expandJunction((NegationNormalForm.Junction) formula);
    }
    expansions.put(formula, moves);
    return moves;
  }

  private Set<Move> expandJunction(NegationNormalForm.Junction junction) throws TooLarge {
    Set<Move> moves = junction.isAll() ? now(EdgeGuard.TRUE) : new LinkedHashSet<>();
    for (NegationNormalForm operand : junction.operands()) {
      if (junction.isAll()) {
        moves = both(moves, expand(operand));
      } else {
        EdgeGuard needed =
            operand instanceof NegationNormalForm.Now ? EdgeGuard.TRUE : unless(junction);
        moves.addAll(both(now(needed), expand(operand)));
      }
    }
    return moves;
  }

  /**
   * Where a guard settles a formula at once, no other move is needed, and the product is spared.
   */
  private static EdgeGuard unless(NegationNormalForm formula) {
    for (NegationNormalForm disjunct : formula.operands(false)) {
      if (disjunct instanceof NegationNormalForm.Now now) {
        return now.guard().negate();
      }
    }
    return EdgeGuard.TRUE;
  }

  private long mark(NegationNormalForm eventuality) throws TooLarge {
    int known = eventualities.size();
    int index = eventualities.computeIfAbsent(eventuality, key -> known);
    if (index == MAX_EVENTUALITIES) {
      throw new TooLarge("its automaton waits for", MAX_EVENTUALITIES, "things");
    }
    return 1L << index;
  }

  private static Set<Move> now(EdgeGuard guard) {
    return Set.of(new Move(guard, new BitSet(), 0));
  }

  private Set<Move> both(Set<Move> first, Set<Move> second) throws TooLarge {
    Set<Move> moves = new LinkedHashSet<>();
    for (Move one : first) {
      for (Move other : second) {
        if (++work > MAX_MOVES) {
          throw new TooLarge("its automaton takes", MAX_MOVES, "steps to build");
        }
        Move move = one.and(other);
        if (!move.guard().equals(EdgeGuard.FALSE)) {
          moves.add(move);
        }
      }
    }
    return moves;
  }

  /** Marks the transitions of the components that can accept, and keeps the marks that matter. */
  private static Automaton trimmed(int states, Map<Arc, List<EdgeGuard>> arcs) {
    int[] component = StrongComponents.of(states, List.copyOf(arcs.keySet()), Arc::from, Arc::to);
    Map<Integer, Long> alwaysPutOff = new HashMap<>();
    for (Arc arc : arcs.keySet()) {
      if (component[arc.from()] == component[arc.to()]) {
        alwaysPutOff.merge(component[arc.from()], arc.putOff(), (a, b) -> a & b);
      }
    }
    List<Arc> cyclic =
        arcs.keySet().stream()
            .filter(arc -> component[arc.from()] == component[arc.to()])
            .filter(arc -> alwaysPutOff.getOrDefault(component[arc.from()], -1L) == 0)
            .toList();
    long needed = cyclic.stream().mapToLong(Arc::putOff).reduce(0, (a, b) -> a | b);
    boolean isAllCyclic = cyclic.size() == arcs.size();
    Set<Arc> onCycle = Set.copyOf(cyclic);
    List<Transition> transitions = new ArrayList<>();
    arcs.forEach(
        (arc, guards) -> {
          long marks = (needed & ~arc.putOff()) | (isAllCyclic ? 0 : 1L << ON_CYCLE);
          transitions.add(
              new Transition(
                  arc.from(), EdgeGuard.any(guards), arc.to(), onCycle.contains(arc) ? marks : 0));
        });
    EdgeGuard cycles = isAllCyclic ? EdgeGuard.TRUE : new EdgeGuard.Mark(ON_CYCLE, true);
    return new Automaton(
        states,
        List.copyOf(transitions),
        cyclic.isEmpty() ? EdgeGuard.FALSE : cycles,
        BitSet.valueOf(new long[] {needed}).stream()
            .<EdgeGuard>mapToObj(index -> new EdgeGuard.Mark(index, true))
            .toList());
  }
}
