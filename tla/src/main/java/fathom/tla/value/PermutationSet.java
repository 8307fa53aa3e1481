package fathom.tla.value;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** {@code Permutations(base)}, which a {@code SYMMETRY} can use without listing it. */
public final class PermutationSet extends SymbolicSet {
  public final FiniteSet base;
  private final Supplier<FiniteSet> listing;

  public PermutationSet(FiniteSet base, Supplier<FiniteSet> listing) {
    this.base = base;
    this.listing = listing;
  }

  /** Returns sets whose union is the given one, and of which none is itself a union. */
  public static List<SetValue> partsOf(SetValue set) {
    return set instanceof UnionSet union
        ? union.parts.stream().flatMap(part -> partsOf(part).stream()).toList()
        : List.of(set);
  }

  @Override
  public boolean contains(Value value) {
    return explicit().contains(value);
  }

  @Override
  public boolean isEnumerable() {
    return true;
  }

  @Override
  long count() {
    return base.size() > 20
        ? Long.MAX_VALUE
        : LongStream.rangeClosed(1, base.size()).reduce(1, (a, b) -> a * b);
  }

  @Override
  FiniteSet list() {
    return listing.get();
  }

  @Override
  boolean prefersList() {
    return true;
  }
}
