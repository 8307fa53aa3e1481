package fathom.tla.temporal;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** A temporal formula as it was written. The methods that build one only fold constants. */
@SuppressWarnings("ClassInitializationDeadlock") // Its own methods make the constants' records.
public sealed interface Ltl {
  Ltl TRUE = new And(List.of());
  Ltl FALSE = new Not(TRUE);

  /** The bit of a label that {@code EdgeGuard.Atom} reads. */
  record Atom(int index) implements Ltl {}

  record Not(Ltl operand) implements Ltl {}

  record And(List<Ltl> operands) implements Ltl {}

  record Always(Ltl operand) implements Ltl {}

  static Ltl not(Ltl formula) {
    return formula instanceof Not not ? not.operand() : new Not(formula);
  }

  static Ltl and(List<Ltl> formulas) {
    List<Ltl> operands = new ArrayList<>();
    for (Ltl formula : formulas) {
      operands.addAll(formula instanceof And and ? and.operands() : List.of(formula));
    }
    if (operands.contains(FALSE)) {
      return FALSE;
    }
    return operands.size() == 1 ? operands.get(0) : new And(operands);
  }

  static Ltl or(Ltl first, Ltl second) {
    return not(and(List.of(not(first), not(second))));
  }

  static Ltl always(Ltl formula) {
    return formula.equals(TRUE) || formula.equals(FALSE) ? formula : new Always(formula);
  }

  static Ltl eventually(Ltl formula) {
    return not(always(not(formula)));
  }

  static Ltl weakFairness(Ltl enabled, Ltl taken) {
    return always(eventually(or(not(enabled), taken)));
  }

  static Ltl strongFairness(Ltl enabled, Ltl taken) {
    return or(eventually(always(not(enabled))), always(eventually(taken)));
  }

  /** Adds the atoms that it reads to a set. */
  default void addAtomsTo(BitSet atoms) {
    if (this instanceof Atom atom) {
      atoms.set(atom.index());
    } else if (this instanceof Not not) {
      not.operand().addAtomsTo(atoms);
    } else if (this instanceof Always always) {
      always.operand().addAtomsTo(atoms);
    } else {
      ((And) this).operands().forEach(operand -> operand.addAtomsTo(atoms));
    }
  }
}
