package fathom.model.library;

import fathom.model.runtime.Closure;
import fathom.model.runtime.Context;
import fathom.model.value.FiniteSet;
import fathom.model.value.FunctionValue;
import fathom.model.value.IntValue;
import fathom.model.value.Interval;
import fathom.model.value.ProductSet;
import fathom.model.value.Sets;
import fathom.model.value.Value;
import fathom.model.value.ValueList;
import fathom.model.value.Values;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** {@code Bags}: the operators whose definitions are slow. The others run as they are defined. */
public final class BagsModule {
  private BagsModule() {}

  public static FunctionValue add(FunctionValue first, FunctionValue second) {
    return sum(first, second, 1);
  }

  public static FunctionValue subtract(FunctionValue first, FunctionValue second) {
    return sum(first, second, -1);
  }

  public static FunctionValue bagUnion(FiniteSet bags) {
    FunctionValue all = FunctionValue.EMPTY;
    for (Value bag : bags.elements) {
      all = add(all, Values.asFunction(bag));
    }
    return all;
  }

  public static int copiesIn(Value element, FunctionValue bag) {
    int index = bag.indexOf(element);
    return index < 0 ? 0 : Values.asInt(bag.values[index]);
  }

  public static int bagCardinality(FunctionValue bag) {
    int total = 0;
    for (Value copies : bag.values) {
      total = IntegersModule.plus(total, Values.asInt(copies));
    }
    return total;
  }

  public static FunctionValue bagOfAll(Context context, Closure map, FunctionValue bag) {
    Map<Value, Value> images = new HashMap<>();
    for (int i = 0; i < bag.values.length; i++) {
      images.merge(
          map.apply(context, bag.key(i)),
          bag.values[i],
          (a, b) -> IntValue.of(IntegersModule.plus(Values.asInt(a), Values.asInt(b))));
    }
    return FunctionValue.of(images);
  }

  /** Counts through every choice of a number of copies for each element. */
  public static FiniteSet subBag(FunctionValue bag) {
    Value[] ranges = new Value[bag.values.length];
    Arrays.setAll(ranges, i -> new Interval(0, Values.asInt(bag.values[i])));
    Value[] bags = new ProductSet(bag.withValues(ranges)).explicit().elements.clone();
    Arrays.setAll(bags, i -> add((FunctionValue) bags[i], FunctionValue.EMPTY));
    return FiniteSet.of(bags);
  }

  private static FunctionValue sum(FunctionValue first, FunctionValue second, int sign) {
    FiniteSet keys = Sets.cup(first.domain(), second.domain()).explicit();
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
