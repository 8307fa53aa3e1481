package fathom.worker.resource;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;

/**
 * Lets a worker's threads divide their work as if each had a core, on a machine that has fewer. It
 * serves to measure the efficiency bound of {@code docs/performance.md}, and is off otherwise.
 *
 * <p>Threads claim work as they become free. On a shared core, the one that happens to run would
 * claim all of it. So each thread here has a clock that counts only its own CPU time, and waits
 * before a claim until its clock is the earliest.
 */
public final class SimulatedCores {
  /** The system property that gives them to every worker that loads a job from then on. */
  public static final String PROPERTY = "fathom.simulatedCores";

  /** A thread may be this far ahead, which spares some switches between threads. */
  private static final long SLACK_NANOS = 20_000;

  private static final long IDLE = Long.MAX_VALUE;

  private final ThreadMXBean cpu = ManagementFactory.getThreadMXBean();

  /** For each thread, its clock less its CPU time. */
  private final long[] offsets;

  /** For each thread, the earliest time at which it may claim anything. */
  private final long[] claims;

  private long lastEndNanos;

  SimulatedCores(int threads) {
    offsets = new long[threads];
    claims = new long[threads];
    Arrays.fill(claims, IDLE);
  }

  long nanos(int thread) {
    return offsets[thread] + cpu.getCurrentThreadCpuTime();
  }

  /** Thread 0 is about to start a task on so many threads, itself included. */
  synchronized void fork(int threads) {
    Arrays.fill(claims, 0, threads, nanos(0));
  }

  synchronized void begin(int thread) {
    offsets[thread] += claims[thread] - nanos(thread);
  }

  synchronized void awaitTurn(int thread, FailureLatch failures) {
    claims[thread] = nanos(thread);
    notifyAll();
    try {
      while (!failures.isRaised() && isAhead(thread)) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean isAhead(int thread) {
    for (long other : claims) {
      if (other < claims[thread] - SLACK_NANOS) {
        return true;
      }
    }
    return false;
  }

  synchronized void end(int thread) {
    lastEndNanos = Math.max(lastEndNanos, nanos(thread));
    claims[thread] = IDLE;
    notifyAll();
  }

  /** Thread 0 has waited for the others. */
  synchronized void join() {
    offsets[0] += Math.max(0, lastEndNanos - nanos(0));
  }
}
