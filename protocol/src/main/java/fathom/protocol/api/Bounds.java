package fathom.protocol.api;

import org.jspecify.annotations.Nullable;

/**
 * Where a job stops short of the whole space. Null sets no bound.
 *
 * @param maxSeconds counted anew each time that a search starts, and in all for a simulation
 */
public record Bounds(@Nullable Integer maxDepth, @Nullable Double maxSeconds) {
  public static final Bounds NONE = new Bounds(null, null);

  public Bounds {
    if (maxDepth != null && maxDepth < 1) {
      throw new IllegalArgumentException("maxDepth must be at least 1");
    }
    checkTime("maxSeconds", maxSeconds);
  }

  static void checkTime(String field, @Nullable Double seconds) {
    if (seconds != null && !(seconds > 0 && seconds <= 1e9)) {
      throw new IllegalArgumentException(field + " must be more than 0, and at most 1e9");
    }
  }
}
