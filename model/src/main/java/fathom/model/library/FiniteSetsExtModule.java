package fathom.model.library;

import fathom.model.runtime.Closure;
import fathom.model.runtime.Context;
import fathom.model.value.FiniteSet;
import fathom.model.value.Value;

/** {@code FiniteSetsExt}. A fold takes the elements in ascending order, as in TLC. */
public final class FiniteSetsExtModule {
  private FiniteSetsExtModule() {}

  public static Value foldSet(Context context, Closure op, Value base, FiniteSet set) {
    return FoldsModule.fold(context, op, base, set.elements);
  }

  public static int quantify(Context context, FiniteSet set, Closure test) {
    return SequencesModule.selectSeq(context, set.elements, test).values.length;
  }

  public static FiniteSet kSubset(int size, FiniteSet set) {
    return Combinations.subsets(set, size);
  }
}
