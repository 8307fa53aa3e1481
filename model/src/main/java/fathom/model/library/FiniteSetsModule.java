package fathom.model.library;

import fathom.model.value.EvalError;
import fathom.model.value.Printer;
import fathom.model.value.SetValue;
import fathom.model.value.SymbolicSet;

/** {@code FiniteSets}. */
public final class FiniteSetsModule {
  private FiniteSetsModule() {}

  public static int cardinality(SetValue set) {
    return set.size();
  }

  public static boolean isFiniteSet(SetValue set) {
    if (!set.isEnumerable() && !SymbolicSet.isSurelyInfinite(set)) {
      throw new EvalError("cannot tell whether " + Printer.brief(set) + " is finite");
    }
    return set.isEnumerable();
  }
}
