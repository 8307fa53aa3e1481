package fathom.tla.data;

import fathom.tla.value.FunctionValue;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Knows from which line of which file a record was read. It goes by the identity of the value, so
 * it stays right when a spec filters or sorts its log, or keeps one field of each line.
 */
public final class LogLines {
  private final @Nullable String onlyFile;
  private final IdentityHashMap<Value, Origin> origins = new IdentityHashMap<>();
  private final Map<String, List<Origin>> files = new LinkedHashMap<>();

  /** A line of a file. */
  public record Origin(String file, int line) {}

  /** Follows one file, or with null all. */
  public LogLines(@Nullable String onlyFile) {
    this.onlyFile = onlyFile;
  }

  void add(Value entry, String file, int line) {
    if (onlyFile != null && !onlyFile.equals(file)) {
      return;
    }
    var origin = new Origin(file, line);
    files.computeIfAbsent(file, key -> new ArrayList<>()).add(origin);
    if (entry instanceof FunctionValue record && record.values.length > 0) {
      origins.put(record, origin);
      for (Value field : record.values) {
        if (field instanceof FunctionValue inner && inner.values.length > 0) {
          origins.put(inner, origin);
        }
      }
    }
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
