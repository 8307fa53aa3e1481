package fathom.worker.search;

import fathom.worker.frontier.FrontierPartition;
import fathom.worker.resource.CoarseClock;
import fathom.worker.resource.FailureLatch;
import fathom.worker.resource.SearchThreads;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One command's pass over a frontier, on as many threads as it is worth. */
final class FrontierPass {
  /** The calling thread expands alone for this long, so that a tiny level wakes no other. */
  private static final long ALONE_NANOS = TimeUnit.MICROSECONDS.toNanos(300);

  /** From so many states on, a level is surely worth more threads. */
  private static final long MANY_STATES = 4096;

  private final Context context;
  private final SearchThreads threadPool;
  private final IntFunction<FrontierPartition.@Nullable RowRange> ranges;
  private final Consumer<FrontierPartition.RowRange> giveBack;
  private final int depth;
  private final Expander.Task task;
  private final boolean haltsOnFailure;
  private final long startNanos;
  private final AtomicBoolean halted = new AtomicBoolean();
  private final ExpansionCounts counts;

  /** What all passes of a job share: the threads, and each thread's expander. */
  record Context(
      SearchThreads threadPool,
      IntFunction<Expander> expanders,
      int workers,
      FailureLatch failures,
      CoarseClock clock) {}

  FrontierPass(
      Context context,
      IntFunction<FrontierPartition.@Nullable RowRange> ranges,
      Consumer<FrontierPartition.RowRange> giveBack,
      int depth,
      Expander.Task task,
      boolean haltsOnFailure) {
    this.context = context;
    threadPool = context.threadPool();
    startNanos = threadPool.nanos(0);
    this.ranges = ranges;
    this.giveBack = giveBack;
    this.depth = depth;
    this.task = task;
    this.haltsOnFailure = haltsOnFailure;
    counts = new ExpansionCounts(context.workers());
  }

  /** Processes ranges for about the given time, of a level that has at most so many states. */
  ExpansionCounts run(long sliceNanos, long states) {
    if (states > 0 && states < MANY_STATES) {
      threadPool.run(1, thread -> work(thread, Math.min(sliceNanos, ALONE_NANOS)));
    }
    if (counts.taken() < states && !halted.get()) {
      threadPool.run(states - counts.taken(), thread -> work(thread, sliceNanos));
    }
    return counts;
  }

  private void work(int thread, long limitNanos) {
    FrontierPartition.RowRange range = ranges.apply(thread);
    if (range == null) {
      return;
    }
    Expander expander = context.expanders().apply(thread);
    // States can be so costly that one range would last for many slices, so the time is checked for
    // each state. A slice of zero length is exactly one range, regardless of the clock.
    boolean watchesClock = limitNanos > 0 && threadPool.hasRealTime();
    BooleanSupplier isOverdue =
        () -> watchesClock && context.clock().nanos() - startNanos >= limitNanos;
    while (range != null) {

      FrontierPartition.RowRange rest = expander.visit(range, depth, task, isOverdue);
      if (rest != null) {
        giveBack.accept(rest);
      }
      if (haltsOnFailure && !expander.counts().invariantsHeld()) {
        halted.set(true);
      }
      threadPool.beforeClaim(thread);
      // After a restore, the first ranges may hold only states that were already expanded.
      boolean isLate =
          expander.counts().taken() > 0 && threadPool.nanos(thread) - startNanos >= limitNanos;
      boolean stops = halted.get() || isLate;
      range = stops ? null : ranges.apply(thread);
    }
    expander.flush();
    counts.add(expander.takeCounts());
  }
}
