package fathom.tla.temporal;

import fathom.model.EdgeGuard;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * The labels along a lasso. It evaluates a formula by the meaning of its operators alone, and so
 * checks the rewriting, the automata and the search, with which it shares nothing.
 *
 * @param loop the position that follows the last one
 */
public record LassoWord(List<long[]> labels, int loop) {
  private static final int MAX_FACTS = 12;

  /**
   * What an atom is at a position.
   *
   * @param lasts whether it stays so for ever
   */
  public record Fact(int atom, boolean truth, int position, boolean lasts) {}

  public boolean satisfies(Ltl formula) {
    return positions(formula).get(0);
  }

  /** Returns the positions from which a formula holds. */
  private BitSet positions(Ltl formula) {
    int size = labels.size();
    BitSet holds = new BitSet();
    if (formula instanceof Ltl.Atom atom) {
      EdgeGuard guard = new EdgeGuard.Atom(atom.index(), true);
      for (int i = 0; i < size; i++) {
        holds.set(i, guard.test(labels.get(i)));
      }
    } else if (formula instanceof Ltl.Not not) {
      holds = positions(not.operand());
      holds.flip(0, size);
    } else if (formula instanceof Ltl.Always always) {
      int lastFalse = positions(always.operand()).previousClearBit(size - 1);
      holds.set(lastFalse < loop ? lastFalse + 1 : size, size);
    } else {
      holds.set(0, size);
      for (Ltl operand : ((Ltl.And) formula).operands()) {
        holds.and(positions(operand));
      }
    }
    return holds;
  }

  /** Returns a few facts that show why a formula is as it is. They need not prove it. */
  public List<Fact> explain(Ltl formula) {
    List<Fact> facts = new ArrayList<>();
    explain(formula, 0, false, facts);
    return facts.stream().distinct().limit(MAX_FACTS).toList();
  }

  /** Explains a formula at a position, and if it lasts, at every later one. */
  private void explain(Ltl formula, int position, boolean lasts, List<Fact> facts) {
    BitSet holds = positions(formula);
    boolean truth = holds.get(position);
    if (formula instanceof Ltl.Atom atom) {
      facts.add(new Fact(atom.index(), truth, position, lasts && isSteady(holds, position)));
    } else if (formula instanceof Ltl.Not not) {
      explain(not.operand(), position, lasts, facts);
    } else if (formula instanceof Ltl.Always always && truth) {
      explain(always.operand(), position, true, facts);
    } else if (formula instanceof Ltl.Always always) {
      // What fails for ever fails in the cycle.
      int from = lasts || position > loop ? loop : position;
      BitSet operand = positions(always.operand());
      int witness = operand.nextClearBit(from);
      witness = witness < labels.size() ? witness : operand.nextClearBit(position);
      explain(always.operand(), witness, false, facts);
    } else {
      for (Ltl operand : ((Ltl.And) formula).operands()) {
        if (positions(operand).get(position) == truth) {
          explain(operand, position, lasts, facts);
          if (!truth) {
            return;
          }
        }
      }
    }
  }

  private boolean isSteady(BitSet holds, int position) {
    int from = Math.min(position, loop);
    int trues = holds.get(from, labels.size()).cardinality();
    return trues == 0 || trues == labels.size() - from;
  }
}
