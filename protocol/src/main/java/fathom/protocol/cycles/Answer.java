package fathom.protocol.cycles;

import org.jspecify.annotations.Nullable;

/** What one worker has found in a {@link Task} so far. The task says which parts it gives. */
public record Answer(long count, @Nullable Anchor anchor, @Nullable Trail trail) {
  public static final Answer NONE = counting(0);

  public static Answer counting(long count) {
    return new Answer(count, null, null);
  }
}
