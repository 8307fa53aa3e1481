package fathom.model.value;

import java.util.List;

/** A union in which some part is too large to list without need. */
public final class UnionSet extends SymbolicSet {
  final List<SetValue> parts;
  private final boolean isEnumerable;

  UnionSet(List<SetValue> parts) {
    this.parts = parts;
    isEnumerable = parts.stream().allMatch(SetValue::isEnumerable);
  }

  @Override
  public boolean contains(Value value) {
    for (int i = 0; i < parts.size(); i++) {
      if (parts.get(i).contains(value)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean isEnumerable() {
    return isEnumerable;
  }

  @Override
  FiniteSet list() {
    return Sets.listedUnion(parts);
  }

  @Override
  public boolean isPlainData() {
    return parts.stream().allMatch(Value::isPlainData);
  }
}
