package fathom.tla.external;

import fathom.tla.data.LogLines;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which entry of a log the steps from a state are about, by watching what they read. That
 * is the entry which they select most often, so a look at an earlier or later one does not count.
 */
public final class LogCursor {
  /** The number of each sequence that is part of the state, and shrinks as the log is read. */
  public static final int QUEUE = -1;

  /** Gives the constants that the spec's text applies to an index in the state. */
  public Supplier<List<Value>> indexedConstants = List::of;

  private final LogLines lines;
  private final Map<Position, Integer> tally = new LinkedHashMap<>();
  private final IdentityHashMap<Value, Integer> numbers = new IdentityHashMap<>();
  private Evidence evidence = Evidence.LENGTH;
  private boolean isRecording;
  private boolean hasTakenHead;
  private long reads;

  /**
   * Why an item is taken for the current entry. Once there is stronger evidence, weaker is ignored.
   */
  public enum Evidence {
    /** Its sequence is computed from a file, and is as long as the log. */
    LENGTH,
    /** It was read from the log. */
    ORIGIN,
    /** It was read from the log, and its index depends on the state. */
    ORIGIN_AND_INDEX
  }

  /**
   * An entry of the log as the spec has it, which may be filtered or sorted.
   *
   * @param sequence tells the spec's sequences apart
   * @param remaining how many entries follow it there
   * @param index the part of the state by which it was selected; null if the text does not tell
   */
  public record Position(
      int sequence,
      int remaining,
      LogLines.Origin origin,
      Evidence evidence,
      @Nullable StatePart index) {
    public boolean isAt(@Nullable Position other) {
      return other != null && sequence == other.sequence && remaining == other.remaining;
    }
  }

  /**
   * What the text of an application says about it.
   *
   * @param byState whether the key depends on the state
   * @param isOfFile whether the function depends on a file
   * @param variable the variable that the key follows; -1 if that cannot be told
   * @param isOfItem whether it follows one item of that variable
   */
  public record Selection(boolean byState, boolean isOfFile, int variable, boolean isOfItem) {}

  public LogCursor(LogLines lines) {
    this.lines = lines;
  }

  public LogLines lines() {
    return lines;
  }

  /** Starts or stops to count, and returns whether it did before. */
  public boolean record(boolean records) {
    boolean before = isRecording;
    isRecording = records;
    return before;
  }

  /**
   * Notes that the spec has selected an item of a constant sequence.
   *
   * @param key that of the variable's item, if the index follows one
   */
  public void select(Value sequence, int at, int length, Value item, Selection how, Value key) {
    LogLines.Origin origin = isRecording ? lines.of(item) : null;
    Evidence found = how.byState() ? Evidence.ORIGIN_AND_INDEX : Evidence.ORIGIN;
    if (isRecording && origin == null && how.byState() && how.isOfFile()) {
      origin = lines.byPosition(at, length);
      found = Evidence.LENGTH;
    }
    if (origin != null) {
      StatePart index =
          how.variable() < 0 ? null : new StatePart(how.variable(), how.isOfItem() ? key : null);
      int number = numbers.computeIfAbsent(sequence, unused -> numbers.size());
      count(new Position(number, length - at, origin, found, index));
    }
  }

  /** Notes that the spec takes the head of a sequence. */
  public void selectHead(Value[] items) {
    LogLines.Origin origin = isRecording ? lines.of(items[0]) : null;
    if (origin != null) {
      hasTakenHead = true;
      count(new Position(QUEUE, items.length - 1, origin, Evidence.ORIGIN, null));
    }
  }

  private void count(Position position) {
    if (position.evidence().compareTo(evidence) > 0) {
      tally.clear();
      evidence = position.evidence();
    }
    if (position.evidence() == evidence) {
      reads++;
      tally.merge(position, 1, Integer::sum);
    }
  }

  /** Notes that the spec looks into a value, which may be an entry that it has selected before. */
  public void open(Value value) {
    reads += lines.of(value) == null ? 0 : 1;
  }

  /** Returns how often an entry has been selected or opened. */
  public long reads() {
    return reads;
  }

  public boolean hasPosition() {
    return !tally.isEmpty();
  }

  /** Whether a step has taken an entry as the head of a sequence. */
  public boolean hasTakenHead() {
    return hasTakenHead;
  }

  /** Returns the entries that were selected since the last call, the most frequent first. */
  public List<Position> take() {
    List<Position> selected = new ArrayList<>(tally.keySet());
    selected.sort(Comparator.comparing(position -> -tally.getOrDefault(position, 0)));
    tally.clear();
    return selected;
  }

  /**
   * Returns the last entry of an indexed constant, or of a sequence in one, that is in none of the
   * sequences with these numbers. It is null if there is no such entry.
   */
  public LogLines.@Nullable Origin unread(Set<Integer> read) {
    List<Value> others = new ArrayList<>();
    for (Value constant : indexedConstants.get()) {
      if (lines.ofLast(constant) != null) {
        others.add(constant);
      } else if (constant instanceof FunctionValue parts) {
        others.addAll(List.of(parts.values));
      }
    }
    others.removeIf(
        it -> lines.ofLast(it) == null || read.contains(numbers.getOrDefault(it, QUEUE)));
    if (others.isEmpty()) {
      return null;
    }
    Set<LogLines.@Nullable Origin> covered = new HashSet<>();
    numbers.forEach(
        (sequence, number) -> {
          if (read.contains(number) && sequence.explicit() instanceof FunctionValue entries) {
            List.of(entries.values).forEach(entry -> covered.add(lines.of(entry)));
          }
        });
    others.removeIf(other -> covered.contains(lines.ofLast(other)));
    return others.isEmpty() ? null : lines.ofLast(others.get(0));
  }
}
