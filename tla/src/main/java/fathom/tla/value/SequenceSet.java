package fathom.tla.value;

/** {@code Seq(base)}. */
public final class SequenceSet extends SymbolicSet {
  final SetValue base;

  public SequenceSet(SetValue base) {
    this.base = base;
  }

  @Override
  public boolean contains(Value value) {
    if (!ValueOrder.isFunction(value)) {
      return containsOtherKind(value);
    }
    FunctionValue function = Values.asFunction(value);
    return function.isSequence()
        ? Sets.containsAll(function.values, base)
        : containsOtherKind(value);
  }

  @Override
  public boolean isEnumerable() {
    return Sets.isCheap(base) && base.size() == 0;
  }

  @Override
  FiniteSet list() {
    return FiniteSet.of(FunctionValue.EMPTY);
  }

  @Override
  public boolean isPlainData() {
    return base.isPlainData();
  }
}
