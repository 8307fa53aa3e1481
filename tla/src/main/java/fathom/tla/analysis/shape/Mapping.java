package fathom.tla.analysis.shape;

import fathom.tla.value.EvalError;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.IntValue;
import fathom.tla.value.Value;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The functions of a {@link Shape}: their values at some keys that are listed, and one shape for
 * the values at all other keys. No one may change the arrays.
 */
public final class Mapping {
  /** At most so many keys are listed. */
  public static final int MAX_KEYS = 64;

  public final Value[] keys;
  public final Shape[] values;

  /** For each key, whether some of the functions lack it. */
  public final boolean[] isOptional;

  /** A type. */
  public final Shape otherKeys;

  public final Shape otherValues;
  public final boolean isSequence;

  /** The domain of all the functions, if no key is listed because there are too many. */
  public final @Nullable Value domain;

  /** Which optional fields go together, if that is known. */
  final @Nullable Variants variants;

  private @Nullable Shape allKeys;
  private @Nullable Shape allValues;

  Mapping(
      Value[] keys,
      Shape[] values,
      boolean[] isOptional,
      Shape otherKeys,
      Shape otherValues,
      boolean isSequence,
      @Nullable Value domain,
      @Nullable Variants variants) {
    this.keys = keys;
    this.values = values;
    this.isOptional = isOptional;
    this.otherKeys = otherKeys;
    this.otherValues = otherValues;
    this.isSequence = isSequence;
    this.domain = domain;
    this.variants = variants;
  }

  /** Returns functions with just these keys. */
  public static Mapping of(Value[] keys, Shape[] values) {
    return of(keys, values, new boolean[keys.length]);
  }

  public static Mapping of(Value[] keys, Shape[] values, boolean[] isOptional) {
    boolean isSequence = true;
    for (int i = 0; i < keys.length; i++) {
      isSequence &=
          !isOptional[i]
              && keys[i] instanceof IntValue key
              && key.number >= 1
              && key.number <= keys.length;
    }
    Mapping listed =
        new Mapping(keys, values, isOptional, Shape.NONE, Shape.NONE, isSequence, null, null);
    return keys.length > MAX_KEYS ? listed.summarized() : listed;
  }

  public static Mapping tuple(Shape[] items) {
    Value[] keys = new Value[items.length];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = IntValue.of(i + 1);
    }
    return of(keys, items);
  }

  /** Returns functions of which no key is listed. */
  public static Mapping summary(
      Shape keys, Shape values, boolean isSequence, @Nullable Value domain) {
    return new Mapping(
        new Value[0],
        new Shape[0],
        new boolean[0],
        Types.erased(keys),
        values,
        isSequence,
        domain,
        null);
  }

  public static Mapping sequence(Shape item) {
    return summary(Shape.integers(0, Dependencies.NONE), item, true, null);
  }

  Mapping summarized() {
    return summary(keys(), items(), isSequence, fixedDomain());
  }

  public boolean hasOthers() {
    return !otherKeys.isNone();
  }

  public boolean isEmpty() {
    return keys.length == 0 && !hasOthers();
  }

  public boolean hasOptional() {
    for (boolean optional : isOptional) {
      if (optional) {
        return true;
      }
    }
    return false;
  }

  /** Whether all the functions have one domain. */
  public boolean isFixed() {
    return domain != null || (!hasOthers() && !hasOptional());
  }

  /** Whether these are the sequences of any length over one shape. */
  public boolean isOpenSequence() {
    return isSequence && keys.length == 0 && domain == null && hasOthers();
  }

  /** Returns the one domain, or null if there are several. */
  public @Nullable Value fixedDomain() {
    try {
      return domain != null || !isFixed() ? domain : FiniteSet.of(keys.clone());
    } catch (EvalError e) {
      // There is no function with keys that cannot be compared.
      return null;
    }
  }

  /** Whether both have one domain, which is the same. */
  public boolean hasDomainOf(Mapping other) {
    if (!isFixed() || !other.isFixed()) {
      return false;
    } else if (domain != null || other.domain != null) {
      return Objects.equals(fixedDomain(), other.fixedDomain());
    }
    boolean isSame = keys.length == other.keys.length;
    for (int i = 0; isSame && keys != other.keys && i < keys.length; i++) {
      isSame = keys[i] == other.keys[i] || other.indexOf(keys[i]) >= 0;
    }
    return isSame;
  }

  public int indexOf(Value key) {
    return Scalars.indexOf(keys, key);
  }

  /** Whether every function has the key. */
  public boolean alwaysHas(Value key) {
    int index = indexOf(key);
    return index >= 0
        ? !isOptional[index]
        : domain instanceof FiniteSet set && Scalars.indexOf(set.elements, key) >= 0;
  }

  public Shape at(Value key) {
    int index = indexOf(key);
    if (index >= 0) {
      return values[index];
    }
    return otherKeys.conditionOf(key) == Condition.NEVER ? Shape.NONE : otherValues;
  }

  public Shape keys() {
    if (allKeys == null) {
      Shape all = otherKeys;
      for (Value key : keys) {
        all = Shapes.join(all, Shape.of(key));
      }
      allKeys = Types.erased(all);
    }
    return allKeys;
  }

  public Shape items() {
    if (allValues == null) {
      Shape all = otherValues;
      for (Shape value : values) {
        all = Shapes.join(all, value);
      }
      allValues = all;
    }
    return allValues;
  }

  /**
   * Replaces the values at the listed keys and at the others.
   *
   * @param isWritten whether a listed key may get another value, even if that has the old shape
   */
  public Mapping with(Shape[] changed, Shape others, Predicate<Value> isWritten) {
    Variants kept = variants;
    for (int i = 0; kept != null && i < keys.length; i++) {
      kept = isWritten.test(keys[i]) ? kept.withoutTag(keys[i]) : kept;
    }
    return new Mapping(keys, changed, isOptional, otherKeys, others, isSequence, domain, kept);
  }

  /** Describes the same functions by other shapes. */
  Mapping map(UnaryOperator<Shape> change) {
    Shape[] changed = values;
    for (int i = 0; i < values.length; i++) {
      Shape value = change.apply(values[i]);
      if (value != values[i]) {
        changed = changed == values ? values.clone() : changed;
        changed[i] = value;
      }
    }
    Shape others = hasOthers() ? change.apply(otherValues) : otherValues;
    return changed == values && others == otherValues ? this : describedBy(changed, others);
  }

  Mapping describedBy(Shape[] changed, Shape others) {
    return new Mapping(keys, changed, isOptional, otherKeys, others, isSequence, domain, variants);
  }

  /** Returns the records that have a value in a field. Some optional fields may then be sure. */
  public Mapping whereFieldIs(Value field, Value tag) {
    Variants left = variants == null ? null : variants.where(field, tag);
    if (left == null) {
      return this;
    }
    boolean[] optional = isOptional.clone();
    for (int i = 0; i < keys.length; i++) {
      optional[i] &= !left.allHave(keys[i]);
    }
    return new Mapping(keys, values, optional, otherKeys, otherValues, isSequence, domain, left);
  }

  @Nullable Value constant() {
    if (hasOthers() || hasOptional()) {
      return null;
    }
    for (Shape value : values) {
      if (value.constant == null) {
        return null;
      }
    }
    Map<Value, Value> pairs = new HashMap<>();
    for (int i = 0; i < keys.length; i++) {
      pairs.put(keys[i], Objects.requireNonNull(values[i].constant));
    }
    try {
      return FunctionValue.of(pairs);
    } catch (EvalError e) {
      // Its keys cannot be compared.
      return null;
    }
  }

  boolean holdsUnlisted() {
    for (Shape value : values) {
      if (value.has(Shape.UNLISTED)) {
        return true;
      }
    }
    return otherValues.has(Shape.UNLISTED);
  }

  Dependencies all() {
    Dependencies all = otherValues.all();
    for (Shape value : values) {
      all = all.plus(value.all());
    }
    return all;
  }

  Scalars atoms() {
    Scalars all = keys().atoms().plus(otherValues.atoms());
    for (Shape value : values) {
      all = all.plus(value.atoms());
    }
    return all;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Mapping mapping
            && isSequence == mapping.isSequence
            && Arrays.equals(keys, mapping.keys)
            && Arrays.equals(isOptional, mapping.isOptional)
            && Arrays.equals(values, mapping.values)
            && otherKeys.equals(mapping.otherKeys)
            && otherValues.equals(mapping.otherValues)
            && Objects.equals(domain, mapping.domain)
            && Objects.equals(variants, mapping.variants));
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(values) + otherValues.hashCode();
  }
}
