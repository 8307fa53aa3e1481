package fathom.tla.analysis.shape;

import static fathom.tla.analysis.shape.Condition.ALWAYS;
import static fathom.tla.analysis.shape.Condition.NEVER;
import static java.util.Objects.requireNonNullElse;

import fathom.tla.value.ModelValue;
import fathom.tla.value.Value;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Joins and compares shapes. */
public final class Shapes {
  private static final int SETS = 1 << 8;
  private static final int FUNCTIONS = 1 << 9;
  private static final Mapping EMPTY = Mapping.tuple(new Shape[0]);

  private Shapes() {}

  /** Returns the shape of a value that is one of two, by a rule that does not depend on a state. */
  public static Shape join(Shape a, Shape b) {
    return choice(a, ALWAYS, b, ALWAYS, Dependencies.NONE);
  }

  /**
   * Returns the shape of a value that is one of two, each only under a condition.
   *
   * @param decider what decides between them; parts that are the same in both do not depend on it
   */
  public static Shape choice(Shape a, Condition ifA, Shape b, Condition ifB, Dependencies decider) {
    if (ifB == NEVER || a.isSameValueAs(b) || (a == b && decider.isEmpty())) {
      return a;
    } else if (ifA == NEVER) {
      return b;
    } else if (b.isNone() && ifA == ALWAYS) {
      return a.plus(b.own).plus(decider);
    } else if (a.isNone() && ifB == ALWAYS) {
      return b.plus(a.own).plus(decider);
    }
    int unlisted = (a.flags | b.flags) & Shape.UNLISTED;
    if (a.has(Shape.ANY) || b.has(Shape.ANY)) {
      Dependencies all = a.all().onlyIf(ifA).plus(b.all().onlyIf(ifB)).plus(decider);
      return Shape.any(a.atoms().plus(b.atoms()), all, unlisted);
    }
    boolean hasOneTop =
        a.mapping != null
            && b.mapping != null
            && a.isFunction()
            && b.isFunction()
            && a.mapping.hasDomainOf(b.mapping);
    Dependencies own = a.own.onlyIf(ifA).plus(b.own.onlyIf(ifB));
    own = hasOneTop ? own : own.plus(decider);
    Shape element = null;
    if (a.element != null || b.element != null) {
      Shape first = requireNonNullElse(a.element, Shape.NONE);
      Shape second = requireNonNullElse(b.element, Shape.NONE);
      element = choice(first, ifA, second, ifB, Dependencies.NONE);
    }
    Mapping mapping =
        choice(a.mapping, ifA, b.mapping, ifB, hasOneTop ? decider : Dependencies.NONE);
    Scalars scalars = a.scalars.onlyIf(ifA).plus(b.scalars.onlyIf(ifB));
    int flags = unlisted | (a.flags & b.flags & Shape.NON_EMPTY);
    boolean isFirst =
        own == a.own
            && scalars == a.scalars
            && element == a.element
            && mapping == a.mapping
            && flags == a.flags
            && a.constant == null
            && a.copyOf < 0;
    return isFirst ? a : new Shape(own, scalars, element, mapping, flags, null, -1);
  }

  private static @Nullable Mapping choice(
      @Nullable Mapping a,
      Condition ifA,
      @Nullable Mapping b,
      Condition ifB,
      Dependencies decider) {
    if (a == null || b == null) {
      Mapping only = a == null ? b : a;
      Condition when = a == null ? ifB : ifA;
      return only == null || when == ALWAYS
          ? only
          : only.map(value -> choice(value, when, Shape.NONE, ALWAYS, Dependencies.NONE));
    }
    boolean isSequence = a.isSequence && b.isSequence;
    Mapping both;
    if (a.domain != null
        || b.domain != null
        || (isSequence && (a.hasOthers() || b.hasOthers() || a.isEmpty() != b.isEmpty()))) {
      Value domain = a.hasDomainOf(b) ? a.fixedDomain() : null;
      Shape items = choice(a.items(), ifA, b.items(), ifB, decider);
      both =
          isSequence && domain == null
              ? Mapping.sequence(items)
              : Mapping.summary(join(a.keys(), b.keys()), items, isSequence, domain);
    } else {
      both = byKey(a, ifA, b, ifB, decider);
    }
    return both.equals(a) ? a : both;
  }

  private static Mapping byKey(
      Mapping a, Condition ifA, Mapping b, Condition ifB, Dependencies decider) {
    Value[] keys = keysOfEither(a, b);
    Shape[] values = new Shape[keys.length];
    boolean[] isOptional = new boolean[keys.length];
    boolean hasOptional = false;
    for (int i = 0; i < keys.length; i++) {
      Shape first = i < a.keys.length ? a.values[i] : a.at(keys[i]);
      int index = b.keys == keys ? i : b.indexOf(keys[i]);
      values[i] = choice(first, ifA, index >= 0 ? b.values[index] : b.at(keys[i]), ifB, decider);
      isOptional[i] = i >= a.keys.length || a.isOptional[i] || index < 0 || b.isOptional[index];
      hasOptional |= isOptional[i];
    }
    Mapping both =
        new Mapping(
            keys,
            values,
            isOptional,
            join(a.otherKeys, b.otherKeys),
            choice(a.otherValues, ifA, b.otherValues, ifB, Dependencies.NONE),
            a.isSequence && b.isSequence,
            null,
            hasOptional ? Variants.ofEither(a, b) : null);
    return keys.length > Mapping.MAX_KEYS ? both.summarized() : both;
  }

  /** The first mapping's keys keep their places. */
  private static Value[] keysOfEither(Mapping a, Mapping b) {
    Value[] keys = a.keys;
    for (int i = 0; a.keys != b.keys && i < b.keys.length; i++) {
      if (a.indexOf(b.keys[i]) < 0) {
        keys = Arrays.copyOf(keys, keys.length + 1);
        keys[keys.length - 1] = b.keys[i];
      }
    }
    return keys;
  }

  /** Returns the shape of {@code first @@ second}, for shapes that are not {@link Shape#ANY}. */
  public static Shape merged(Shape first, Shape second) {
    Mapping a = requireNonNullElse(first.mapping, EMPTY);
    Mapping b = requireNonNullElse(second.mapping, EMPTY);
    Dependencies own = first.own.plus(second.own).exact();
    if (a.domain != null || b.domain != null) {
      boolean isWithin = !a.hasOthers();
      for (Value key : a.keys) {
        isWithin &= b.alwaysHas(key);
      }
      Shape keys = join(b.keys(), a.keys());
      Shape items = join(a.items(), b.items());
      Value domain = isWithin ? b.domain : null;
      return Shape.function(Mapping.summary(keys, items, isWithin && b.isSequence, domain), own);
    }
    Value[] keys = keysOfEither(b, a);
    Shape[] values = new Shape[keys.length];
    boolean[] isOptional = new boolean[keys.length];
    for (int i = 0; i < keys.length; i++) {
      boolean isFirsts = a.alwaysHas(keys[i]);
      values[i] = isFirsts ? a.at(keys[i]) : join(a.at(keys[i]), b.at(keys[i]));
      isOptional[i] = !isFirsts && !b.alwaysHas(keys[i]);
    }
    if (!a.hasOthers() && !b.hasOthers()) {
      return Shape.function(Mapping.of(keys, values, isOptional), own);
    }
    Shape otherKeys = join(a.otherKeys, b.otherKeys);
    Shape others = join(a.otherValues, b.otherValues);
    var both = new Mapping(keys, values, isOptional, otherKeys, others, false, null, null);
    return Shape.function(keys.length > Mapping.MAX_KEYS ? both.summarized() : both, own);
  }

  /** Whether any value of one can be compared with any of the other, without an error. */
  public static boolean areComparable(Shape a, Shape b) {
    int first = kinds(a);
    int second = kinds(b);
    if (first == 0 || second == 0) {
      return true;
    } else if (first != second
        || Integer.bitCount(first) > 1
        || a.has(Shape.UNLISTED)
        || b.has(Shape.UNLISTED)) {
      return false;
    } else if (a.element != null && b.element != null) {
      return areComparable(a.element, b.element);
    } else if (a.mapping != null && b.mapping != null) {
      return areComparable(a.mapping, b.mapping);
    }
    return first != Scalars.TYPED_MODEL_VALUES || haveOneType(a.scalars.plus(b.scalars));
  }

  /**
   * Whether a set with such elements can be asked for any value of a shape, without an error. That
   * takes more than {@link #areComparable}: as in TLC, {@code SUBSET S} fails on a model value, and
   * a set of records or tuples on a function of model values.
   */
  public static boolean canBeSought(Shape value, Shape element) {
    return areComparable(value, element) && !hasMisplacedModelValue(value, element);
  }

  private static boolean hasMisplacedModelValue(Shape value, Shape element) {
    if (element.element != null) {
      return mayBeUntyped(value)
          || (value.element != null && hasMisplacedModelValue(value.element, element.element));
    }
    Mapping a = value.mapping;
    Mapping b = element.mapping;
    if (a == null || b == null) {
      return false;
    }
    boolean isMisplaced =
        (mayBeUntyped(a.keys())
                && !a.hasDomainOf(b)
                && (kinds(b.keys()) & (Scalars.INTEGERS | Scalars.STRINGS)) != 0)
            || hasMisplacedModelValue(a.otherValues, b.items());
    for (int i = 0; !isMisplaced && i < a.keys.length; i++) {
      isMisplaced = hasMisplacedModelValue(a.values[i], b.at(a.keys[i]));
    }
    return isMisplaced;
  }

  private static boolean mayBeUntyped(Shape shape) {
    return (shape.scalars.kinds & Scalars.UNTYPED_MODEL_VALUES) != 0;
  }

  private static int kinds(Shape shape) {
    if (shape.has(Shape.ANY)) {
      return -1;
    }
    return (shape.scalars.kinds & ~Scalars.UNTYPED_MODEL_VALUES)
        | (shape.element == null ? 0 : SETS)
        | (shape.mapping == null ? 0 : FUNCTIONS);
  }

  private static boolean areComparable(Mapping a, Mapping b) {
    boolean isSafe =
        areComparable(a.keys(), b.keys()) && areComparable(a.otherValues, b.otherValues);
    for (int i = 0; isSafe && i < a.keys.length; i++) {
      isSafe = areComparable(a.values[i], b.at(a.keys[i]));
    }
    for (int i = 0; isSafe && a.hasOthers() && i < b.keys.length; i++) {
      isSafe = areComparable(a.at(b.keys[i]), b.values[i]);
    }
    return isSafe;
  }

  private static boolean haveOneType(Scalars scalars) {
    char type = 0;
    for (Value option : scalars.options) {
      if (option instanceof ModelValue model && ModelValue.isTyped(model.text)) {
        if (type != 0 && type != model.text.charAt(0)) {
          return false;
        }
        type = model.text.charAt(0);
      }
    }
    return true;
  }

  /** Whether no value of one equals any of the other. */
  public static boolean areDisjoint(Shape a, Shape b) {
    if (a.isScalar() && b.isScalar()) {
      return overlap(a.scalars, b.scalars) == NEVER;
    } else if (a.mapping == null || b.mapping == null || !a.isFunction() || !b.isFunction()) {
      return a.constant != null && b.constant != null && !a.constant.equals(b.constant);
    }
    for (Value key : a.mapping.keys) {
      if (a.mapping.alwaysHas(key)
          && b.mapping.alwaysHas(key)
          && areDisjoint(a.mapping.at(key), b.mapping.at(key))) {
        return true;
      }
    }
    return false;
  }

  /** Returns the condition under which two scalars can be equal. */
  public static Condition overlap(Scalars a, Scalars b) {
    Condition found = Condition.of((a.open & b.open) != 0);
    for (int i = 0; i < a.options.length; i++) {
      found = found.or(a.conditions[i].and(b.conditionOf(a.options[i])));
    }
    for (int i = 0; a.open != 0 && i < b.options.length; i++) {
      found = found.or(b.conditions[i].and(a.conditionOf(b.options[i])));
    }
    return found;
  }
}
