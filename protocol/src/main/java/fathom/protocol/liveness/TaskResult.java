package fathom.protocol.liveness;

import org.jspecify.annotations.Nullable;

/** What one worker has found in a {@link CycleTask} so far. The task says which parts it gives. */
public record TaskResult(long count, @Nullable FairCycleNode anchor, @Nullable PathSegment path) {
  public static final TaskResult NONE = counting(0);

  public static TaskResult counting(long count) {
    return new TaskResult(count, null, null);
  }
}
