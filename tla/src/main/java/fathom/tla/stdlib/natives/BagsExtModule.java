package fathom.tla.stdlib.natives;

import fathom.tla.runtime.Closure;
import fathom.tla.runtime.EvalContext;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Value;
import fathom.tla.value.Values;

/** {@code BagsExt}. */
public final class BagsExtModule {
  private BagsExtModule() {}

  public static Value foldBag(EvalContext context, Closure op, Value base, FunctionValue bag) {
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
