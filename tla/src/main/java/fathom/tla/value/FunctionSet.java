package fathom.tla.value;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** {@code [domain -> range]}. */
public final class FunctionSet extends SymbolicSet {
  final SetValue domain;
  final SetValue range;
  private @Nullable ProductSet product;

  public FunctionSet(SetValue domain, SetValue range) {
    this.domain = domain;
    this.range = range;
  }

  @Override
  public boolean contains(Value value) {
    if (!ValueOrder.isFunction(value)) {
      return containsOtherKind(value);
    }
    FunctionValue function = Values.asFunction(value);
    return ValueOrder.equal(function.domain(), domain) && Sets.containsAll(function.values, range);
  }

  /** Does the first half of {@link #contains}, for a set of this class. */
  public static boolean hasDomainOf(Value value, SetValue functions) {
    FunctionSet set = (FunctionSet) functions;
    return ValueOrder.isFunction(value)
        ? ValueOrder.equal(Functions.domain(value), set.domain)
        : set.containsOtherKind(value);
  }

  /** Does the second half for one key. */
  public static boolean mapsInto(Value function, Value key, SetValue range) {
    return Sets.contains(Functions.apply(function, key), range);
  }

  @Override
  public boolean isEnumerable() {
    return domain.isEnumerable() && (range.isEnumerable() || countOf(domain) == 0);
  }

  @Override
  long count() {
    return product().count();
  }

  @Override
  public Value get(int index) {
    return product().get(index);
  }

  @Override
  Elements stream() {
    return product().stream();
  }

  @Override
  public Value pick(SplittableRandom random) {
    return product().pick(random);
  }

  @Override
  public boolean isPlainData() {
    return domain.isPlainData() && range.isPlainData();
  }

  private ProductSet product() {
    ProductSet set = product;
    if (set == null) {
      FiniteSet keys = domain.explicit();
      Value[] ranges = new Value[keys.size()];
      Arrays.fill(ranges, range);
      set = new ProductSet(FunctionValue.of(keys, ranges));
      product = set;
    }
    return set;
  }
}
