package fathom.tla.stdlib.natives;

import fathom.tla.runtime.Closure;
import fathom.tla.runtime.EvalContext;
import fathom.tla.value.Entries;
import fathom.tla.value.EvalError;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Functions;
import fathom.tla.value.IntValue;
import fathom.tla.value.Interval;
import fathom.tla.value.LazyFunction;
import fathom.tla.value.ProductSet;
import fathom.tla.value.Sets;
import fathom.tla.value.UnlistedFunction;
import fathom.tla.value.Value;
import fathom.tla.value.ValueList;
import fathom.tla.value.Values;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code Bags}: the operators whose definitions are slow, or that TLC answers otherwise. */
public final class BagsModule {
  private BagsModule() {}

  public static boolean isABag(Value value) {
    Entries entries = Entries.ofFunction(value);
    if (entries != null && entries.isSurelyBag()) {
      return true;
    }
    return (value instanceof FunctionValue || value instanceof UnlistedFunction)
        && Arrays.stream(Values.asFunction(value).values)
            .allMatch(copies -> copies instanceof IntValue count && count.number > 0);
  }

  public static boolean bagIn(Value element, Value bag) {
    return copiesIn(element, bag) > 0;
  }

  public static boolean isSubBag(FunctionValue first, FunctionValue second) {
    return subtractListed(first, second).values.length == 0;
  }

  public static Value add(Value first, Value second) {
    Value changed =
        Entries.ofFunction(first) != null ? changed(first, second, 1) : changed(second, first, 1);
    if (changed != null) {
      return changed;
    }
    FunctionValue a = Values.asFunction(first);
    FunctionValue b = Values.asFunction(second);
    requireBag(a);
    requireBag(b);
    return sum(Sets.cup(a.domain(), b.domain()).explicit(), a, b, 1);
  }

  public static Value subtract(Value first, Value second) {
    Value changed = changed(first, second, -1);
    return changed != null
        ? changed
        : subtractListed(Values.asFunction(first), Values.asFunction(second));
  }

  private static FunctionValue subtractListed(FunctionValue first, FunctionValue second) {
    return sum(first.domain().explicit(), first, second, -1);
  }

  /** Changes a bag of the state at the other's elements alone, or returns null if it cannot. */
  private static @Nullable Value changed(Value bag, Value other, int sign) {
    Entries entries = Entries.ofFunction(bag);
    if (entries == null || !entries.isSurelyBag() || !isABag(other)) {
      return null;
    }
    FunctionValue change = Values.asFunction(other);
    for (int i = 0; i < change.values.length && entries != null; i++) {
      Value element = change.key(i);
      int copies =
          IntegersModule.plus(copiesIn(element, bag), sign * Values.asInt(change.values[i]));
      entries = entries.with(element, copies > 0 ? IntValue.of(copies) : null);
    }
    return entries == null ? null : entries.asValue();
  }

  public static FunctionValue bagUnion(FiniteSet bags) {
    Map<Value, Value> all = new HashMap<>();
    for (Value each : bags.elements) {
      FunctionValue bag = Values.asFunction(each);
      for (int i = 0; i < bag.values.length; i++) {
        all.merge(bag.key(i), bag.values[i], BagsModule::plus);
      }
    }
    return FunctionValue.of(all);
  }

  private static Value plus(Value a, Value b) {
    return IntValue.of(IntegersModule.plus(Values.asInt(a), Values.asInt(b)));
  }

  public static int copiesIn(Value element, Value bag) {
    Value copies = Functions.find(bag instanceof LazyFunction ? bag.explicit() : bag, element);
    return copies == null ? 0 : Values.asInt(copies);
  }

  public static int bagCardinality(Value value) {
    Entries entries = Entries.ofFunction(value);
    int known = entries == null ? -1 : entries.bagSize();
    if (known >= 0) {
      return known;
    }
    FunctionValue bag = Values.asFunction(value);
    requireBag(bag);
    int total = 0;
    for (Value copies : bag.values) {
      total = IntegersModule.plus(total, Values.asInt(copies));
    }
    return total;
  }

  public static FunctionValue bagOfAll(EvalContext context, Closure map, FunctionValue bag) {
    Map<Value, Value> images = new HashMap<>();
    for (int i = 0; i < bag.values.length; i++) {
      images.merge(map.apply(context, bag.key(i)), bag.values[i], BagsModule::plus);
    }
    return FunctionValue.of(images);
  }

  /** Counts through every choice of a number of copies for each element. */
  public static FiniteSet subBag(FunctionValue bag) {
    Value[] ranges = new Value[bag.values.length];
    Arrays.setAll(ranges, i -> new Interval(0, Values.asInt(bag.values[i])));
    Value[] bags = new ProductSet(bag.withValues(ranges)).explicit().elements.clone();
    Arrays.setAll(bags, i -> subtractListed((FunctionValue) bags[i], FunctionValue.EMPTY));
    return FiniteSet.of(bags);
  }

  static void requireBag(FunctionValue bag) {
    if (!isABag(bag)) {
      throw EvalError.expected("a bag", bag);
    }
  }

  private static FunctionValue sum(
      FiniteSet keys, FunctionValue first, FunctionValue second, int sign) {
    ValueList kept = new ValueList(keys.size());
    ValueList counts = new ValueList(keys.size());
    for (Value key : keys.elements) {
      int copies = IntegersModule.plus(copiesIn(key, first), sign * copiesIn(key, second));
      if (copies > 0) {
        kept.add(key);
        counts.add(IntValue.of(copies));
      }
    }
    return FunctionValue.of(FiniteSet.ofSorted(kept.toArray()), counts.toArray());
  }
}
