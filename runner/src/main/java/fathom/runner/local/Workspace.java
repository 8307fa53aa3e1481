package fathom.runner.local;

import fathom.coordinator.recovery.journal.Journal;
import fathom.coordinator.recovery.journal.JournalContents;
import fathom.coordinator.recovery.journal.ResumeRefusedException;
import fathom.protocol.Job;
import fathom.report.text.TextFormat;
import fathom.storage.Store;
import fathom.storage.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Where one check keeps its working files and its checkpoints. */
public final class Workspace implements AutoCloseable {
  private final ScratchDirectory scratch;
  private final Store store;
  private final @Nullable Path dir;

  /** The store's directory, unless the user has named a store. */
  private final @Nullable Path storeDirectory;

  private Workspace(ScratchDirectory scratch, @Nullable Path dir, @Nullable String checkpoints) {
    this.scratch = scratch;
    this.dir = dir;
    Path own = (dir != null ? dir : scratch.path()).resolve(ScratchDirectory.CHECKPOINTS);
    storeDirectory = checkpoints == null ? own : null;
    store = Stores.at(checkpoints == null ? own.toAbsolutePath().toString() : checkpoints);
  }

  /** Takes {@code --dir} and {@code --checkpoints}, either of which may be missing. */
  public static Workspace create(@Nullable Path dir, @Nullable String checkpoints, Path spec)
      throws IOException {
    return new Workspace(ScratchDirectory.create(dir, spec), dir, checkpoints);
  }

  /**
   * Looks for a checkpoint that a run without {@code --dir} has left; null if there is none.
   *
   * @param asNow gives the job that is wanted, from one that was saved
   */
  public @Nullable EarlierRun findEarlierRun(Path spec, UnaryOperator<Job> asNow)
      throws IOException {
    return EarlierRun.find(scratch, spec, asNow);
  }

  /** Makes sure that a run from the start destroys nothing. */
  public void startAfresh() throws IOException {
    if (isScratch()) {
      return;
    }
    try {
      store.requireFencing();
      if (!Journal.makeRoom(store)) {
        throw new ResumeRefusedException(
            "there is a checkpoint in " + store.location(),
            List.of("Go on from it with --resume, or delete it to start afresh."));
      }
      if (storeDirectory != null) {
        // It tells --resume that a run began here, if that is killed before its first checkpoint.
        Files.createDirectories(storeDirectory);
      }
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  /** Reads what an earlier run left. */
  public JournalContents resume() throws IOException {
    JournalContents history;
    try {
      history = Journal.read(store);
    } catch (IOException e) {
      throw unusable(e);
    }
    history.requireWhole();
    boolean hasBegun =
        history.job() != null || (storeDirectory != null && Files.isDirectory(storeDirectory));
    if (!history.holdsWork() && !hasBegun) {
      throw new ResumeRefusedException("there is no checkpoint in " + store.location());
    }
    return history;
  }

  private IOException unusable(IOException cause) {
    return new IOException(
        "cannot use the checkpoint store " + store.location() + ": " + TextFormat.reason(cause),
        cause);
  }

  public Store store() {
    return store;
  }

  /** The directory for working files. */
  public Path scratchDirectory() {
    return scratch.path();
  }

  /** Whether the checkpoints are in a directory that the user did not choose. */
  public boolean isScratch() {
    return dir == null && storeDirectory != null;
  }

  /** Removes the checkpoints of a closed workspace that is {@link #isScratch}, as far as it can. */
  public void discard() {
    try {
      if (Files.exists(scratch.path())) {
        ScratchDirectory.discard(scratch.path());
      }
    } catch (IOException e) {
      System.err.println(
          TextFormat.line("fathom: cannot remove " + scratch.path() + ": " + TextFormat.reason(e)));
    }
  }

  /** Removes the directories that a run which needs no resuming has left empty. */
  public void removeEmptyDirectories() {
    try {
      if (storeDirectory != null) {
        Files.deleteIfExists(storeDirectory);
      }
      if (dir != null && ScratchDirectory.isScratch(dir)) {
        Files.deleteIfExists(dir);
      }
    } catch (IOException notEmpty) {
      // What is in it is a checkpoint, or is not this run's.
    }
  }

  @Override
  public void close() {
    try (scratch) {
      store.close();
    }
  }
}
