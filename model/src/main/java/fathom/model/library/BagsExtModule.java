package fathom.model.library;

import fathom.model.runtime.Closure;
import fathom.model.runtime.Context;
import fathom.model.value.FunctionValue;
import fathom.model.value.Value;
import fathom.model.value.Values;

/** {@code BagsExt}. */
public final class BagsExtModule {
  private BagsExtModule() {}

  public static Value foldBag(Context context, Closure op, Value base, FunctionValue bag) {
    BagsModule.requireBag(bag);
    Value result = base;
    for (int i = 0; i < bag.values.length; i++) {
      for (int copy = Values.asInt(bag.values[i]); copy > 0; copy--) {
        result = op.applyToTwo(context, result, bag.key(i));
      }
    }
    return result;
  }
}
