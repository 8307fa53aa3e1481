package fathom.tla.temporal;

import fathom.model.EdgeGuard;
import fathom.model.Liveness;
import fathom.model.Liveness.Transition;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Builds the automaton of a formula. A state is the set of modal formulas that must still hold: its
 * obligations. A transition has a mark for each {@code <>} that it does not postpone, and a run is
 * accepted if it has every mark again and again.
 */
final class Tableau {
  /** One bit of the marks says that a transition can lie on an accepted cycle. */
  private static final int MAX_EVENTUALITIES = Long.SIZE - 1;

  private static final int ON_CYCLE = MAX_EVENTUALITIES;
  private static final int MAX_MOVES = 100_000;

  /** Numbers the formulas that can be obligations. */
  private final Map<NegationNormalForm, Integer> numbers = new HashMap<>();

  private final List<NegationNormalForm> formulas = new ArrayList<>();
  private final Map<NegationNormalForm, Integer> eventualities = new HashMap<>();
  private final Map<NegationNormalForm, Set<Move>> expansions = new HashMap<>();
  private final Map<BitSet, Integer> states = new HashMap<>();
  private final List<BitSet> obligations = new ArrayList<>();
  private int work;

  /**
   * An automaton that starts in state 0.
   *
   * @param cycles what holds of every transition of an accepted cycle
   * @param recurring what holds of some transition of it
   */
  record Automaton(
      int states, List<Transition> transitions, EdgeGuard cycles, List<EdgeGuard> recurring) {}

  /** One expansion of a formula: what must hold now, what must hold next, and what is postponed. */
  private record Move(EdgeGuard guard, BitSet next, long postponed) {
    Move and(Move other) {
      BitSet both = (BitSet) next.clone();
      both.or(other.next);
      return new Move(
          EdgeGuard.all(List.of(guard, other.guard)), both, postponed | other.postponed);
    }
  }

  private record Arc(int from, int to, long postponed) {}

  private Tableau() {}

  static Automaton of(NegationNormalForm formula) throws FormulaTooLarge {
    Tableau tableau = new Tableau();
    Map<Arc, List<EdgeGuard>> arcs = tableau.explore(formula);
    return trimmed(tableau.obligations.size(), arcs);
  }

  private Map<Arc, List<EdgeGuard>> explore(NegationNormalForm formula) throws FormulaTooLarge {
    Map<Arc, List<EdgeGuard>> arcs = new LinkedHashMap<>();
    BitSet start = new BitSet();
    formula.operands(true).stream().filter(f -> !f.is(true)).forEach(f -> start.or(obligation(f)));
    state(start);
    for (int from = 0; from < obligations.size(); from++) {
      Set<Move> moves = now(EdgeGuard.TRUE);
      for (int next : obligations.get(from).stream().toArray()) {
        moves = both(moves, expand(formulas.get(next)));
      }
      for (Move move : moves) {
        Arc arc = new Arc(from, state(move.next()), move.postponed());
        arcs.computeIfAbsent(arc, key -> new ArrayList<>()).add(move.guard());
      }
    }
    return arcs;
  }

  private int state(BitSet next) throws FormulaTooLarge {
    // []F asks for F anew at each step.
    BitSet least = (BitSet) next.clone();
    for (int index : next.stream().toArray()) {
      if (formulas.get(index) instanceof NegationNormalForm.Modal modal && modal.isAll()) {
        least.andNot(obligation(modal.operand()));
      }
    }
    if (states.putIfAbsent(least, obligations.size()) == null) {
      obligations.add(least);
    }
    if (obligations.size() > Liveness.MAX_AUTOMATON_STATES) {
      throw new FormulaTooLarge("its automaton has", Liveness.MAX_AUTOMATON_STATES, "states");
    }
    return states.getOrDefault(least, 0);
  }

  private BitSet obligation(NegationNormalForm formula) {
    int number = numbers.computeIfAbsent(formula, key -> formulas.size());
    if (number == formulas.size()) {
      formulas.add(formula);
    }
    BitSet next = new BitSet();
    next.set(number);
    return next;
  }

  private Set<Move> expand(NegationNormalForm formula) throws FormulaTooLarge {
    Set<Move> moves = expansions.get(formula);
    if (moves != null) {
      return moves;
    }
    if (formula instanceof NegationNormalForm.Now now) {
      moves = now(now.guard());
    } else if (formula instanceof NegationNormalForm.Modal modal && modal.isAll()) {
      moves = both(expand(modal.operand()), Set.of(new Move(EdgeGuard.TRUE, obligation(modal), 0)));
    } else if (formula instanceof NegationNormalForm.Modal modal) {
      moves = new LinkedHashSet<>(expand(modal.operand()));
      moves.add(new Move(unless(modal.operand()), obligation(modal), mark(modal)));
    } else {
      moves = expandJunction((NegationNormalForm.Junction) formula);
    }
    expansions.put(formula, moves);
    return moves;
  }

  private Set<Move> expandJunction(NegationNormalForm.Junction junction) throws FormulaTooLarge {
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
   * Where a guard satisfies a formula at once, no other move is needed. That keeps the product
   * small.
   */
  private static EdgeGuard unless(NegationNormalForm formula) {
    for (NegationNormalForm disjunct : formula.operands(false)) {
      if (disjunct instanceof NegationNormalForm.Now now) {
        return now.guard().negate();
      }
    }
    return EdgeGuard.TRUE;
  }

  private long mark(NegationNormalForm eventuality) throws FormulaTooLarge {
    int known = eventualities.size();
    int index = eventualities.computeIfAbsent(eventuality, key -> known);
    if (index == MAX_EVENTUALITIES) {
      throw new FormulaTooLarge("its automaton waits for", MAX_EVENTUALITIES, "things");
    }
    return 1L << index;
  }

  private static Set<Move> now(EdgeGuard guard) {
    return Set.of(new Move(guard, new BitSet(), 0));
  }

  private Set<Move> both(Set<Move> first, Set<Move> second) throws FormulaTooLarge {
    Set<Move> moves = new LinkedHashSet<>();
    for (Move one : first) {
      for (Move other : second) {
        if (++work > MAX_MOVES) {
          throw new FormulaTooLarge("its automaton takes", MAX_MOVES, "steps to build");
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
    Map<Integer, Long> alwaysPostponed = new HashMap<>();
    for (Arc arc : arcs.keySet()) {
      if (component[arc.from()] == component[arc.to()]) {
        alwaysPostponed.merge(component[arc.from()], arc.postponed(), (a, b) -> a & b);
      }
    }
    List<Arc> cyclic =
        arcs.keySet().stream()
            .filter(arc -> component[arc.from()] == component[arc.to()])
            .filter(arc -> alwaysPostponed.getOrDefault(component[arc.from()], -1L) == 0)
            .toList();
    long needed = cyclic.stream().mapToLong(Arc::postponed).reduce(0, (a, b) -> a | b);
    boolean isAllCyclic = cyclic.size() == arcs.size();
    Set<Arc> onCycle = Set.copyOf(cyclic);
    List<Transition> transitions = new ArrayList<>();
    arcs.forEach(
        (arc, guards) -> {
          long marks = (needed & ~arc.postponed()) | (isAllCyclic ? 0 : 1L << ON_CYCLE);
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
