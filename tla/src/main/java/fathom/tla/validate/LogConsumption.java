package fathom.tla.validate;

import fathom.tla.external.LogCursor;
import fathom.tla.external.LogCursor.Position;
import fathom.tla.external.ReachedState;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.IntValue;
import fathom.tla.value.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a behaviour has consumed the whole log. It looks for the spec's index: a number
 * that, in every state, tells which entry the steps read. The log is consumed in a state whose
 * index is past the last entry, in each of the sequences that the spec has made of it.
 */
final class LogConsumption {
  private static final int MAX_FIRST_ENTRIES = 4;
  private static final int MAX_ENDS = 1024;

  /** Over fewer entries than this, a variable may well keep step with the log by chance. */
  private static final int TELLING_ENTRIES = 3;

  private static final int DEPTH = -1;
  private static final int WHOLE = -1;

  private final boolean mayUseDepth;
  private final Map<Integer, Indexes> sequences = new HashMap<>();
  private final Deque<End> ends = new ArrayDeque<>();
  private LogCursor.Evidence evidence = LogCursor.Evidence.LENGTH;

  /** A state that may be past the end, with the sequences that its steps still read. */
  private record End(ReachedState state, Set<Integer> read) {}

  /**
   * What may be an index: the depth, a variable, or an item of a function in a variable.
   *
   * @param last its value at the last entry
   */
  private record Index(int variable, int item, long last) {
    /** Returns how many entries follow the one at which a state stands, or -1 and less past all. */
    long remaining(ReachedState state) {
      Integer number = number(state, variable, item);
      return number == null ? Long.MAX_VALUE : last - number;
    }
  }

  /** The indexes that fit every read of one sequence so far. */
  private static final class Indexes {
    final List<Index> fitting = new ArrayList<>();

    /** Those that were past the end in a state that still read. They may only look ahead. */
    final Set<Index> doubtful = new HashSet<>();

    final Set<Integer> firstEntries = new HashSet<>();

    void keepFitting(ReachedState state, List<Integer> entries) {
      if (firstEntries.size() < TELLING_ENTRIES) {
        firstEntries.add(entries.get(0));
      }
      fitting.removeIf(
          index -> {
            long remaining = index.remaining(state);
            if (remaining < 0) {
              doubtful.add(index);
            }
            return remaining >= 0 && entries.stream().noneMatch(entry -> entry == remaining);
          });
    }

    boolean mayBePast(ReachedState state) {
      return fitting.stream().anyMatch(index -> index.remaining(state) < 0);
    }

    /** Whether a state has fewer than so many entries after its own. */
    boolean isPast(ReachedState state, int remaining, boolean stillReads) {
      // Every step adds to the depth, even one that matches no line, so a variable comes first.
      List<Index> variables = fitting.stream().filter(index -> index.variable() != DEPTH).toList();
      List<Index> best =
          variables.isEmpty() || firstEntries.size() < TELLING_ENTRIES ? fitting : variables;
      List<Index> past = best.stream().filter(it -> it.remaining(state) < remaining).toList();
      return !past.isEmpty()
          && (past.size() == best.size() || (!stillReads && !doubtful.containsAll(past)));
    }
  }

  /** The depth can be an index only if the spec may ask for {@code TLCGet("level")}. */
  LogConsumption(boolean mayUseDepth) {
    this.mayUseDepth = mayUseDepth;
  }

  /** Takes a state, with the entries that its steps select, the most frequent first. */
  void add(ReachedState state, List<Position> selected) {
    Map<Integer, List<Integer>> entries = new HashMap<>();
    for (Position position : selected) {
      if (position.evidence() != evidence) {
        evidence = position.evidence();
        sequences.clear();
      }
      entries
          .computeIfAbsent(position.sequence(), key -> new ArrayList<>())
          .add(position.remaining());
    }
    entries.forEach(
        (sequence, read) ->
            sequences.computeIfAbsent(sequence, key -> all(state, read)).keepFitting(state, read));
    if (mayBeEnd(state)) {
      if (ends.size() == MAX_ENDS) {
        ends.removeFirst();
      }
      ends.addLast(new End(state, entries.keySet()));
    }
  }

  boolean mayBeEnd(ReachedState state) {
    return !sequences.isEmpty() && sequences.values().stream().allMatch(it -> it.mayBePast(state));
  }

  boolean isConsumed() {
    return !sequences.isEmpty() && ends.stream().anyMatch(this::isPastAll);
  }

  private boolean isPastAll(End end) {
    return sequences.entrySet().stream()
        .allMatch(it -> it.getValue().isPast(end.state(), 0, end.read().contains(it.getKey())));
  }

  /** Whether a state that reads no more is known not to have got past an entry. */
  boolean staysAt(ReachedState state, Position position) {
    Indexes indexes = sequences.get(position.sequence());
    return indexes != null
        && !indexes.fitting.isEmpty()
        && !indexes.isPast(state, position.remaining(), false);
  }

  private Indexes all(ReachedState state, List<Integer> entries) {
    var indexes = new Indexes();
    for (int variable = mayUseDepth ? DEPTH : 0; variable < state.state.length; variable++) {
      int items =
          variable != DEPTH && state.state[variable] instanceof FunctionValue function
              ? function.values.length
              : 0;
      for (int item = WHOLE; item < items; item++) {
        Integer number = number(state, variable, item);
        for (int i = 0; number != null && i < Math.min(entries.size(), MAX_FIRST_ENTRIES); i++) {
          indexes.fitting.add(new Index(variable, item, (long) number + entries.get(i)));
        }
      }
    }
    return indexes;
  }

  /** A sequence counts as minus its length, since a spec may keep the rest of its log in one. */
  private static @Nullable Integer number(ReachedState state, int variable, int item) {
    if (variable == DEPTH) {
      return state.depth;
    }
    Value value = state.state[variable];
    if (item != WHOLE) {
      if (!(value instanceof FunctionValue function) || item >= function.values.length) {
        return null;
      }
      value = function.values[item];
    }
    if (value instanceof IntValue integer) {
      return integer.number;
    }
    return value instanceof FunctionValue rest && rest.isSequence() ? -rest.values.length : null;
  }
}
