package fathom.worker.resource;

import fathom.model.Explorer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/** A worker's threads. Number 0 is the caller; the others start when they are first needed. */
public final class SearchThreads implements AutoCloseable {
  private final int threads;
  private final FailureLatch failures;
  private final List<ExecutorService> others = new ArrayList<>();

  public SearchThreads(int threads, FailureLatch failures) {
    this.threads = threads;
    this.failures = failures;
  }

  /** Runs each of so many jobs once, on at most {@code most} threads, in about their order. */
  public void share(int jobs, int most, Job job) {
    AtomicInteger next = new AtomicInteger();
    run(
        Math.min(jobs, most),
        thread -> {
          for (int i = next.getAndIncrement(); i < jobs; i = next.getAndIncrement()) {
            failures.check();
            job.run(thread, i);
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
    Semaphore ended = new Semaphore(0);
    int started = 0;
    try {
      while (started + 1 < Math.min(threads, wanted)) {
        int thread = started + 1;
        executor(thread).execute(() -> work(task, thread, ended));
        started++;
      }
      task.accept(0);
    } catch (RuntimeException | Error e) {
      failures.raise(e);
    }
    // Even after an interrupt: files must not be closed under a thread that is using them.
    ended.acquireUninterruptibly(started);
    failures.check();
  }

  private void work(IntConsumer task, int thread, Semaphore ended) {
    try {
      task.accept(thread);
    } catch (RuntimeException | Error e) {
      failures.raise(e);
    } finally {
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
