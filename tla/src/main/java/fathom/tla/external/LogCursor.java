package fathom.tla.external;

import fathom.tla.data.LogLines;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which entry of a log the steps from a state are about, by watching what they read. That
 * is the entry which they select most often, so a look at an earlier or later one does not count.
 */
public final class LogCursor {
  private final LogLines lines;
  private final Map<Position, Integer> tally = new LinkedHashMap<>();
  private Evidence evidence = Evidence.LENGTH;
  private boolean isRecording;
  private long reads;

  /**
   * Why an item is taken for the current entry. Once there is stronger evidence, weaker is ignored.
   */
  public enum Evidence {
    /** Its sequence is as long as the log. */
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
   */
  public record Position(int sequence, int remaining, LogLines.Origin origin, Evidence evidence) {}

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
   * Notes that the spec has selected an item of a sequence.
   *
   * @param sequence null if the sequence is part of the state, and shrinks as the log is read
   */
  public void select(@Nullable Value sequence, int index, int length, Value item, boolean byState) {
    if (!isRecording) {
      return;
    }
    LogLines.Origin origin = lines.of(item);
    Evidence found = byState && sequence != null ? Evidence.ORIGIN_AND_INDEX : Evidence.ORIGIN;
    if (origin == null && byState && sequence != null) {
      origin = lines.byPosition(index, length);
      found = Evidence.LENGTH;
    }
    if (origin != null && found.compareTo(evidence) >= 0) {
      if (found != evidence) {
        tally.clear();
        evidence = found;
      }
      reads++;
      var position = new Position(System.identityHashCode(sequence), length - index, origin, found);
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

  /** Returns the entries that were selected since the last call, the most frequent first. */
  public List<Position> take() {
    List<Position> selected = new ArrayList<>(tally.keySet());
    selected.sort(Comparator.comparing(position -> -tally.getOrDefault(position, 0)));
    tally.clear();
    return selected;
  }
}
