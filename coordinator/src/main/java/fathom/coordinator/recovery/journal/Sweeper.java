package fathom.coordinator.recovery.journal;

import fathom.storage.Store;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Deletes what a commit has made obsolete. That can take long, so the search does not wait for it.
 * What is obsolete is decided at the commit, and stays so, however late it is deleted.
 */
final class Sweeper {
  private final Store store;
  private final AtomicReference<@Nullable Garbage> due = new AtomicReference<>();

  /** The entries up to {@code lastEntry} other than the kept ones, and some data files. */
  record Garbage(long lastEntry, Set<Long> keptEntries, List<String> files) {
    /** Deletes entries before the files that they name. */
    void deleteFrom(Store store) throws IOException {
      JournalWriter.remove(store, lastEntry, number -> !keptEntries.contains(number));
      store.delete(files);
    }
  }

  Sweeper(Store store) {
    this.store = store;
  }

  /** Deletes in the background. This garbage includes any that is still waiting. */
  void start(Garbage garbage) {
    if (due.getAndSet(garbage) == null) {
      store.finisher().execute(this::finish);
    }
  }

  /** Returns once no deletion is waiting or under way. */
  synchronized void finish() {
    Garbage garbage = due.getAndSet(null);
    try {
      if (garbage != null) {
        garbage.deleteFrom(store);
      }
    } catch (IOException leftOver) {
      // The next commit finds it again, or holds the job if the store is still at fault.
    }
  }
}
