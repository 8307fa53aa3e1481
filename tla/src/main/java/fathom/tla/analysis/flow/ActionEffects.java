package fathom.tla.analysis.flow;

import static fathom.tla.analysis.shape.Condition.ALWAYS;
import static fathom.tla.analysis.shape.Condition.NEVER;

import fathom.tla.analysis.Node;
import fathom.tla.analysis.flow.Transition.Write;
import fathom.tla.analysis.shape.Cells;
import fathom.tla.analysis.shape.Condition;
import fathom.tla.analysis.shape.Dependencies;
import fathom.tla.analysis.shape.Shape;
import fathom.tla.analysis.shape.Shapes;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an action may do. It is found for each conjunct by itself: a use of a next value is resolved
 * when the conjunct is joined to one that assigns it.
 *
 * @param reads what decides which of its transitions are taken
 * @param order what decides the order of its choices, and so which failure a later conjunct meets
 *     first
 */
record ActionEffects(
    List<Transition> transitions, Dependencies reads, Failure failure, Dependencies order) {
  static final ActionEffects NO_STEP =
      new ActionEffects(List.of(), Dependencies.NONE, Failure.NONE, Dependencies.NONE);

  /** Beyond this, a conjunction of disjunctions is not multiplied out. */
  private static final int MAX_PRODUCT = 512;

  /** Returns that of a test, which assigns nothing. */
  static ActionEffects guard(int variables, Condition holds, Dependencies reads, Failure failure) {
    var passed = new Transition(holds, new Write[variables]);
    return new ActionEffects(
        holds == NEVER ? List.of() : List.of(passed), reads, failure, Dependencies.NONE);
  }

  ActionEffects with(Dependencies otherReads, Failure otherFailure) {
    return new ActionEffects(transitions, otherReads, otherFailure, order);
  }

  ActionEffects orderedBy(Dependencies more) {
    return new ActionEffects(transitions, reads, failure, order.plus(more));
  }

  Condition isEnabled() {
    Condition any = NEVER;
    for (int i = 0; i < transitions.size() && any != ALWAYS; i++) {
      any = any.or(transitions.get(i).guard());
    }
    return any;
  }

  /** Returns the variables that every transition assigns. */
  BitSet assigned() {
    BitSet all = new BitSet();
    int variables = transitions.isEmpty() ? 0 : transitions.get(0).writes().length;
    for (int variable = 0; variable < variables; variable++) {
      boolean isAssigned = true;
      for (int i = 0; isAssigned && i < transitions.size(); i++) {
        isAssigned = transitions.get(i).writes()[variable] != null;
      }
      all.set(variable, isAssigned);
    }
    return all;
  }

  /** Returns the variables that some transition assigns. */
  BitSet mayAssign() {
    BitSet any = new BitSet();
    for (Transition transition : transitions) {
      for (int variable = 0; variable < transition.writes().length; variable++) {
        if (transition.writes()[variable] != null) {
          any.set(variable);
        }
      }
    }
    return any;
  }

  /** Returns the new values that it gives to variables, if it has just one way. */
  Map<Integer, Shape> newValues(Shape[] current) {
    Map<Integer, Shape> values = new HashMap<>();
    for (int variable = 0; transitions.size() == 1 && variable < current.length; variable++) {
      Write write = transitions.get(0).writes()[variable];
      if (write != null && !write.value().isSameValueAs(current[variable])) {
        values.put(variable, write.value());
      }
    }
    return values;
  }

  ActionEffects or(ActionEffects other) {
    List<Transition> all = new ArrayList<>(transitions);
    all.addAll(other.transitions);
    return new ActionEffects(
        all, reads.plus(other.reads), failure.plus(other.failure), order.plus(other.order));
  }

  /** Returns that of a conjunction. There are no cells while types are inferred. */
  ActionEffects and(ActionEffects second, @Nullable Cells cells) {
    int size = transitions.size();
    if (size > 1 && second.transitions.size() > 1) {
      if (cells == null || size * second.transitions.size() > MAX_PRODUCT) {
        return merged().multiplied(second.merged(), cells);
      }
    }
    return multiplied(second, cells);
  }

  private ActionEffects multiplied(ActionEffects second, @Nullable Cells cells) {
    Condition isReached = isEnabled();
    List<Transition> all = new ArrayList<>();
    Dependencies tested = Dependencies.NONE;
    boolean assignsTwice = false;
    for (Transition a : transitions) {
      for (Transition b : second.transitions) {
        @Nullable Write[] writes = a.writes();
        for (int variable = 0; variable < writes.length; variable++) {
          Write first = writes[variable];
          Write again = b.writes()[variable];
          if (again != null && first == null) {
            writes = writes == a.writes() ? writes.clone() : writes;
            writes[variable] = again;
          } else if (again != null && first != null && !first.agreesWith(again)) {
            // The second assignment of a variable is a test.
            tested =
                tested.plus(Interpreter.all(first.value(), again.value()).firstAt(again.place()));
            assignsTwice = true;
          }
        }
        all.add(new Transition(a.guard().and(b.guard()), writes));
      }
    }
    Failure later = second.failure.decidedBy(resolved(second.failure.decider(), cells));
    Failure both = failure.plus(later.onlyIf(isReached, order));
    both = assignsTwice ? both.plus(new Failure(isReached, Dependencies.NONE)) : both;
    // Where no step can follow and nothing can fail, it does not matter how far an action gets.
    Condition matters = second.isEnabled().or(both.when());
    Dependencies read = reads.onlyIf(matters).plus(resolved(second.reads, cells).onlyIf(isReached));
    if (cells != null && tested.hasPrimed()) {
      tested = new ActionEffects(all, read, both, order).resolved(tested, cells);
    }
    return new ActionEffects(
        all, read.plus(tested.onlyIf(isReached)), both, order.plus(resolved(second.order, cells)));
  }

  private Dependencies resolved(Dependencies later, @Nullable Cells cells) {
    if (cells == null || !later.hasPrimed()) {
      return later;
    }
    Dependencies primed = later.ofState(true);
    Dependencies all = later.ofState(false);
    for (Transition transition : transitions) {
      all = all.plus(transition.resolved(primed, cells).onlyIf(transition.guard()));
    }
    return all;
  }

  /**
   * Returns the same, where a use of a next value also depends on all that any transition assigns
   * there. That covers the uses which compiled code makes after the assignment, though they stand
   * before it here.
   */
  ActionEffects inAnyOrder(@Nullable Cells cells) {
    if (cells == null) {
      return this;
    }
    return with(
        withSources(reads, cells), failure.decidedBy(withSources(failure.decider(), cells)));
  }

  private Dependencies withSources(Dependencies uses, Cells cells) {
    Dependencies primed = uses.ofState(true);
    Dependencies all = uses;
    for (int i = 0; primed.hasPrimed() && i < transitions.size(); i++) {
      all = all.plus(transitions.get(i).resolved(primed, cells));
    }
    return all;
  }

  /** Joins the transitions that assign the same variables. */
  ActionEffects merged() {
    List<Transition> all = new ArrayList<>();
    for (Transition transition : transitions) {
      int index = 0;
      while (index < all.size() && !all.get(index).assignsAs(transition)) {
        index++;
      }
      if (index == all.size()) {
        all.add(transition);
      } else {
        all.set(index, joined(all.get(index), transition));
      }
    }
    return new ActionEffects(all, reads, failure, order);
  }

  private static Transition joined(Transition a, Transition b) {
    @Nullable Write[] writes = a.writes().clone();
    for (int variable = 0; variable < writes.length; variable++) {
      Write first = writes[variable];
      Write second = b.writes()[variable];
      if (first != null && second != null && first != second) {
        Node closed = first.closed() == second.closed() ? first.closed() : null;
        writes[variable] =
            new Write(Shapes.join(first.value(), second.value()), first.place(), closed);
      }
    }
    return new Transition(a.guard().or(b.guard()), writes);
  }
}
