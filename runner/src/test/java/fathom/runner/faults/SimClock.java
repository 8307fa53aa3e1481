package fathom.runner.faults;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.function.BooleanSupplier;

/** The time and the chance of a simulation, which runs on one thread. */
final class SimClock {
  final Random random;
  private final PriorityQueue<Task> tasks =
      new PriorityQueue<>(Comparator.comparingLong(Task::millis).thenComparingLong(Task::order));
  private long nowMillis;
  private long scheduled;

  private record Task(long millis, long order, Runnable action) {}

  SimClock(long seed) {
    // Neighbouring seeds would start alike.
    random = new Random(seed * 0x9E3779B97F4A7C15L);
  }

  long millis() {
    return nowMillis;
  }

  long nanos() {
    return nowMillis * 1_000_000;
  }

  boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  void after(long millis, Runnable action) {
    tasks.add(new Task(nowMillis + millis, scheduled++, action));
  }

  /** Runs an action after a message's delay, which is now and then long. */
  void soon(Runnable action) {
    after(1 + random.nextInt(oneIn(40) ? 800 : 4), action);
  }

  /** Runs tasks until the condition holds. A task may call this too, and so stall in mid-step. */
  void runUntil(BooleanSupplier isDone) {
    while (!isDone.getAsBoolean()) {
      Task task = tasks.remove();
      nowMillis = task.millis();
      task.action().run();
    }
  }
}
