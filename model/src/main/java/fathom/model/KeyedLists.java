package fathom.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** Adds up lists whose items have keys. */
final class KeyedLists {
  private KeyedLists() {}

  /** Joins two lists into one that has one item for each key. */
  static <T, K extends Comparable<K>> List<T> merge(
      List<T> first, List<T> second, Function<T, K> key, BinaryOperator<T> join) {
    if (second.isEmpty()) {
      return first;
    }
    Map<K, T> all = new TreeMap<>();
    for (List<T> items : List.of(first, second)) {
      items.forEach(item -> all.merge(key.apply(item), item, join));
    }
    return new ArrayList<>(all.values());
  }
}
