package fathom.model.library;

import fathom.model.value.FiniteSet;
import fathom.model.value.FunctionValue;
import fathom.model.value.Value;
import fathom.model.value.ValueList;

/** Lists orderings and subsets, in TLC's order. */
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

  static FiniteSet subsets(FiniteSet set, int size) {
    ValueList all = new ValueList(set.size());
    if (size >= 0 && size <= set.size()) {
      choose(set.elements, 0, new Value[size], 0, all);
    }
    return FiniteSet.ofSorted(all.toArray());
  }

  private static void choose(Value[] from, int first, Value[] chosen, int count, ValueList out) {
    if (count == chosen.length) {
      out.add(FiniteSet.ofSorted(chosen.clone()));
      return;
    }
    for (int i = first; i + chosen.length - count <= from.length; i++) {
      chosen[count] = from[i];
      choose(from, i + 1, chosen, count + 1, out);
    }
  }
}
