package fathom.model.library;

import fathom.model.runtime.Closure;
import fathom.model.runtime.Context;
import fathom.model.value.EvalError;
import fathom.model.value.FiniteSet;
import fathom.model.value.FunctionValue;
import fathom.model.value.Functions;
import fathom.model.value.Printer;
import fathom.model.value.SetValue;
import fathom.model.value.Sets;
import fathom.model.value.Value;
import fathom.model.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The folds of {@code Folds}, {@code FiniteSetsExt}, {@code Functions} and {@code BagsExt}, and
 * their neighbours. Where a definition leaves the order open, it is that of TLC's own natives.
 */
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

  public static Value foldSet(Context context, Closure op, Value base, FiniteSet set) {
    return fold(context, op, base, set.elements);
  }

  public static Value foldFunction(Context context, Closure op, Value base, FunctionValue function) {
    return fold(context, op, base, function.values);
  }

  public static Value foldFunctionOnSet(
      Context context, Closure op, Value base, Value function, FiniteSet keys) {
    Value[] values = new Value[keys.size()];
    Arrays.setAll(values, i -> Functions.apply(function, keys.elements[i]));
    return fold(context, op, base, values);
  }

  public static Value foldBag(Context context, Closure op, Value base, FunctionValue bag) {
    Value result = base;
    for (int i = 0; i < bag.values.length; i++) {
      if (Values.asInt(bag.values[i]) <= 0) {
        throw EvalError.expected("a bag", bag);
      }
      for (int copy = Values.asInt(bag.values[i]); copy > 0; copy--) {
        result = op.applyToTwo(context, result, bag.key(i));
      }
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

  public static int quantify(Context context, FiniteSet set, Closure test) {
    return SequencesModule.selectSeq(context, set.elements, test).values.length;
  }

  public static FiniteSet kSubset(int size, FiniteSet set) {
    return Combinations.subsets(set, size);
  }

  public static boolean isInjective(FunctionValue function) {
    return FiniteSet.of(function.values.clone()).size() == function.values.length;
  }
}
