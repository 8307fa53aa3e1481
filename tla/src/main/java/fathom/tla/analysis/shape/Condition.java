package fathom.tla.analysis.shape;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The values of the {@link Control}s under which something may happen in the current state. Each
 * control is treated by itself, so one evaluation does the work of one for each value of each.
 */
public final class Condition {
  public static final Condition ALWAYS = new Condition(new long[0]);
  public static final Condition NEVER = new Condition(new long[0]);

  /** Pairs, in the order of the controls: a control's number, and the bits of what is ruled out. */
  private final long[] excluded;

  private Condition(long[] excluded) {
    this.excluded = excluded;
  }

  static Condition excluding(int control, long values) {
    return values == 0 ? ALWAYS : new Condition(new long[] {control, values});
  }

  public static Condition of(boolean isPossible) {
    return isPossible ? ALWAYS : NEVER;
  }

  /** Returns a bit for each value of a control that is not ruled out. */
  public long allowed(int control) {
    for (int i = 0; i < excluded.length && excluded[i] <= control; i += 2) {
      if (excluded[i] == control) {
        return ~excluded[i + 1];
      }
    }
    return this == NEVER ? 0 : -1;
  }

  public Condition and(Condition other) {
    if (this == other || this == NEVER || other == ALWAYS) {
      return this;
    }
    return this == ALWAYS || other == NEVER ? other : merge(other, true);
  }

  public Condition or(Condition other) {
    if (this == other || this == ALWAYS || other == NEVER) {
      return this;
    }
    return this == NEVER || other == ALWAYS ? other : merge(other, false);
  }

  private Condition merge(Condition other, boolean isConjunction) {
    long[] a = excluded;
    long[] b = other.excluded;
    long[] both = new long[a.length + b.length];
    int size = 0;
    for (int i = 0, j = 0; i < a.length || j < b.length; ) {
      long control = j == b.length || (i < a.length && a[i] < b[j]) ? a[i] : b[j];
      long first = 0;
      long second = 0;
      if (i < a.length && a[i] == control) {
        first = a[i + 1];
        i += 2;
      }
      if (j < b.length && b[j] == control) {
        second = b[j + 1];
        j += 2;
      }
      both[size] = control;
      both[size + 1] = isConjunction ? first | second : first & second;
      size += both[size + 1] == 0 ? 0 : 2;
    }
    if (Arrays.equals(both, 0, size, a, 0, a.length)) {
      return this;
    }
    return size == 0 ? ALWAYS : new Condition(Arrays.copyOf(both, size));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Condition condition
            && excluded.length > 0
            && Arrays.equals(excluded, condition.excluded));
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(excluded);
  }
}
