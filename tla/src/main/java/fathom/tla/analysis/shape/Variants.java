package fathom.tla.analysis.shape;

import fathom.tla.value.StringValue;
import fathom.tla.value.Value;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The kinds of record in a union, such as the messages of a protocol. It tells which fields a
 * record has once a field such as its {@code type} has been tested.
 */
final class Variants {
  /** For each set of fields, the values of those fields of which all values are known. */
  private final Map<Set<Value>, Map<Value, Set<Value>>> tags;

  private Variants(Map<Set<Value>, Map<Value, Set<Value>>> tags) {
    this.tags = tags;
  }

  /** Returns those of a union of two mappings, or null if they are not known. */
  static @Nullable Variants ofEither(Mapping a, Mapping b) {
    Variants first = of(a);
    Variants second = first == null ? null : of(b);
    if (first == null || second == null) {
      return null;
    }
    var all = new HashMap<>(first.tags);
    for (var variant : second.tags.entrySet()) {
      Map<Value, Set<Value>> known = all.get(variant.getKey());
      all.put(
          variant.getKey(), known == null ? variant.getValue() : join(known, variant.getValue()));
    }
    return new Variants(all);
  }

  private static @Nullable Variants of(Mapping mapping) {
    if (mapping.hasOthers() || mapping.hasOptional()) {
      return mapping.variants;
    }
    Map<Value, Set<Value>> tags = new HashMap<>();
    for (int i = 0; i < mapping.keys.length; i++) {
      if (!(mapping.keys[i] instanceof StringValue)) {
        return null;
      } else if (mapping.values[i].isListedScalar()) {
        tags.put(mapping.keys[i], new HashSet<>(Arrays.asList(mapping.values[i].scalars.options)));
      }
    }
    return new Variants(Map.of(new HashSet<>(Arrays.asList(mapping.keys)), tags));
  }

  private static Map<Value, Set<Value>> join(Map<Value, Set<Value>> a, Map<Value, Set<Value>> b) {
    Map<Value, Set<Value>> both = new HashMap<>();
    for (var field : a.entrySet()) {
      Set<Value> more = b.get(field.getKey());
      if (more != null && more.size() + field.getValue().size() <= 2 * Mapping.MAX_KEYS) {
        Set<Value> values = new HashSet<>(field.getValue());
        values.addAll(more);
        both.put(field.getKey(), values);
      }
    }
    return both;
  }

  Variants withoutTag(Value field) {
    var all = new HashMap<>(tags);
    for (var variant : all.entrySet()) {
      variant.setValue(new HashMap<>(variant.getValue()));
      variant.getValue().remove(field);
    }
    return new Variants(all);
  }

  /** Returns those in which a field can have a value, or null if there are none. */
  @Nullable Variants where(Value field, Value tag) {
    Map<Set<Value>, Map<Value, Set<Value>>> left = new HashMap<>();
    for (var variant : tags.entrySet()) {
      Set<Value> values = variant.getValue().get(field);
      if (variant.getKey().contains(field) && (values == null || values.contains(tag))) {
        left.put(variant.getKey(), variant.getValue());
      }
    }
    return left.isEmpty() ? null : new Variants(left);
  }

  boolean allHave(Value field) {
    for (Set<Value> fields : tags.keySet()) {
      if (!fields.contains(field)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Variants variants && tags.equals(variants.tags);
  }

  @Override
  public int hashCode() {
    return tags.hashCode();
  }
}
