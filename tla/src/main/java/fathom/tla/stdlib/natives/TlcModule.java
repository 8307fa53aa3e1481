package fathom.tla.stdlib.natives;

import fathom.model.Outcome;
import fathom.tla.runtime.Closure;
import fathom.tla.runtime.EvalContext;
import fathom.tla.value.BoolValue;
import fathom.tla.value.Entries;
import fathom.tla.value.EvalError;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Functions;
import fathom.tla.value.InfiniteSet;
import fathom.tla.value.LazyFunction;
import fathom.tla.value.PermutationSet;
import fathom.tla.value.SetValue;
import fathom.tla.value.Sets;
import fathom.tla.value.Value;
import fathom.tla.value.ValueOrder;
import fathom.tla.value.ValuePrinter;
import fathom.tla.value.Values;
import java.util.Arrays;

/** {@code TLC}. */
public final class TlcModule {
  private TlcModule() {}

  public static Value print(EvalContext context, Value shown, Value result) {
    context.environment().print(shown + "  " + result);
    return result;
  }

  public static boolean printT(EvalContext context, Value shown) {
    context.environment().print(shown.toString());
    return true;
  }

  public static boolean assertThat(Value condition, Value message) {
    if (condition != BoolValue.TRUE) {
      throw new EvalError(Outcome.ASSERTION, "assertion failed: " + message);
    }
    return true;
  }

  public static FunctionValue single(Value key, Value value) {
    return FunctionValue.of(FiniteSet.of(key), new Value[] {value});
  }

  /** {@code first @@ second}. Where one is of the state, it reads only the keys of the other. */
  public static Value merge(Value first, Value second) {
    Entries changed = Entries.ofFunction(second);
    boolean overrides = changed != null;
    changed = overrides ? changed : Entries.ofFunction(first);
    if (changed != null) {
      FunctionValue other = Values.asFunction(overrides ? first : second);
      for (int i = 0; i < other.values.length && changed != null; i++) {
        if (overrides || changed.find(other.key(i)) == null) {
          changed = changed.with(other.key(i), other.values[i]);
        }
      }
      if (changed != null) {
        return changed.asValue();
      }
    }
    return mergeListed(Values.asFunction(first), Values.asFunction(second));
  }

  private static FunctionValue mergeListed(FunctionValue first, FunctionValue second) {
    FiniteSet keys = Sets.cup(first.domain(), second.domain()).explicit();
    Value[] values = new Value[keys.size()];
    for (int i = 0, inFirst = 0, inSecond = 0; i < values.length; i++) {
      if (isKeyAt(second, inSecond, keys.elements[i])) {
        values[i] = second.values[inSecond++];
      }
      if (isKeyAt(first, inFirst, keys.elements[i])) {
        values[i] = first.values[inFirst++];
      }
    }
    return FunctionValue.of(keys, values);
  }

  private static boolean isKeyAt(FunctionValue function, int index, Value key) {
    return index < function.values.length && ValueOrder.equal(function.key(index), key);
  }

  public static SetValue permutations(FiniteSet set) {
    return set.size() <= 4
        ? listPermutations(set)
        : new PermutationSet(set, () -> listPermutations(set));
  }

  private static FiniteSet listPermutations(FiniteSet set) {
    Value[] all = SequencesExtModule.orderings(set);
    Arrays.setAll(all, i -> FunctionValue.of(set, Values.asSequence(all[i])));
    return FiniteSet.ofSorted(all);
  }

  /** Sorts by insertion, as TLC does, since the test need not be a consistent order. */
  public static FunctionValue sortSeq(EvalContext context, Value[] items, Closure before) {
    Value[] sorted = items.clone();
    for (int i = 1; i < sorted.length; i++) {
      int at = i;
      while (at > 0 && Values.asBoolean(before.applyToTwo(context, items[i], sorted[at - 1]))) {
        sorted[at] = sorted[at - 1];
        at--;
      }
      sorted[at] = items[i];
    }
    return FunctionValue.tuple(sorted);
  }

  public static Value randomElement(EvalContext context, SetValue set) {
    return RandomizationModule.pick(context.environment().random(), set);
  }

  public static SetValue any() {
    return InfiniteSet.ANY;
  }

  public static Value asText(EvalContext context, Value value) {
    return context.names().string(ValuePrinter.canonical(value));
  }

  public static Value evaluate(Value value) {
    boolean isInfinite =
        value instanceof SetValue set
            ? !set.isEnumerable()
            : value instanceof LazyFunction && !Functions.domain(value).isEnumerable();
    return isInfinite ? value : value.explicit();
  }
}
