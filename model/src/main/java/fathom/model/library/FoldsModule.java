package fathom.model.library;

import fathom.model.runtime.Closure;
import fathom.model.runtime.Context;
import fathom.model.value.EvalError;
import fathom.model.value.FiniteSet;
import fathom.model.value.Printer;
import fathom.model.value.SetValue;
import fathom.model.value.Sets;
import fathom.model.value.Value;
import java.util.ArrayList;
import java.util.List;

/** {@code Folds}. */
public final class FoldsModule {
  private FoldsModule() {}

  public static Value mapThenFoldSet(
      Context context, Closure op, Value base, Closure map, Closure choose, FiniteSet set) {
    List<Value> order = new ArrayList<>();
    for (SetValue rest = set; rest.size() > 0; ) {
      Value chosen = choose.apply(context, rest);
      if (!rest.contains(chosen)) {
        throw EvalError.expected("an element of " + Printer.brief(rest), chosen);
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

  static Value fold(Context context, Closure op, Value base, Value[] values) {
    Value result = base;
    for (Value value : values) {
      result = op.applyToTwo(context, value, result);
    }
    return result;
  }
}
