package fathom.worker.visited.stored;

import fathom.worker.resource.FailureLatch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Finishes the files of new runs and commits them in batches, on background threads. RocksDB syncs
 * the disk twice for each file, and the search should not wait for that.
 */
public final class RunCommitter implements AutoCloseable {
  private static final int FILES_PER_COMMIT = 32;

  /** A commit is due once replaced runs take more than one part in this many of the store. */
  private static final int REPLACED_SHARE = 64;

  private final RunStore store;
  private final int openFiles;
  private final Semaphore permits;
  private final ExecutorService threads;
  private final FailureLatch failures = new FailureLatch();
  private final AtomicBoolean isCommitting = new AtomicBoolean();
  private final List<Path> written = new ArrayList<>();
  private final List<RunKeys> replaced = new ArrayList<>();
  private long replacedBytes;

  /** Takes ownership of the store. */
  public RunCommitter(RunStore store) {
    this.store = store;
    // Each writer that waits to be finished holds a native buffer, so their number is bounded.
    openFiles = store.limits().threads() + 2;
    permits = new Semaphore(openFiles);
    threads =
        Executors.newCachedThreadPool(
            body -> {
              Thread thread = new Thread(body, "fathom-commit");
              thread.setDaemon(true);
              return thread;
            });
  }

  public RunStore store() {
    return store;
  }

  /** Takes over a writer that has all its buckets. Its run replaces those with the given keys. */
  public void submit(RunWriter writer, List<RunKeys> inputs) {
    failures.check();
    permits.acquireUninterruptibly();
    try {
      threads.execute(() -> finish(writer, inputs));
    } catch (RuntimeException | Error e) {
      permits.release();
      throw e;
    }
  }

  private void finish(RunWriter writer, List<RunKeys> inputs) {
    try {
      Path file;
      try (writer) {
        file = writer.finish();
      }
      // To wait for another commit would keep a permit from the search. The file joins the next.
      if (add(file, inputs) && isCommitting.compareAndSet(false, true)) {
        commit();
        isCommitting.set(false);
      }
    } catch (RuntimeException | Error e) {
      failures.raise(e);
    } finally {
      permits.release();
    }
  }

  /** Says whether a commit is due. */
  private synchronized boolean add(Path file, List<RunKeys> inputs) {
    written.add(file);
    replaced.addAll(inputs);
    replacedBytes += inputs.stream().mapToLong(store::bytesOf).sum();
    return written.size() >= FILES_PER_COMMIT || replacedBytes * REPLACED_SHARE > store.bytes();
  }

  private void commit() {
    List<Path> files;
    List<RunKeys> inputs;
    synchronized (this) {
      files = List.copyOf(written);
      inputs = List.copyOf(replaced);
      written.clear();
      replaced.clear();
      replacedBytes = 0;
    }
    if (!files.isEmpty()) {
      store.commit(files, inputs);
    }
  }

  /** Returns once every submitted run can be read. */
  public void flush() {
    awaitIdle();
    failures.check();
    commit();
  }

  private void awaitIdle() {
    permits.acquireUninterruptibly(openFiles);
    permits.release(openFiles);
  }

  @Override
  public void close() {
    awaitIdle();
    threads.shutdown();
    store.close();
  }
}
