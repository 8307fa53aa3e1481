package fathom.worker.checkpoint;

import fathom.worker.candidates.LevelStorage;
import org.jspecify.annotations.Nullable;

/**
 * What a worker carries from one epoch into the next, so that it need not read it from the store.
 * None of it is part of the new search until a restore has matched it with the checkpoint.
 *
 * @param storage with the visited set
 * @param levels null if there are none
 */
public record KeptShare(LevelStorage storage, @Nullable KeptLevels levels)
    implements AutoCloseable {
  /** Deletes it all. */
  @Override
  public void close() {
    try (storage) {
      if (levels != null) {
        levels.close();
      }
    }
  }
}
