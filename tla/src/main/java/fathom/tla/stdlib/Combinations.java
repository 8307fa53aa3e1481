package fathom.tla.stdlib;

import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Value;
import fathom.tla.value.ValueList;

/** Lists orderings, in TLC's order. */
final class Combinations {
  private Combinations() {}

  /** Returns every sequence that has each element of the set once. */
  static Value[] orderings(FiniteSet set) {
    ValueList all = new ValueList(set.size());
    order(set.elements, new Value[set.size()], new boolean[set.size()], 0, all);
    return all.toArray();
  }

  private static void order(
      Value[] from, Value[] chosen, boolean[] used, int count, ValueList out) {
    if (count == from.length) {
      out.add(FunctionValue.tuple(chosen.clone()));
    }
    for (int i = 0; i < from.length; i++) {
      if (!used[i]) {
        used[i] = true;
        chosen[count] = from[i];
        order(from, chosen, used, count + 1, out);
        used[i] = false;
      }
    }
  }
}
