package fathom.worker;

import fathom.worker.frontier.Claims;
import fathom.worker.resource.Alarm;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One command's walk over a frontier. */
final class Pass {
  /** The calling thread expands alone for this long, so that a tiny level wakes no other. */
  private static final long ALONE_NANOS = TimeUnit.MICROSECONDS.toNanos(300);

  private final Hands hands;
  private final IntFunction<Claims.@Nullable Stretch> stretches;
  private final int depth;
  private final Expander.Task task;
  private final boolean haltsOnFailure;
  private final long startNanos = System.nanoTime();
  private final AtomicBoolean halted = new AtomicBoolean();
  private final Tally tally;

  /** The threads that walk, and each one's expander. */
  record Hands(Crew crew, IntFunction<Expander> expanders, int workers, Alarm alarm) {}

  Pass(
      Hands hands,
      IntFunction<Claims.@Nullable Stretch> stretches,
      int depth,
      Expander.Task task,
      boolean haltsOnFailure) {
    this.hands = hands;
    this.stretches = stretches;
    this.depth = depth;
    this.task = task;
    this.haltsOnFailure = haltsOnFailure;
    tally = new Tally(hands.workers());
  }

  /** Takes stretches for about the given time, of a level that has at most so many states. */
  Tally run(long sliceNanos, long states) {
    if (states > 0) {
      hands.crew().run(1, thread -> work(thread, Math.min(sliceNanos, ALONE_NANOS)));
    }
    if (tally.taken() < states && !halted.get()) {
      hands.crew().run(states - tally.taken(), thread -> work(thread, sliceNanos));
    }
    return tally;
  }

  private void work(int thread, long limitNanos) {
    Claims.Stretch stretch = stretches.apply(thread);
    if (stretch == null) {
      return;
    }
    Expander expander = hands.expanders().apply(thread);
    while (stretch != null) {
      hands.alarm().check();
      if (!expander.visit(stretch, depth, task) && haltsOnFailure) {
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
