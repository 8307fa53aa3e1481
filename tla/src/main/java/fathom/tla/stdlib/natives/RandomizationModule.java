package fathom.tla.stdlib.natives;

import fathom.tla.runtime.EvalContext;
import fathom.tla.value.EvalError;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.IntValue;
import fathom.tla.value.PowerSet;
import fathom.tla.value.SetValue;
import fathom.tla.value.Value;
import fathom.tla.value.ValueList;
import fathom.tla.value.ValuePrinter;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** {@code Randomization}. The choices follow from the job's seed, and differ from TLC's. */
public final class RandomizationModule {
  private RandomizationModule() {}

  public static FiniteSet randomSubset(EvalContext context, int size, SetValue set) {
    if (size < 0) {
      throw EvalError.expected("a size of at least 0", IntValue.of(size));
    }
    if (!set.hasMoreThan(size)) {
      return set.explicit();
    }
    SplittableRandom random = context.environment().random();
    Set<Value> picked = new HashSet<>();
    while (picked.size() < size) {
      picked.add(pick(random, set));
    }
    return FiniteSet.of(picked.toArray(new Value[0]));
  }

  public static FiniteSet randomSetOfSubsets(
      EvalContext context, int count, int size, FiniteSet set) {
    if (count < 0 || size < 0 || size > set.size() || !new PowerSet(set).hasMoreThan(count - 1)) {
      throw new EvalError(
          "cannot pick %s subsets of about %s from %s"
              .formatted(count, size, ValuePrinter.brief(set)));
    }
    SplittableRandom random = context.environment().random();
    ValueList subsets = new ValueList(count);
    for (int i = 0; i < count; i++) {
      subsets.add(subset(set, () -> random.nextInt(set.size()) < size));
    }
    return FiniteSet.of(subsets.toArray());
  }

  static Value pick(SplittableRandom random, SetValue set) {
    if (!set.hasMoreThan(0)) {
      throw new EvalError("cannot pick an element of the empty set");
    }
    return set.pick(random);
  }

  private static FiniteSet subset(FiniteSet set, Supplier<Boolean> takes) {
    return FiniteSet.ofSorted(
        Arrays.stream(set.elements).filter(element -> takes.get()).toArray(Value[]::new));
  }
}
