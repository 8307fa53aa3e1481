package fathom.tla.stdlib.natives;

import fathom.tla.runtime.Closure;
import fathom.tla.runtime.EvalContext;
import fathom.tla.value.EvalError;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Functions;
import fathom.tla.value.Value;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** {@code Functions}. A fold takes the keys in ascending order, as in TLC. */
public final class FunctionsModule {
  private FunctionsModule() {}

  public static Value foldFunction(
      EvalContext context, Closure op, Value base, FunctionValue function) {
    return FoldsModule.fold(context, op, base, function.values);
  }

  public static Value foldFunctionOnSet(
      EvalContext context, Closure op, Value base, Value function, FiniteSet keys) {
    Value[] values = new Value[keys.size()];
    Arrays.setAll(values, i -> Functions.apply(function, keys.elements[i]));
    return FoldsModule.fold(context, op, base, values);
  }

  public static boolean isInjective(FunctionValue function) {
    return FiniteSet.of(function.values.clone()).size() == function.values.length;
  }

  public static FunctionValue antiFunction(FunctionValue function) {
    Map<Value, Value> inverse = new HashMap<>();
    for (int i = 0; i < function.values.length; i++) {
      if (inverse.put(function.values[i], function.key(i)) != null) {
        throw EvalError.expected("an injective function", function);
      }
    }
    return FunctionValue.of(inverse);
  }
}
