package fathom.tla.analysis.shape;

import fathom.model.Place;
import fathom.tla.value.BoolValue;
import fathom.tla.value.EvalError;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Value;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The values that an expression can have, as a union of scalars, sets and functions, and what each
 * part of them depends on. A shape that depends on nothing, and has no conditions, is a
 * <em>type</em>.
 */
public final class Shape {
  /** Any value at all. The scalars are then the strings and model values that may be inside it. */
  public static final int ANY = 1;

  /** It may be infinite or lazy, so that listing, comparing or storing it can fail. */
  public static final int UNLISTED = 2;

  /** Its sets are not empty. */
  public static final int NON_EMPTY = 4;

  /** It is the one set that has every value of its element's shape. */
  public static final int FULL = 8;

  public static final Shape NONE = of(Scalars.NONE, Dependencies.NONE);
  public static final Shape TRUE = of(BoolValue.TRUE);
  public static final Shape FALSE = of(BoolValue.FALSE);

  /**
   * What decides its top: which scalar it is, or which domain a function has. The parts below
   * depend on this too.
   */
  public final Dependencies own;

  public final Scalars scalars;

  /** The elements of its sets; null if it has no sets. */
  public final @Nullable Shape element;

  public final @Nullable Mapping mapping;
  public final int flags;

  /** Its one value, if that is known and depends on nothing. */
  public final @Nullable Value constant;

  /** The cell whose whole current value it surely is, or -1. */
  public final int copyOf;

  private @Nullable Dependencies all;
  private int hash;

  /** Remembers that {@link Types#erased} has nothing to do. */
  boolean isType;

  Shape(
      Dependencies own,
      Scalars scalars,
      @Nullable Shape element,
      @Nullable Mapping mapping,
      int flags,
      @Nullable Value constant,
      int copyOf) {
    this.own = own;
    this.scalars = scalars;
    this.element = element;
    this.mapping = mapping;
    boolean holdsUnlisted =
        (element != null && element.has(UNLISTED)) || (mapping != null && mapping.holdsUnlisted());
    this.flags = holdsUnlisted ? flags | UNLISTED : flags;
    this.constant = constant;
    this.copyOf = copyOf;
  }

  public static Shape of(Scalars scalars, Dependencies own) {
    return new Shape(own, scalars, null, null, 0, null, -1);
  }

  /**
   * Returns the shape of a constant.
   *
   * @throws EvalError if it cannot be listed
   */
  public static Shape of(Value value) {
    Value listed = value.explicit();
    if (listed instanceof FiniteSet set) {
      Shape element = NONE;
      for (Value each : set.elements) {
        element = Shapes.join(element, of(each));
      }
      int flags = (element.isListedScalar() ? FULL : 0) | (set.size() > 0 ? NON_EMPTY : 0);
      return setOf(element, Dependencies.NONE, flags).withConstant(set);
    } else if (listed instanceof FunctionValue function) {
      Value[] keys = new Value[function.values.length];
      Shape[] values = new Shape[keys.length];
      for (int i = 0; i < keys.length; i++) {
        keys[i] = function.key(i);
        values[i] = of(function.values[i]);
      }
      Mapping mapping = Mapping.of(keys, values);
      return new Shape(Dependencies.NONE, Scalars.NONE, null, mapping, 0, function, -1);
    }
    return of(Scalars.of(listed, Condition.ALWAYS), Dependencies.NONE).withConstant(listed);
  }

  public static Shape integers(int least, Dependencies own) {
    return of(Scalars.open(Scalars.INTEGERS, least, false), own);
  }

  public static Shape any(Scalars atoms, Dependencies own, int flags) {
    return new Shape(own.exact(), atoms, null, null, flags | ANY, null, -1);
  }

  public static Shape setOf(Shape element, Dependencies own, int flags) {
    return new Shape(own, Scalars.NONE, element, null, flags, null, -1);
  }

  public static Shape function(Mapping mapping, Dependencies own) {
    Value constant = own.isEmpty() ? mapping.constant() : null;
    return new Shape(own, Scalars.NONE, null, mapping, 0, constant, -1);
  }

  public Shape withConstant(Value value) {
    return new Shape(own, scalars, element, mapping, flags, value, -1);
  }

  public Shape withMapping(Mapping changed) {
    return isFunction() && !has(UNLISTED)
        ? function(changed, own)
        : new Shape(own, scalars, element, changed, flags, null, -1);
  }

  public Shape withFlags(int others) {
    return new Shape(own, scalars, element, mapping, others, constant, copyOf);
  }

  public Shape asCopyOf(int cell) {
    return new Shape(own, scalars, element, mapping, flags, constant, cell);
  }

  /** Returns the same values, which depend on more. */
  public Shape plus(Dependencies more) {
    Dependencies both = own.plus(more);
    return both == own ? this : new Shape(both, scalars, element, mapping, flags, null, copyOf);
  }

  /** Says where a variable is read. */
  public Shape readAt(Place place) {
    Dependencies placed = own.firstAt(place);
    return placed == own ? this : new Shape(placed, scalars, element, mapping, flags, null, copyOf);
  }

  public boolean has(int flag) {
    return (flags & flag) != 0;
  }

  /** Whether it has no value: it is never evaluated, or fails. */
  public boolean isNone() {
    return scalars.kinds == 0 && isScalar();
  }

  public boolean isScalar() {
    return element == null && mapping == null && !has(ANY);
  }

  /** Whether its options are all its values. */
  public boolean isListedScalar() {
    return isScalar() && scalars.open == 0;
  }

  /** Whether all its values are scalars of some kinds. */
  public boolean isOnly(int kinds) {
    return isScalar() && (scalars.kinds & ~kinds) == 0;
  }

  public boolean isSet() {
    return scalars.kinds == 0 && mapping == null && !has(ANY);
  }

  public boolean isListedSet() {
    return isSet() && !has(UNLISTED);
  }

  public boolean isFunction() {
    return scalars.kinds == 0 && element == null && !has(ANY);
  }

  public boolean isSequence() {
    return isFunction() && (mapping == null || mapping.isSequence);
  }

  /** Whether its values are functions that all have one domain. */
  public boolean isFixed() {
    return mapping != null && isFunction() && mapping.isFixed();
  }

  /** Returns the condition under which it can be a value. */
  public Condition conditionOf(Value value) {
    if (constant != null || has(ANY)) {
      return Condition.of(constant == null || constant.equals(value));
    } else if (Scalars.kindOf(value) != 0) {
      return scalars.conditionOf(value);
    }
    return Condition.of(value instanceof FunctionValue ? mapping != null : element != null);
  }

  /** Returns a part that lies just below the top, with what it inherits. */
  public Shape inside(Shape part) {
    return has(ANY) ? any(scalars, own, flags & UNLISTED) : part.plus(own.exact());
  }

  public Shape elements() {
    return inside(Objects.requireNonNullElse(element, NONE));
  }

  /** Returns its functions' value at a key. */
  public Shape at(Value key) {
    return inside(mapping == null ? NONE : mapping.at(key));
  }

  /** Returns its functions' values at any key, without what they inherit. */
  public Shape items() {
    return has(ANY) ? inside(NONE) : mapping == null ? NONE : mapping.items();
  }

  /** Returns the type of its functions' keys. */
  public Shape keys() {
    return has(ANY) ? any(scalars, Dependencies.NONE, 0) : mapping == null ? NONE : mapping.keys();
  }

  /** Returns what decides its whole value. */
  public Dependencies all() {
    if (all == null) {
      Dependencies found = own.exact();
      found = element == null ? found : found.plus(element.all());
      all = mapping == null ? found : found.plus(mapping.all());
    }
    return all;
  }

  /** Returns the strings and model values that may be anywhere in it. */
  public Scalars atoms() {
    Scalars found = element == null ? scalars.atoms() : scalars.atoms().plus(element.atoms());
    return mapping == null ? found : found.plus(mapping.atoms());
  }

  /** Whether the two surely have one value, in any state. */
  public boolean isSameValueAs(Shape other) {
    return (copyOf >= 0 && copyOf == other.copyOf)
        || (constant != null && constant.equals(other.constant));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Shape shape
            && hashCode() == shape.hashCode()
            && flags == shape.flags
            && copyOf == shape.copyOf
            && own.equals(shape.own)
            && scalars.equals(shape.scalars)
            && Objects.equals(constant, shape.constant)
            && Objects.equals(element, shape.element)
            && Objects.equals(mapping, shape.mapping));
  }

  @Override
  public int hashCode() {
    if (hash == 0) {
      int parts = 31 * Objects.hashCode(element) + Objects.hashCode(mapping);
      hash = 31 * (31 * (31 * parts + own.hashCode()) + scalars.hashCode()) + flags + 1;
      hash += Objects.hashCode(constant);
    }
    return hash;
  }
}
