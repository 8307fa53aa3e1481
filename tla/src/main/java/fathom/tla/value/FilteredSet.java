package fathom.tla.value;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The elements of a symbolic set that pass a test. */
public final class FilteredSet extends UnindexedSet {
  final SetValue base;
  final boolean dropsFinitelyMany;
  private final Predicate<Value> test;
  private final boolean testIsPlain;

  /**
   * Makes the set.
   *
   * @param testIsPlain whether the test never runs a spec's code
   */
  public FilteredSet(SetValue base, Predicate<Value> test, boolean testIsPlain) {
    this(base, test, testIsPlain, false);
  }

  /** Makes the difference of two sets. */
  FilteredSet(SetValue base, SetValue dropped) {
    this(base, value -> !dropped.contains(value), dropped.isPlainData(), dropped.isEnumerable());
  }

  private FilteredSet(
      SetValue base, Predicate<Value> test, boolean testIsPlain, boolean dropsFinitelyMany) {
    this.base = base;
    this.dropsFinitelyMany = dropsFinitelyMany;
    this.test = test;
    this.testIsPlain = testIsPlain;
  }

  public SetValue base() {
    return base;
  }

  /** Whether an element of the set beneath all the filters passes them. */
  public boolean keeps(Value element) {
    if (isListed()) {
      return explicit().contains(element);
    }
    return (!(base instanceof FilteredSet inner) || inner.keeps(element)) && test.test(element);
  }

  @Override
  public boolean contains(Value value) {
    return isListed() ? explicit().contains(value) : base.contains(value) && test.test(value);
  }

  @Override
  public boolean isEnumerable() {
    return isListed() || base.isEnumerable();
  }

  @Override
  long effort() {
    return effortOf(base);
  }

  @Override
  Elements stream() {
    Elements candidates = base.elements();
    return new Elements() {
      private int tried;

      @Override
      public @Nullable Value next(int index) {
        Value candidate;
        do {
          candidate = candidates.next(tried++);
          visited++;
        } while (candidate != null && !test.test(candidate));
        return candidate;
      }
    };
  }

  @Override
  FiniteSet list() {
    return Sets.listedFilter(base.elements(), test);
  }

  @Override
  public boolean isPlainData() {
    return testIsPlain && base.isPlainData();
  }
}
