package fathom.worker.resource;

import fathom.model.Explorer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** A worker's threads. Number 0 is the caller; the others start when they are first needed. */
public final class SearchThreads implements AutoCloseable {
  private final int threads;
  private final FailureLatch failures;
  private final List<ExecutorService> others = new ArrayList<>();
  private final @Nullable SimulatedCores cores;

  public SearchThreads(int threads, FailureLatch failures) {
    this.threads = threads;
    this.failures = failures;
    cores = Boolean.getBoolean(SimulatedCores.PROPERTY) ? new SimulatedCores(threads) : null;
  }

  public int count() {
    return threads;
  }

  /**
   * The time by which a thread ends a slice. It is the real one, unless the cores are simulated.
   */
  public long nanos(int thread) {
    return cores == null ? System.nanoTime() : cores.nanos(thread);
  }

  public boolean hasRealTime() {
    return cores == null;
  }

  /**
   * Comes before a thread claims a piece of work, and throws if another has failed. The thread must
   * hold no lock.
   */
  public void beforeClaim(int thread) {
    if (cores != null) {
      cores.awaitTurn(thread, failures);
    }
    failures.check();
  }

  /** Runs each of so many jobs once, on at most {@code most} threads, in about their order. */
  public void share(int jobs, int most, Job job) {
    AtomicInteger next = new AtomicInteger();
    run(
        Math.min(jobs, most),
        thread -> {
          for (int i = next.getAndIncrement(); i < jobs; i = next.getAndIncrement()) {
            job.run(thread, i);
            beforeClaim(thread);
          }
        });
  }

  /** Runs each of so many jobs once, on all threads. */
  public void share(int jobs, Job job) {
    share(jobs, threads, job);
  }

  /** One of the jobs of {@link #share}. */
  public interface Job {
    void run(int thread, int index);
  }

  /**
   * Runs a task on up to {@code wanted} threads, each with its number, and returns when all have
   * ended. A failure is recorded in the latch, which the task should check, and is thrown here.
   */
  public void run(long wanted, IntConsumer task) {
    int count = (int) Math.max(1, Math.min(threads, wanted));
    Semaphore ended = new Semaphore(0);
    if (cores != null) {
      cores.fork(count);
    }
    int started = 1;
    try {
      for (; started < count; started++) {
        int thread = started;
        executor(thread).execute(() -> work(task, thread, ended));
      }
    } catch (RuntimeException | Error e) {
      failures.raise(e);
    }
    work(task, 0, ended);
    // Even after an interrupt: files must not be closed under a thread that is using them.
    ended.acquireUninterruptibly(started);
    if (cores != null) {
      cores.join();
    }
    failures.check();
  }

  private void work(IntConsumer task, int thread, Semaphore ended) {
    try {
      if (cores != null) {
        cores.begin(thread);
      }
      failures.check();
      task.accept(thread);
    } catch (RuntimeException | Error e) {
      failures.raise(e);
    } finally {
      if (cores != null) {
        cores.end(thread);
      }
      ended.release();
    }
  }

  private ExecutorService executor(int number) {
    if (others.size() < number) {
      others.add(
          Executors.newSingleThreadExecutor(
              body -> {
                Thread thread =
                    new Thread(null, body, "fathom-search-" + number, Explorer.STACK_BYTES);
                thread.setDaemon(true);
                return thread;
              }));
    }
    return others.get(number - 1);
  }

  @Override
  public void close() {
    others.forEach(ExecutorService::shutdown);
  }
}
