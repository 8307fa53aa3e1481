package fathom.tla.stdlib.natives;

import fathom.tla.runtime.Closure;
import fathom.tla.runtime.EvalContext;
import fathom.tla.value.EvalError;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.SetValue;
import fathom.tla.value.Sets;
import fathom.tla.value.Value;
import fathom.tla.value.ValuePrinter;
import java.util.ArrayList;
import java.util.List;

/** {@code Folds}. */
public final class FoldsModule {
  private FoldsModule() {}

  public static Value mapThenFoldSet(
      EvalContext context, Closure op, Value base, Closure map, Closure choose, FiniteSet set) {
    List<Value> order = new ArrayList<>();
    for (SetValue rest = set; rest.size() > 0; ) {
      Value chosen = choose.apply(context, rest);
      if (!rest.contains(chosen)) {
        throw EvalError.expected("an element of " + ValuePrinter.brief(rest), chosen);
      }
      order.add(chosen);
      rest = Sets.minus(rest, FiniteSet.of(chosen));
    }
    Value result = base;
    for (int i = order.size() - 1; i >= 0; i--) {
      result = op.applyToTwo(context, map.apply(context, order.get(i)), result);
    }
    return result;
  }

  static Value fold(EvalContext context, Closure op, Value base, Value[] values) {
    Value result = base;
    for (Value value : values) {
      result = op.applyToTwo(context, value, result);
    }
    return result;
  }
}
