package fathom.tla.analysis.shape;

import fathom.tla.value.BoolValue;
import fathom.tla.value.EvalError;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.IntValue;
import fathom.tla.value.Names;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes shapes into the types of variables, and keeps them small so that every inference ends. */
public final class Types {
  private static final int MAX_DEPTH = 9;
  private static final int MAX_SIZE = 3000;

  private Types() {}

  /** Returns the type of the same values, once they are stored. */
  public static Shape erased(Shape shape) {
    if (shape.isType) {
      return shape;
    }
    Shape element = shape.element == null ? null : erased(shape.element);
    Mapping mapping = shape.mapping == null ? null : shape.mapping.map(Types::erased);
    Scalars scalars = shape.scalars.erased();
    Shape type =
        new Shape(Dependencies.NONE, scalars, element, mapping, shape.flags & Shape.ANY, null, -1);
    type = type.equals(shape) ? shape : type;
    type.isType = true;
    return type;
  }

  /** Returns a type that has the values of both, or the first if that has them all. */
  public static Shape including(Shape type, Shape value) {
    Shape both = Shapes.join(type, erased(value));
    if (both.equals(type)) {
      return type;
    }
    Shape bounded = erased(bounded(both, MAX_DEPTH, List.of(), false));
    return bounded.equals(type) ? type : bounded;
  }

  /** Joins a recursion's next argument or result to the earlier ones. */
  public static Shape widened(Shape earlier, Shape next) {
    Shape both = Shapes.join(earlier, next);
    if (both.equals(earlier)) {
      return earlier;
    }
    Shape bounded = earlier.isNone() ? both : bounded(both, MAX_DEPTH, List.of(), true);
    return bounded.equals(earlier) ? earlier : bounded;
  }

  /**
   * Cuts a shape off at a depth.
   *
   * @param around the fields of the unions of records that it lies in. One that lies in its like,
   *     as a request does in its response, would grow in each round, and is cut off at once.
   */
  private static Shape bounded(Shape shape, int depth, List<Value> around, boolean opensIntegers) {
    if (shape.constant != null || shape.copyOf >= 0) {
      return shape;
    } else if (depth == 0 && !shape.isScalar()) {
      return Shape.any(shape.atoms(), shape.all(), shape.flags & Shape.UNLISTED);
    }
    Mapping mapping = shape.mapping;
    if (mapping != null) {
      mapping = size(shape) > MAX_SIZE ? mapping.summarized() : mapping;
      Shape[] values = mapping.values.clone();
      for (int i = 0; i < values.length; i++) {
        List<Value> inner = around;
        if (mapping.variants != null && !values[i].isScalar()) {
          inner = new ArrayList<>(around);
          inner.add(mapping.keys[i]);
        }
        int left = inner != around && around.contains(mapping.keys[i]) ? 0 : depth - 1;
        values[i] = bounded(values[i], left, inner, opensIntegers);
      }
      mapping =
          mapping.describedBy(
              values, bounded(mapping.otherValues, depth - 1, around, opensIntegers));
      if (mapping.hasOthers()) {
        mapping =
            withOtherKeys(mapping, erased(bounded(mapping.otherKeys, depth - 1, around, false)));
      }
    }
    return new Shape(
        shape.own,
        opensIntegers ? shape.scalars.widened() : shape.scalars,
        shape.element == null ? null : bounded(shape.element, depth - 1, around, opensIntegers),
        mapping,
        shape.flags & ~Shape.FULL,
        null,
        -1);
  }

  private static Mapping withOtherKeys(Mapping old, Shape keys) {
    return new Mapping(
        old.keys,
        old.values,
        old.isOptional,
        keys,
        old.otherValues,
        old.isSequence,
        old.domain,
        null);
  }

  private static int size(Shape shape) {
    int size = shape.element == null ? 1 : 1 + size(shape.element);
    if (shape.mapping != null) {
      size += size(shape.mapping.otherValues);
      for (Shape value : shape.mapping.values) {
        size += size(value);
      }
    }
    return size;
  }

  /** Returns the type of the images of a type's values under a permutation. */
  public static Shape permuted(Shape type, UnaryOperator<Value> permutation) {
    Scalars scalars = Scalars.open(type.scalars.open, type.scalars.least, type.scalars.isLarge);
    for (Value option : type.scalars.options) {
      scalars = scalars.plus(Scalars.of(permutation.apply(option), Condition.ALWAYS));
    }
    Mapping old = type.mapping;
    Mapping mapping = null;
    if (old != null) {
      mapping =
          new Mapping(
              Arrays.stream(old.keys).map(permutation).toArray(Value[]::new),
              Arrays.stream(old.values).map(it -> permuted(it, permutation)).toArray(Shape[]::new),
              old.isOptional,
              permuted(old.otherKeys, permutation),
              permuted(old.otherValues, permutation),
              old.isSequence,
              old.domain == null ? null : permutation.apply(old.domain),
              null);
    }
    Shape element = type.element == null ? null : permuted(type.element, permutation);
    return new Shape(Dependencies.NONE, scalars, element, mapping, type.flags, null, -1);
  }

  /** Whether a type has more than one value. */
  public static boolean varies(Shape type) {
    if (type.mapping != null && type.isFixed()) {
      return varies(type.mapping.otherValues)
          || Arrays.stream(type.mapping.values).anyMatch(Types::varies);
    } else if (type.element != null && type.isSet()) {
      return !type.element.isNone();
    }
    return !type.isListedScalar() || type.scalars.options.length > 1;
  }

  /**
   * Returns a small value of a type, or null if it has none.
   *
   * @param isAvoided scalars that are taken only if there is nothing else
   */
  public static @Nullable Value example(Shape type, Names names, Predicate<Value> isAvoided) {
    if (type.has(Shape.ANY)) {
      return BoolValue.FALSE;
    }
    // A variable that is a function is divided into slots, and fits them best if it stays one.
    Value function = type.mapping == null ? null : example(type.mapping, names, isAvoided);
    if (function != null && type.isFunction()) {
      return function;
    }
    Value wanted = leastOption(type.scalars, isAvoided.negate());
    if (wanted != null) {
      return wanted;
    } else if ((type.scalars.open & Scalars.INTEGERS) != 0) {
      return IntValue.of(0);
    } else if (type.element != null) {
      return FiniteSet.EMPTY;
    } else if ((type.scalars.open & Scalars.STRINGS) != 0) {
      return names.string("");
    }
    return function != null ? function : leastOption(type.scalars, isAvoided);
  }

  /** The least by hash, which does not depend on the order in which the options were found. */
  private static @Nullable Value leastOption(Scalars scalars, Predicate<Value> isAllowed) {
    Value least = null;
    for (Value option : scalars.options) {
      if (isAllowed.test(option) && (least == null || option.high() < least.high())) {
        least = option;
      }
    }
    return least;
  }

  private static @Nullable Value example(Mapping mapping, Names names, Predicate<Value> isAvoided) {
    Map<Value, Value> pairs = new HashMap<>();
    Value[] keys = mapping.domain instanceof FiniteSet domain ? domain.elements : mapping.keys;
    for (int i = 0; i < keys.length; i++) {
      if (mapping.domain != null || !mapping.isOptional[i]) {
        Value value = example(mapping.at(keys[i]), names, isAvoided);
        if (value == null) {
          return null;
        }
        pairs.put(keys[i], value);
      }
    }
    try {
      return FunctionValue.of(pairs);
    } catch (EvalError e) {
      // Its keys cannot be compared.
      return null;
    }
  }
}
