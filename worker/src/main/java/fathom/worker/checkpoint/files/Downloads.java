package fathom.worker.checkpoint.files;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The requests of one worker's restore, of which a limited number are in flight at a time. */
public final class Downloads {
  /** Fewer than the threads that a relaying coordinator has for each worker. */
  static final int MOST_IN_FLIGHT = 24;

  private static final long LEAST_WINDOW_BYTES = 1 << 20;
  private static final long MOST_WINDOW_BYTES = 64 << 20;

  private final CheckpointFiles files;
  private final long windowBytes;
  private final Queue<Runnable> waiting = new ArrayDeque<>();
  private final Semaphore inFlight = new Semaphore(MOST_IN_FLIGHT);
  private final AtomicLong bytes = new AtomicLong();
  private int threads;

  /** Lets each reader get ahead by about so many bytes, which it holds in the heap. */
  public Downloads(CheckpointFiles files, long windowBytes) {
    this.files = files;
    this.windowBytes = Math.max(LEAST_WINDOW_BYTES, Math.min(MOST_WINDOW_BYTES, windowBytes));
  }

  /** How much has been asked for. */
  public long bytes() {
    return bytes.get();
  }

  CheckpointFiles files() {
    return files;
  }

  long windowBytes() {
    return windowBytes;
  }

  /** Queues a download. A reader that needs it before its turn has come may run it itself. */
  FutureTask<Download> start(Download download) {
    bytes.addAndGet(download.bytes());
    var task = new FutureTask<>(() -> fetch(download));
    if (needsThreadFor(task)) {
      files.store().finisher().execute(this::drain);
    }
    return task;
  }

  private Download fetch(Download download) throws IOException {
    inFlight.acquireUninterruptibly();
    try {
      download.fetch(files.store());
      return download;
    } finally {
      inFlight.release();
    }
  }

  private synchronized boolean needsThreadFor(Runnable task) {
    waiting.add(task);
    boolean isNeeded = threads < MOST_IN_FLIGHT;
    threads += isNeeded ? 1 : 0;
    return isNeeded;
  }

  private void drain() {
    for (Runnable task; (task = take()) != null; ) {
      task.run();
    }
  }

  /** Returns null to a thread that is to end. */
  private synchronized @Nullable Runnable take() {
    threads -= waiting.isEmpty() ? 1 : 0;
    return waiting.poll();
  }
}
