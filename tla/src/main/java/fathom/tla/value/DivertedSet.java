package fathom.tla.value;

import java.util.function.Function;

/** Stands for another set at the head of a loop, and lets a function say what the loop gets. */
public final class DivertedSet extends SymbolicSet {
  private final SetValue set;
  private final Function<SetValue, Elements> passes;

  public DivertedSet(SetValue set, Function<SetValue, Elements> passes) {
    this.set = set;
    this.passes = passes;
  }

  @Override
  public Elements elements() {
    return passes.apply(set);
  }

  @Override
  public boolean contains(Value value) {
    return set.contains(value);
  }

  @Override
  public boolean isEnumerable() {
    return set.isEnumerable();
  }

  @Override
  FiniteSet list() {
    return set.explicit();
  }

  @Override
  public boolean isPlainData() {
    return false;
  }
}
