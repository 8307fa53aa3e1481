package fathom.runner.local;

import fathom.coordinator.recovery.journal.JobDiff;
import fathom.coordinator.recovery.journal.Journal;
import fathom.coordinator.recovery.journal.JournalContents;
import fathom.coordinator.recovery.journal.ResumeRefusedException;
import fathom.protocol.Job;
import fathom.storage.Store;
import fathom.storage.Stores;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A run without {@code --dir} that was killed or stopped, and has left a checkpoint.
 *
 * @param directory its scratch directory, which serves as the {@code --dir} of a resume
 * @param depth that of its checkpoint
 */
public record EarlierRun(Path directory, int depth) {
  /**
   * Finds the earlier run of a job that got deepest; null if there is none.
   *
   * @param asNow gives the job that is wanted, from one that was saved
   */
  static @Nullable EarlierRun find(ScratchDirectory own, Path spec, UnaryOperator<Job> asNow)
      throws IOException {
    EarlierRun deepest = null;
    for (Path directory : own.leftBy(spec)) {
      EarlierRun run = read(directory, asNow);
      if (run != null && (deepest == null || run.depth > deepest.depth)) {
        deepest = run;
      }
    }
    return deepest;
  }

  private static @Nullable EarlierRun read(Path directory, UnaryOperator<Job> asNow) {
    try (Store store = Stores.at(directory.resolve(ScratchDirectory.CHECKPOINTS).toString())) {
      JournalContents history = Journal.read(store);
      Job saved = history.job();
      return saved != null
              && history.holdsWork()
              && JobDiff.between(saved, asNow.apply(saved)).isEmpty()
          ? new EarlierRun(directory, history.depth())
          : null;
    } catch (IOException | ResumeRefusedException unreadable) {
      // What another run has left must not keep this one from starting.
      return null;
    }
  }
}
