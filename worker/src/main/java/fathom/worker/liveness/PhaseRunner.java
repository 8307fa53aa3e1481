package fathom.worker.liveness;

import fathom.worker.frontier.Block;
import fathom.worker.liveness.graph.GraphStorage;
import fathom.worker.liveness.paged.PageCache;
import fathom.worker.resource.SearchThreads;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** Runs the phases of a cycle check on as many of a worker's threads as each can use. */
final class PhaseRunner {
  /**
   * The calling thread first works alone for this long, so that a tiny superstep wakes no other.
   */
  private static final long ALONE_NANOS = TimeUnit.MICROSECONDS.toNanos(100);

  /** Threads that run out of work sooner were not worth waking, so the next try waits longer. */
  private static final long WORTHWHILE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  private static final long LONGEST_ALONE_NANOS = TimeUnit.MILLISECONDS.toNanos(32);

  /**
   * While some threads are left out, the others stop this often to see if there is more to share.
   */
  private static final long NARROW_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  private final SearchThreads threadPool;
  private final List<TaskPhase.ThreadContext> contexts = new ArrayList<>();

  PhaseRunner(SearchThreads threadPool, SuperstepOutbox outbox, GraphStorage storage) {
    this.threadPool = threadPool;
    for (int thread = 0; thread < threadPool.count(); thread++) {
      contexts.add(new TaskPhase.ThreadContext(thread, outbox.writer(thread), storage.newBuffer()));
    }
  }

  /** Passes on every message of some batches, on about one thread for each of so many shares. */
  void deliver(TaskPhase phase, PageCache cache, List<Block> batches, long shares) {
    threadPool.share(
        batches.size(),
        (int) Math.min(shares, contexts.size()),
        (thread, i) -> {
          byte[] batch = batches.get(i).content().read(contexts.get(thread).buffer());
          use(phase, cache, thread, stepper -> read(batch, stepper));
        });
  }

  private static boolean read(byte[] batch, TaskPhase.Stepper stepper) {
    for (ByteBuffer messages = SuperstepOutbox.read(batch); messages.hasRemaining(); ) {
      stepper.receive(messages);
    }
    return true;
  }

  /** Works until the given time, but at least for a step. Says whether work is left. */
  boolean work(TaskPhase phase, PageCache cache, long endNanos) {
    long aloneNanos = ALONE_NANOS;
    long nowNanos = threadPool.nanos(0);
    long shareFromNanos = nowNanos + aloneNanos;
    long width = phase.width();
    while (width > 0) {
      long startNanos = nowNanos;
      boolean shares = startNanos - shareFromNanos >= 0;
      int threads = shares ? (int) Math.min(width, contexts.size()) : 1;
      long mostNanos =
          threads == contexts.size()
              ? Long.MAX_VALUE
              : shares ? NARROW_NANOS : shareFromNanos - startNanos;
      fork(phase, cache, threads, startNanos + Math.min(mostNanos, endNanos - startNanos));
      width = phase.width();
      nowNanos = threadPool.nanos(0);
      if (nowNanos - endNanos >= 0) {
        break;
      } else if (threads > 1 && nowNanos - startNanos < WORTHWHILE_NANOS) {
        shareFromNanos = nowNanos + aloneNanos;
        aloneNanos = Math.min(LONGEST_ALONE_NANOS, 2 * aloneNanos);
      } else if (threads > 1) {
        aloneNanos = ALONE_NANOS;
      }
    }
    return width > 0;
  }

  /** Takes steps until the given time, or until half of the threads have run out of work. */
  private void fork(TaskPhase phase, PageCache cache, int threads, long endNanos) {
    var ended = new AtomicInteger();
    threadPool.run(
        threads,
        thread -> {
          boolean goesOn;
          do {
            goesOn = use(phase, cache, thread, TaskPhase.Stepper::step);
            threadPool.beforeClaim(thread);
          } while (goesOn && 2 * ended.get() < threads && threadPool.nanos(thread) - endNanos < 0);
          ended.incrementAndGet();
        });
  }

  /**
   * Each use gets a new stepper, which lies in its thread's own memory. The collector would put
   * lasting ones side by side, and the threads would fight over their cache lines and cards.
   */
  private boolean use(
      TaskPhase phase, PageCache cache, int thread, Predicate<TaskPhase.Stepper> action) {
    cache.enter();
    try {
      TaskPhase.Stepper stepper = phase.newStepper(contexts.get(thread));
      boolean goesOn = action.test(stepper);
      stepper.finish();
      return goesOn;
    } finally {
      cache.leave();
    }
  }
}
