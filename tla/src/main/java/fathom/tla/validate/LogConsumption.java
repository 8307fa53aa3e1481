package fathom.tla.validate;

import fathom.tla.data.LogLines;
import fathom.tla.external.LogCursor;
import fathom.tla.external.LogCursor.Position;
import fathom.tla.external.ReachedState;
import fathom.tla.external.StatePart;
import fathom.tla.value.FunctionValue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a behaviour has consumed the whole log. That is so in a state whose index is
 * past the last entry, in each of the sequences that the spec has made of the log, and in which
 * each queue of entries that an initial state had is empty.
 */
final class LogConsumption {
  private static final int MAX_ENDS = 1024;

  private final LogCursor cursor;
  private final boolean mayUseDepth;

  /** By the number of the sequence, and then by the part of the state that is written as index. */
  private final Map<Integer, Map<@Nullable StatePart, LogIndexes>> sequences = new HashMap<>();

  private final Set<StatePart> queues = new HashSet<>();
  private final Deque<End> ends = new ArrayDeque<>();
  private LogCursor.Evidence evidence = LogCursor.Evidence.LENGTH;

  /** The last entry of each sequence, once a state has selected it. */
  private final Map<Integer, LogLines.Origin> lastEntries = new HashMap<>();

  private final Set<ReachedState> atLastEntry = new HashSet<>();
  private final Set<String> lastActions = new HashSet<>();

  private record Reader(int sequence, @Nullable StatePart index) {}

  /** A state that may be past the end, with what its steps still select. */
  private record End(ReachedState state, Map<Reader, List<Position>> selected) {
    boolean stillReads(int sequence, @Nullable StatePart index) {
      return LogIndexes.readsOriginal(
          selected.getOrDefault(new Reader(sequence, index), List.of()));
    }
  }

  /** The depth can be an index only if the spec may ask for {@code TLCGet("level")}. */
  LogConsumption(LogCursor cursor, boolean mayUseDepth) {
    this.cursor = cursor;
    this.mayUseDepth = mayUseDepth;
  }

  /** Takes a state, with the entries that its steps select, the most frequent first. */
  void add(ReachedState state, List<Position> selected) {
    addStepTo(state);
    Map<Reader, List<Position>> byReader = new HashMap<>();
    for (Position position : selected) {
      if (position.evidence() != evidence) {
        evidence = position.evidence();
        sequences.clear();
        lastEntries.clear();
      }
      if (position.sequence() != LogCursor.QUEUE) {
        var reader = new Reader(position.sequence(), position.index());
        byReader.computeIfAbsent(reader, key -> new ArrayList<>()).add(position);
        if (position.remaining() == 0) {
          lastEntries.put(position.sequence(), position.origin());
          atLastEntry.add(state);
        }
      }
    }
    byReader.forEach(
        (reader, read) ->
            sequences
                .computeIfAbsent(reader.sequence(), key -> new HashMap<>())
                .computeIfAbsent(reader.index(), key -> new LogIndexes(state, read, mayUseDepth))
                .keepFitting(state, read));
    if (mayBeEnd(state)) {
      if (ends.size() == MAX_ENDS) {
        ends.removeFirst();
      }
      ends.addLast(new End(state, byReader));
    }
  }

  /** Takes the step that has led to a state, which need not be expanded. */
  void addStepTo(ReachedState state) {
    if (state.parent == null) {
      StatePart.all(state.state).stream()
          .filter(part -> cursor.lines().ofLast(part.in(state.state)) != null)
          .forEach(queues::add);
    } else if (atLastEntry.contains(state.parent)) {
      lastActions.add(state.action);
    }
  }

  boolean mayBeEnd(ReachedState state) {
    // It is asked of every state, so it starts no stream.
    for (Map<@Nullable StatePart, LogIndexes> all : sequences.values()) {
      boolean mayBePast = false;
      for (LogIndexes indexes : all.values()) {
        mayBePast |= indexes.mayBePast(state);
      }
      if (!mayBePast) {
        return false;
      }
    }
    return !sequences.isEmpty()
        || (cursor.hasTakenHead() && !queues.isEmpty() && hasEmptyQueues(state));
  }

  private boolean hasEmptyQueues(ReachedState state) {
    return queues.stream()
        .allMatch(
            queue ->
                queue.in(state.state) instanceof FunctionValue rest && rest.values.length == 0);
  }

  boolean isConsumed() {
    return isConsumedBy(action -> true);
  }

  /** Whether it is consumed in a state to which one of some actions leads. */
  boolean isConsumedBy(Predicate<String> actions) {
    return ends.stream().anyMatch(end -> actions.test(end.state().action) && isPastAll(end));
  }

  private boolean isPastAll(End end) {
    return mayBeEnd(end.state())
        && (!cursor.hasTakenHead() || hasEmptyQueues(end.state()))
        && sequences.entrySet().stream().allMatch(it -> isPast(end, it.getKey(), it.getValue()));
  }

  /**
   * Processes may each have an index into one sequence, as items of one variable, and all of those
   * must be past. An index in another variable may only look back, unless it is still in use.
   */
  private static boolean isPast(End end, int sequence, Map<@Nullable StatePart, LogIndexes> all) {
    Map<Integer, Boolean> byVariable = new HashMap<>();
    for (var entry : all.entrySet()) {
      StatePart index = entry.getKey();
      boolean stillReads = end.stillReads(sequence, index);
      boolean isPast = entry.getValue().isPast(end.state(), stillReads);
      if (index == null && all.size() == 1) {
        return isPast;
      } else if (index != null && stillReads && !isPast) {
        return false;
      } else if (index != null) {
        byVariable.merge(index.variable(), isPast, Boolean::logicalAnd);
      }
    }
    return byVariable.containsValue(true);
  }

  /** Whether a state that reads no more is known not to have got past an entry. */
  boolean staysAt(ReachedState state, Position position) {
    if (position.sequence() == LogCursor.QUEUE) {
      return !hasEmptyQueues(state);
    }
    LogIndexes indexes =
        sequences.getOrDefault(position.sequence(), new HashMap<>()).get(position.index());
    return indexes != null
        && !indexes.isEmpty()
        && !indexes.mayBeBeyond(state, position.remaining());
  }

  /** Returns the last entry of each sequence, or none unless the search has got to all of them. */
  Set<LogLines.Origin> lastEntries() {
    return lastEntries.size() == sequences.size() ? Set.copyOf(lastEntries.values()) : Set.of();
  }

  /** Returns the actions that have a step from a state which selects a last entry. */
  Set<String> lastActions() {
    return lastActions;
  }

  /** Returns the last entry of a sequence that the steps may go through but never have, if any. */
  LogLines.@Nullable Origin unread() {
    return cursor.unread(sequences.keySet());
  }
}
