package fathom.worker.checkpoint.files;

import fathom.protocol.FaultKind;
import fathom.worker.resource.WorkerFault;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The files of one save. Threads fill them in parallel, and they become durable in the background.
 * A fault of the store is held here and thrown later, so that it does not end the search.
 */
public final class CheckpointWrite {
  private static final long CLOSE_MILLIS = 2000;

  private final CheckpointFiles files;
  private final Map<String, ChunkWriter> writers = new ConcurrentSkipListMap<>();
  private final CountDownLatch ended = new CountDownLatch(1);
  private volatile @Nullable WorkerFault failure;

  public CheckpointWrite(CheckpointFiles files) {
    this.files = files;
  }

  /** A thread's own file of a kind. */
  public ChunkWriter of(int thread, String extension) {
    return writers.computeIfAbsent(thread + extension, key -> new ChunkWriter(files, extension));
  }

  /** Runs a task that writes, unless the store has failed. */
  public void fill(IntConsumer task, int thread) {
    try {
      if (failure == null) {
        task.accept(thread);
      }
    } catch (WorkerFault fault) {
      if (fault.kind() != FaultKind.STORE) {
        throw fault;
      }
      failure = fault;
    }
  }

  /** Starts to make the files durable, once all are written. */
  public void seal() {
    check();
    files.store().finisher().execute(this::finish);
  }

  private void finish() {
    try {
      for (ChunkWriter writer : writers.values()) {
        check();
        writer.finish();
      }
    } catch (WorkerFault fault) {
      failure = fault;
    } catch (RuntimeException | Error e) {
      failure = new WorkerFault("cannot finish a checkpoint's file", e);
    } finally {
      abandon();
      ended.countDown();
    }
  }

  /** Waits a while for the files to be durable, and says whether they are. */
  public boolean awaitDurable(long millis) {
    boolean hasEnded = await(millis);
    check();
    return hasEnded;
  }

  private boolean await(long millis) {
    try {
      return ended.await(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WorkerFault("interrupted while waiting for a checkpoint's files");
    }
  }

  private void check() {
    WorkerFault fault = failure;
    if (fault != null) {
      throw fault;
    }
  }

  /** Removes the files that are not finished. No thread may be writing to them. */
  public void abandon() {
    writers.values().forEach(ChunkWriter::abandon);
  }

  /** Cancels a sealed save that no checkpoint will name. */
  public void giveUp() {
    failure = new WorkerFault(FaultKind.STORE, "the checkpoint was given up");
    await(CLOSE_MILLIS);
  }
}
