package fathom.tla.analysis.shape;

import fathom.tla.value.Atom;
import fathom.tla.value.BoolValue;
import fathom.tla.value.IntValue;
import fathom.tla.value.ModelValue;
import fathom.tla.value.StringValue;
import fathom.tla.value.Value;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The Booleans, integers, strings and model values of a {@link Shape}: some that are listed as
 * <em>options</em>, each with the condition under which it can occur, and kinds that are
 * <em>open</em>, of which any value can.
 */
public final class Scalars {
  public static final int INTEGERS = 1;
  public static final int STRINGS = 2;
  public static final int BOOLEANS = 4;
  public static final int UNTYPED_MODEL_VALUES = 8;
  public static final int TYPED_MODEL_VALUES = 16;

  /** The least value of open integers that may be negative. */
  public static final int UNBOUNDED = Integer.MIN_VALUE;

  public static final Scalars NONE = open(0, 0, false);

  private static final int MAX_INTEGERS = 64;
  private static final int LARGE = 1 << 16;

  /** No one may change the arrays. */
  public final Value[] options;

  public final Condition[] conditions;

  /** The kinds that are open. */
  public final int open;

  /** Those, and the kinds of the options. */
  public final int kinds;

  /** No integer is less. */
  public final int least;

  /** Whether an integer may be so far from 0 that a few sums overflow. */
  public final boolean isLarge;

  private Scalars(Value[] options, Condition[] conditions, int open, int leastOpen, boolean large) {
    this.options = options;
    this.conditions = conditions;
    this.open = open;
    int all = open;
    int lowest = (open & INTEGERS) == 0 ? Integer.MAX_VALUE : leastOpen < 0 ? UNBOUNDED : leastOpen;
    boolean anyLarge = large;
    for (Value option : options) {
      all |= kindOf(option);
      if (option instanceof IntValue integer) {
        lowest = Math.min(lowest, integer.number);
        anyLarge |= integer.number >= LARGE || integer.number <= -LARGE;
      }
    }
    kinds = all;
    least = lowest;
    isLarge = anyLarge;
  }

  public static Scalars of(Value option, Condition when) {
    return when == Condition.NEVER
        ? NONE
        : new Scalars(new Value[] {option}, new Condition[] {when}, 0, 0, false);
  }

  /** Returns all values of some kinds, with the integers from a least one on. */
  public static Scalars open(int kinds, int least, boolean isLarge) {
    return new Scalars(new Value[0], new Condition[0], kinds, least, isLarge);
  }

  /** Returns 0 for a set or a function. */
  public static int kindOf(Value value) {
    if (value instanceof ModelValue model) {
      return ModelValue.isTyped(model.text) ? TYPED_MODEL_VALUES : UNTYPED_MODEL_VALUES;
    } else if (value instanceof StringValue) {
      return STRINGS;
    }
    return value instanceof IntValue ? INTEGERS : value instanceof BoolValue ? BOOLEANS : 0;
  }

  /** Returns the position of a value in a list, or -1. Unlike a spec's search, it never fails. */
  public static int indexOf(Value[] values, Value wanted) {
    for (int i = 0; i < values.length; i++) {
      if (values[i] == wanted) {
        return i;
      }
    }
    boolean isUnique = wanted instanceof Atom atom && atom.rank != Atom.UNRANKED;
    for (int i = 0; !isUnique && i < values.length; i++) {
      if (values[i].equals(wanted)) {
        return i;
      }
    }
    return -1;
  }

  /** Returns the condition under which it can be the value. */
  public Condition conditionOf(Value value) {
    if ((open & kindOf(value)) != 0) {
      return Condition.of(!(value instanceof IntValue integer) || integer.number >= least);
    }
    int index = indexOf(options, value);
    return index < 0 ? Condition.NEVER : conditions[index];
  }

  public boolean has(Value value) {
    return conditionOf(value) != Condition.NEVER;
  }

  /** No integer is greater. */
  public int greatest() {
    int greatest = (open & INTEGERS) != 0 ? Integer.MAX_VALUE : Integer.MIN_VALUE;
    for (Value option : options) {
      greatest = option instanceof IntValue integer ? Math.max(greatest, integer.number) : greatest;
    }
    return greatest;
  }

  public Scalars plus(Scalars other) {
    if (this == other || other.kinds == 0) {
      return this;
    } else if (kinds == 0) {
      return other;
    }
    int opened = open | other.open;
    Value[] values = new Value[options.length + other.options.length];
    Condition[] when = new Condition[values.length];
    int size = 0;
    int integers = 0;
    for (int i = 0; i < values.length; i++) {
      boolean isOwn = i < options.length;
      Value value = isOwn ? options[i] : other.options[i - options.length];
      if ((opened & kindOf(value)) == 0 && (isOwn || indexOf(options, value) < 0)) {
        values[size] = value;
        when[size++] = conditionOf(value).or(other.conditionOf(value));
        integers += value instanceof IntValue ? 1 : 0;
      }
    }
    Scalars both =
        new Scalars(
            Arrays.copyOf(values, size),
            Arrays.copyOf(when, size),
            opened,
            Math.min(least, other.least),
            isLarge || other.isLarge);
    return integers > MAX_INTEGERS ? both.widened() : both.equals(this) ? this : both;
  }

  /** Opens the integers, unless there is only one, so that a chain of joins ends soon. */
  Scalars widened() {
    boolean isSingle = (kinds & INTEGERS) == 0 || least == greatest();
    return isSingle ? this : plus(open(INTEGERS, Math.min(least, 0), false));
  }

  Scalars onlyIf(Condition condition) {
    if (condition == Condition.ALWAYS || options.length == 0) {
      return this;
    }
    Condition[] when = conditions.clone();
    for (int i = 0; i < when.length; i++) {
      when[i] = when[i].and(condition);
    }
    return withConditions(when);
  }

  Scalars withConditions(Condition[] when) {
    return new Scalars(options, when, open, least, isLarge);
  }

  /** Forgets the conditions, and all about open integers but their sign. */
  Scalars erased() {
    boolean isErased = (open & INTEGERS) == 0 || least <= 0;
    for (Condition condition : conditions) {
      isErased &= condition == Condition.ALWAYS;
    }
    if (isErased) {
      return this;
    }
    Condition[] when = new Condition[options.length];
    Arrays.fill(when, Condition.ALWAYS);
    return new Scalars(options, when, open, Math.min(least, 0), isLarge);
  }

  /** Keeps only the strings and model values. */
  Scalars atoms() {
    if ((kinds & (INTEGERS | BOOLEANS)) == 0) {
      return erased();
    }
    Scalars atoms = open(open & ~INTEGERS, 0, false);
    for (Value option : options) {
      atoms = option instanceof Atom ? atoms.plus(of(option, Condition.ALWAYS)) : atoms;
    }
    return atoms;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Scalars scalars
            && open == scalars.open
            && least == scalars.least
            && isLarge == scalars.isLarge
            && Arrays.equals(options, scalars.options)
            && Arrays.equals(conditions, scalars.conditions));
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(options) + open;
  }
}
