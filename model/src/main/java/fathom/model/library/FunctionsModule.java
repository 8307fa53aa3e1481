package fathom.model.library;

import fathom.model.runtime.Closure;
import fathom.model.runtime.Context;
import fathom.model.value.EvalError;
import fathom.model.value.FiniteSet;
import fathom.model.value.FunctionValue;
import fathom.model.value.Functions;
import fathom.model.value.Value;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** {@code Functions}. A fold takes the keys in ascending order, as in TLC. */
public final class FunctionsModule {
  private FunctionsModule() {}

  public static Value foldFunction(
      Context context, Closure op, Value base, FunctionValue function) {
    return FoldsModule.fold(context, op, base, function.values);
  }

  public static Value foldFunctionOnSet(
      Context context, Closure op, Value base, Value function, FiniteSet keys) {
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
