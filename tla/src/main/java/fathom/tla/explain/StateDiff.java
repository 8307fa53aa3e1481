package fathom.tla.explain;

import fathom.model.Trace.Change;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.StringValue;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lists the paths at which two states differ. */
final class StateDiff {
  /** Two collections whose texts are no longer than this together are shown whole. */
  private static final int SHORT_CHARS = 48;

  /** The same for tuples, if all or most of their items differ. */
  private static final int TUPLE_CHARS = 160;

  /** A variable that differs at more paths than this is shown whole, which is far shorter. */
  private static final int MAX_CHANGES = 1000;

  private final List<Change> changes = new ArrayList<>();

  private StateDiff() {}

  /** Compares values by name, in the order of the later state. */
  static List<Change> between(Map<String, Value> before, Map<String, Value> after) {
    List<Change> all = new ArrayList<>();
    for (String name : paths(before, after)) {
      StateDiff one = new StateDiff();
      one.compare(name, before.get(name), after.get(name));
      if (one.areTooMany()) {
        one.changes.clear();
        one.replace(name, before.get(name), after.get(name));
      }
      all.addAll(one.changes);
    }
    return all;
  }

  private static Set<String> paths(Map<String, Value> before, Map<String, Value> after) {
    Set<String> paths = new LinkedHashSet<>(after.keySet());
    paths.addAll(before.keySet());
    return paths;
  }

  private boolean areTooMany() {
    return changes.size() > MAX_CHANGES;
  }

  private void compareAll(Map<String, Value> before, Map<String, Value> after) {
    paths(before, after).forEach(path -> compare(path, before.get(path), after.get(path)));
  }

  private void compareByIndex(String path, FunctionValue old, FunctionValue now) {
    for (int i = 0; i < now.values.length && !areTooMany(); i++) {
      if (!old.values[i].equals(now.values[i])) {
        compare(path + step(now.key(i)), old.values[i], now.values[i]);
      }
    }
  }

  private void compare(String path, @Nullable Value before, @Nullable Value after) {
    if (before == null || after == null) {
      replace(path, before, after);
    } else if (!before.equals(after)) {
      compareUnequal(path, before.explicit(), after.explicit());
    }
  }

  private void compareUnequal(String path, Value before, Value after) {
    int length = before.toString().length() + after.toString().length();
    boolean isShort = length <= SHORT_CHARS;
    if (before instanceof FunctionValue old && after instanceof FunctionValue now) {
      boolean areSequences = old.isSequence() && now.isSequence();
      if (areSequences && length <= TUPLE_CHARS && isReplaced(old.values, now.values)) {
        replace(path, before, after);
        return;
      }
      if (old.hasDomainOf(now)) {
        compareByIndex(path, old, now);
        return;
      }
      if (!isShort && !areSequences) {
        compareAll(entries(path, old), entries(path, now));
        return;
      }
      if (!isShort) {
        compareQueues(path, List.of(old.values), List.of(now.values));
        return;
      }
    }
    if (!isShort && before instanceof FiniteSet old && after instanceof FiniteSet now) {
      exchange(path, without(old, now), without(now, old));
    } else {
      replace(path, before, after);
    }
  }

  /** Tells a new tuple from a changed one, and from a queue of records that has moved on. */
  private static boolean isReplaced(Value[] old, Value[] now) {
    int shorter = Math.min(old.length, now.length);
    long differing = IntStream.range(0, shorter).filter(i -> !old[i].equals(now[i])).count();
    return differing > 0
        && (differing > 1 || old.length != now.length)
        && !(old[0] instanceof FunctionValue);
  }

  /**
   * Keeps the longest run that two sequences share at the start, at the end, or as a queue does.
   */
  private void compareQueues(String path, List<Value> old, List<Value> now) {
    int front = 0;
    int shorter = Math.min(old.size(), now.size());
    while (front < shorter && old.get(front).equals(now.get(front))) {
      front++;
    }
    int shifted = shorter;
    while (!old.subList(old.size() - shifted, old.size()).equals(now.subList(0, shifted))) {
      shifted--;
    }
    if (shifted > front) {
      exchange(path, old.subList(0, old.size() - shifted), now.subList(shifted, now.size()));
      return;
    }
    int back = 0;
    while (front + back < shorter
        && old.get(old.size() - 1 - back).equals(now.get(now.size() - 1 - back))) {
      back++;
    }
    exchange(path, old.subList(front, old.size() - back), now.subList(front, now.size() - back));
  }

  private static Map<String, Value> entries(String path, FunctionValue function) {
    Map<String, Value> entries = new LinkedHashMap<>();
    for (int i = 0; i < function.values.length; i++) {
      entries.put(path + step(function.key(i)), function.values[i]);
    }
    return entries;
  }

  private static String step(Value key) {
    return key instanceof StringValue field && field.text.matches("[A-Za-z]\\w*")
        ? "." + field.text
        : "[" + key + "]";
  }

  /** Goes by hash, since the elements of two sets need not be comparable. */
  private static List<Value> without(FiniteSet set, FiniteSet other) {
    Set<Value> rest = new LinkedHashSet<>(Arrays.asList(set.elements));
    Arrays.stream(other.elements).forEach(rest::remove);
    return List.copyOf(rest);
  }

  private void exchange(String path, List<Value> lost, List<Value> gained) {
    lost.forEach(item -> changes.add(new Change(path, Change.Kind.LOSES, item.toString(), "")));
    gained.forEach(item -> changes.add(new Change(path, Change.Kind.GAINS, "", item.toString())));
  }

  private void replace(String path, @Nullable Value before, @Nullable Value after) {
    changes.add(new Change(path, Change.Kind.SET, text(before), text(after)));
  }

  private static String text(@Nullable Value value) {
    return value == null ? "" : value.toString();
  }
}
