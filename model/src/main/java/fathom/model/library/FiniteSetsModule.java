package fathom.model.library;

import fathom.model.value.EvalError;
import fathom.model.value.FilteredSet;
import fathom.model.value.Printer;
import fathom.model.value.SetValue;

/** {@code FiniteSets}. */
public final class FiniteSetsModule {
  private FiniteSetsModule() {}

  public static int cardinality(SetValue set) {
    return set.size();
  }

  public static boolean isFiniteSet(SetValue set) {
    if (set instanceof FilteredSet && !set.isEnumerable()) {
      throw new EvalError("cannot tell whether " + Printer.brief(set) + " is finite");
    }
    return set.isEnumerable();
  }
}
