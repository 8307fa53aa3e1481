package fathom.tla.stdlib.natives;

import fathom.tla.value.EvalError;
import fathom.tla.value.SetValue;
import fathom.tla.value.SymbolicSet;
import fathom.tla.value.ValuePrinter;

/** {@code FiniteSets}. */
public final class FiniteSetsModule {
  private FiniteSetsModule() {}

  public static int cardinality(SetValue set) {
    return set.size();
  }

  public static boolean isFiniteSet(SetValue set) {
    if (!set.isEnumerable() && !SymbolicSet.isSurelyInfinite(set)) {
      throw new EvalError("cannot tell whether " + ValuePrinter.brief(set) + " is finite");
    }
    return set.isEnumerable();
  }
}
