package fathom.tla.data;

import fathom.tla.value.FunctionValue;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Knows from which line of which file a record was read. It goes by the identity of the value, so
 * it stays right when a spec filters or sorts its log, or keeps one field of each line.
 */
public final class LogLines {
  private final @Nullable String onlyFile;
  private final Set<Origin> repeated;
  private final IdentityHashMap<Value, Origin> origins = new IdentityHashMap<>();
  private final Map<String, List<Origin>> files = new LinkedHashMap<>();
  private int count;

  /**
   * An entry on a line of a file.
   *
   * @param number tells it from others on the same line
   * @param isCopy whether it only repeats the entry before it
   */
  public record Origin(String file, int line, int number, boolean isCopy) {}

  /**
   * Follows one file, or with null all.
   *
   * @param repeated the entries that the spec is to see twice in a row
   */
  public LogLines(@Nullable String onlyFile, Set<Origin> repeated) {
    this.onlyFile = onlyFile;
    this.repeated = repeated;
  }

  /** Takes an entry, and returns what the spec is to see in its place. */
  static List<Value> add(@Nullable LogLines lines, Value entry, String file, int line) {
    if (lines == null || (lines.onlyFile != null && !lines.onlyFile.equals(file))) {
      return List.of(entry);
    }
    var origin = new Origin(file, line, lines.count++, false);
    lines.put(entry, origin);
    if (!lines.repeated.contains(origin)) {
      return List.of(entry);
    }
    Value copy = copyOf(entry);
    lines.put(copy, new Origin(file, line, origin.number(), true));
    return List.of(entry, copy);
  }

  private static Value copyOf(Value value) {
    return value instanceof FunctionValue function && function.values.length > 0
        ? function.withValues(
            Arrays.stream(function.values).map(LogLines::copyOf).toArray(Value[]::new))
        : value;
  }

  private void put(Value entry, Origin origin) {
    files.computeIfAbsent(origin.file(), key -> new ArrayList<>()).add(origin);
    if (entry instanceof FunctionValue record && record.values.length > 0) {
      origins.put(record, origin);
      for (Value field : record.values) {
        if (field instanceof FunctionValue inner && inner.values.length > 0) {
          origins.put(inner, origin);
        }
      }
    }
  }

  /** Returns the origin of a sequence's last item, or null for anything but one of entries. */
  public @Nullable Origin ofLast(@Nullable Value value) {
    return value instanceof FunctionValue items && items.isSequence() && items.values.length > 0
        ? of(items.values[items.values.length - 1])
        : null;
  }

  public @Nullable Origin of(Value value) {
    return value instanceof FunctionValue ? origins.get(value) : null;
  }

  /** Returns the origin of an item of a sequence that has one for each entry of a file. */
  public @Nullable Origin byPosition(int index, int length) {
    for (List<Origin> entries : files.values()) {
      if (entries.size() == length) {
        return entries.get(index - 1);
      }
    }
    return null;
  }

  /** Returns the first entry of all, or null if there is none. */
  public @Nullable Origin first() {
    return files.values().stream().map(entries -> entries.get(0)).findFirst().orElse(null);
  }
}
