package fathom.tla.analysis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A set of values that includes all that an expression can have: a union of types. */
final class Shape {
  private static final int MAX_DEPTH = 8;
  private static final int MAX_SIZE = 400;

  private static final int INTEGERS = 1;
  private static final int BOOLEANS = 2;
  private static final int STRINGS = 4;
  private static final int FIXED_MODEL_VALUES = 8;

  /** The model values that the symmetry moves. */
  private static final int MOVED = 16;

  /** Any value at all, which has moved model values in it only if {@link #MOVED} is set too. */
  private static final int UNKNOWN = 32;

  static final Shape NONE = new Shape(0, null, null);
  static final Shape INTEGER = new Shape(INTEGERS, null, null);
  static final Shape BOOLEAN = new Shape(BOOLEANS, null, null);
  static final Shape STRING = new Shape(STRINGS, null, null);
  static final Shape ANY = unknown(true);

  private final int atoms;

  /** The elements of its sets; null if it has no sets. */
  private final @Nullable Shape element;

  private final @Nullable Mapping mapping;
  private final int depth;
  private final int size;
  private final int hash;
  private final boolean hasMoved;

  /** The domains that are not the same for all functions of a shape. */
  private enum Varying {
    SEQUENCE,
    ANY
  }

  /**
   * The functions of a shape.
   *
   * @param domain a {@link Varying}, a tuple's length, or something that stands for one fixed set
   * @param fields the values at a record's names or a tuple's positions
   * @param key with {@code value}, all other entries
   */
  private record Mapping(Object domain, Map<Object, Shape> fields, Shape key, Shape value) {
    boolean isSequence() {
      return domain == Varying.SEQUENCE || domain instanceof Integer;
    }

    Mapping map(UnaryOperator<Shape> change) {
      Map<Object, Shape> changed = new HashMap<>(fields);
      changed.replaceAll((name, shape) -> change.apply(shape));
      return new Mapping(domain, changed, change.apply(key), change.apply(value));
    }

    boolean absorbs(Mapping other) {
      for (Map.Entry<Object, Shape> field : other.fields.entrySet()) {
        Shape own = fields.get(field.getKey());
        if (own == null || !own.absorbs(field.getValue())) {
          return false;
        }
      }
      return (domain == Varying.ANY
              || (domain == Varying.SEQUENCE && other.isSequence())
              || domain.equals(other.domain))
          && key.absorbs(other.key)
          && value.absorbs(other.value);
    }

    Mapping join(Mapping other) {
      Map<Object, Shape> all = new HashMap<>(fields);
      other.fields.forEach((name, shape) -> all.merge(name, shape, Shape::join));
      Object either = isSequence() && other.isSequence() ? Varying.SEQUENCE : Varying.ANY;
      return new Mapping(
          domain.equals(other.domain) ? domain : either,
          all,
          key.join(other.key),
          value.join(other.value));
    }
  }

  private Shape(int atoms, @Nullable Shape element, @Nullable Mapping mapping) {
    this.atoms = atoms;
    this.element = element;
    this.mapping = mapping;
    List<Shape> parts = new ArrayList<>();
    if (element != null) {
      parts.add(element);
    }
    if (mapping != null) {
      parts.addAll(mapping.fields().values());
      parts.addAll(List.of(mapping.key(), mapping.value()));
    }
    int deepest = 0;
    int total = 1;
    boolean moved = (atoms & MOVED) != 0;
    for (Shape part : parts) {
      deepest = Math.max(deepest, part.depth + 1);
      total += part.size;
      moved |= part.hasMoved;
    }
    depth = deepest;
    size = total;
    hasMoved = moved;
    hash = Objects.hash(atoms, element, mapping);
  }

  /** Forgets the inner parts of a large shape, so that every inference ends. */
  private static Shape of(int atoms, @Nullable Shape element, @Nullable Mapping mapping) {
    Shape shape = new Shape(atoms, element, mapping);
    while (shape.depth > MAX_DEPTH || shape.size > MAX_SIZE) {
      shape = shape.cut(shape.depth - 1);
    }
    return shape;
  }

  private Shape cut(int levels) {
    if (depth <= levels) {
      return this;
    }
    return levels == 0
        ? unknown(hasMoved)
        : new Shape(
            atoms,
            element == null ? null : element.cut(levels - 1),
            mapping == null ? null : mapping.map(part -> part.cut(levels - 1)));
  }

  static Shape unknown(boolean hasMoved) {
    return new Shape(hasMoved ? UNKNOWN | MOVED : UNKNOWN, null, null);
  }

  /** Returns the shape of a model value that can be compared with any other value. */
  static Shape modelValue(boolean isMoved) {
    return new Shape(isMoved ? MOVED : FIXED_MODEL_VALUES, null, null);
  }

  static Shape setOf(Shape element) {
    return of(0, element, null);
  }

  static Shape sequenceOf(Shape item) {
    return function(Varying.SEQUENCE, INTEGER, item);
  }

  /** Returns functions, which all have one domain if something is given to stand for it. */
  static Shape function(@Nullable Object domain, Shape key, Shape value) {
    return of(0, null, new Mapping(domain == null ? Varying.ANY : domain, Map.of(), key, value));
  }

  static Shape record(Map<Object, Shape> fields) {
    return of(0, null, new Mapping(Map.copyOf(fields).keySet(), fields, NONE, NONE));
  }

  static Shape tuple(List<Shape> items) {
    Map<Object, Shape> fields = new HashMap<>();
    items.forEach(item -> fields.put(fields.size() + 1, item));
    return of(0, null, new Mapping(items.size(), fields, NONE, NONE));
  }

  static Shape union(List<Shape> shapes) {
    return shapes.stream().reduce(NONE, Shape::join);
  }

  Shape join(Shape other) {
    if (absorbs(other)) {
      return this;
    } else if (equals(NONE)) {
      return other;
    } else if (isUnknown() || other.isUnknown()) {
      return unknown(hasMoved || other.hasMoved);
    }
    Shape elements = element == null ? other.element : element.join(other.elements());
    Mapping both =
        mapping == null || other.mapping == null
            ? (mapping == null ? other.mapping : mapping)
            : mapping.join(other.mapping);
    return of(atoms | other.atoms, elements, both);
  }

  /**
   * Whether joining the other changes nothing, as most joins do. This finds out without copying.
   */
  private boolean absorbs(Shape other) {
    if (this == other || other == NONE) {
      return true;
    } else if (isUnknown()) {
      return hasMoved || !other.hasMoved;
    }
    return (other.atoms & ~atoms) == 0
        && (other.element == null || (element != null && element.absorbs(other.element)))
        && (other.mapping == null || (mapping != null && mapping.absorbs(other.mapping)));
  }

  Shape elements() {
    return isUnknown() ? this : Objects.requireNonNullElse(element, NONE);
  }

  Shape keys() {
    if (mapping == null) {
      return isUnknown() ? this : NONE;
    }
    Shape keys = mapping.key();
    for (Object name : mapping.fields().keySet()) {
      keys = keys.join(name instanceof String ? STRING : INTEGER);
    }
    return keys;
  }

  /** Returns its functions' values at a string or an integer, or at any key if that is null. */
  Shape valuesAt(@Nullable Object key) {
    if (mapping == null) {
      return isUnknown() ? this : NONE;
    }
    return mapping
        .value()
        .join(
            key == null
                ? union(List.copyOf(mapping.fields().values()))
                : mapping.fields().getOrDefault(key, NONE));
  }

  /** Adds values at a key, which is given as for {@link #valuesAt}. */
  Shape with(@Nullable Object key, Shape added) {
    if (mapping == null) {
      return isUnknown() ? join(added) : this;
    }
    Map<Object, Shape> fields = new HashMap<>(mapping.fields());
    fields.replaceAll((name, old) -> key == null || key.equals(name) ? old.join(added) : old);
    Shape value = mapping.key().equals(NONE) ? mapping.value() : mapping.value().join(added);
    return of(atoms, element, new Mapping(mapping.domain(), fields, mapping.key(), value));
  }

  /** Whether a model value that the symmetry moves may be anywhere in it. */
  boolean hasMoved() {
    return hasMoved;
  }

  boolean mayBeString() {
    return (atoms & (STRINGS | UNKNOWN)) != 0;
  }

  /** Whether all its values are of the given shape, which has no sets or functions. */
  boolean isOnly(Shape scalar) {
    return (atoms & ~scalar.atoms) == 0 && element == null && mapping == null;
  }

  boolean isSet() {
    return atoms == 0 && mapping == null;
  }

  boolean isFunction() {
    return atoms == 0 && element == null;
  }

  boolean isSequence() {
    return isFunction() && (mapping == null || mapping.isSequence());
  }

  /** Whether its values are functions that all have the same domain. */
  boolean hasOneDomain() {
    return isFunction() && (mapping == null || !(mapping.domain() instanceof Varying));
  }

  /** Whether its values are records or tuples that all have the key. */
  boolean alwaysHas(@Nullable Object key) {
    return key != null && hasOneDomain() && mapping != null && mapping.fields().containsKey(key);
  }

  /** Whether any two of its values can be compared without an error. */
  boolean isComparable() {
    int kinds = Integer.bitCount(atoms & (INTEGERS | BOOLEANS | STRINGS));
    if (isUnknown() || kinds + (element == null ? 0 : 1) + (mapping == null ? 0 : 1) > 1) {
      return false;
    }
    if (mapping == null) {
      return element == null || element.isComparable();
    }
    return keys().isComparable()
        && mapping.value().isComparable()
        && mapping.fields().keySet().stream().allMatch(name -> valuesAt(name).isComparable());
  }

  private boolean isUnknown() {
    return (atoms & UNKNOWN) != 0;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Shape shape
            && hash == shape.hash
            && atoms == shape.atoms
            && Objects.equals(element, shape.element)
            && Objects.equals(mapping, shape.mapping));
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
