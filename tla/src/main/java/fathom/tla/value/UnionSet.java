package fathom.tla.value;

import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** A union in which some part is too large to list without need. */
public final class UnionSet extends UnindexedSet {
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
  long effort() {
    long sum = 0;
    for (SetValue part : parts) {
      sum += Math.min(effortOf(part), Long.MAX_VALUE - sum);
    }
    return sum;
  }

  @Override
  Elements stream() {
    return new Merge();
  }

  @Override
  FiniteSet list() {
    return effort() <= KEPT_SIZE ? Sets.listedUnion(parts) : Sets.listedFilter(stream(), v -> true);
  }

  @Override
  public boolean isPlainData() {
    return parts.stream().allMatch(Value::isPlainData);
  }

  /** A pass over one part, and the element that it has reached. */
  private static final class Head {
    final Elements pass;
    int index = 1;
    Value element;

    Head(Elements pass, Value first) {
      this.pass = pass;
      element = first;
    }
  }

  /** Merges the passes over the parts, and gives an element that they share once. */
  private final class Merge implements Elements {
    private final PriorityQueue<Head> heads =
        new PriorityQueue<>((a, b) -> ValueOrder.compare(a.element, b.element));

    private @Nullable Value last;

    Merge() {
      for (SetValue part : parts) {
        Elements pass = part.elements();
        Value first = pass.next(0);
        if (first != null) {
          heads.add(new Head(pass, first));
        }
      }
    }

    @Override
    public @Nullable Value next(int index) {
      while (last != null && !heads.isEmpty() && ValueOrder.equal(heads.element().element, last)) {
        Head head = heads.remove();
        visited++;
        Value following = head.pass.next(head.index++);
        if (following != null) {
          head.element = following;
          heads.add(head);
        }
      }
      last = heads.isEmpty() ? null : heads.element().element;
      return last;
    }
  }
}
