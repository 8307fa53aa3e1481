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

/** One command's walk over a frontier. */
final class FrontierPass {
  /** The calling thread expands alone for this long, so that a tiny level wakes no other. */
  private static final long ALONE_NANOS = TimeUnit.MICROSECONDS.toNanos(300);

  private final Hands hands;
  private final IntFunction<FrontierPartition.@Nullable Stretch> stretches;
  private final Consumer<FrontierPartition.Stretch> giveBack;
  private final int depth;
  private final Expander.Task task;
  private final boolean haltsOnFailure;
  private final long startNanos = System.nanoTime();
  private final AtomicBoolean halted = new AtomicBoolean();
  private final ExpansionCounts tally;

  /** The threads that walk, and each one's expander. */
  record Hands(
      SearchThreads crew,
      IntFunction<Expander> expanders,
      int workers,
      FailureLatch alarm,
      CoarseClock clock) {}

  FrontierPass(
      Hands hands,
      IntFunction<FrontierPartition.@Nullable Stretch> stretches,
      Consumer<FrontierPartition.Stretch> giveBack,
      int depth,
      Expander.Task task,
      boolean haltsOnFailure) {
    this.hands = hands;
    this.stretches = stretches;
    this.giveBack = giveBack;
    this.depth = depth;
    this.task = task;
    this.haltsOnFailure = haltsOnFailure;
    tally = new ExpansionCounts(hands.workers());
  }

  /** Takes stretches for about the given time, of a level that has at most so many states. */
  ExpansionCounts run(long sliceNanos, long states) {
    if (states > 0) {
      hands.crew().run(1, thread -> work(thread, Math.min(sliceNanos, ALONE_NANOS)));
    }
    if (tally.taken() < states && !halted.get()) {
      hands.crew().run(states - tally.taken(), thread -> work(thread, sliceNanos));
    }
    return tally;
  }

  private void work(int thread, long limitNanos) {
    FrontierPartition.Stretch stretch = stretches.apply(thread);
    if (stretch == null) {
      return;
    }
    Expander expander = hands.expanders().apply(thread);
    // States can be so costly that one stretch would last for many slices.
    // A slice of no time is exactly one stretch, wherever the clock's ticks fall.
    BooleanSupplier isOverdue =
        () -> limitNanos > 0 && hands.clock().nanos() - startNanos >= limitNanos;
    while (stretch != null) {
      hands.alarm().check();
      FrontierPartition.Stretch rest = expander.visit(stretch, depth, task, isOverdue);
      if (rest != null) {
        giveBack.accept(rest);
      }
      if (haltsOnFailure && !expander.invariantsHeld()) {
        halted.set(true);
      }
      // After a restore, the first stretches may hold only states that were taken before it.
      boolean isLate = expander.hasTaken() && System.nanoTime() - startNanos >= limitNanos;
      boolean stops = halted.get() || isLate;
      stretch = stops ? null : stretches.apply(thread);
    }
    expander.flush();
    tally.add(expander.takeTally());
  }
}
