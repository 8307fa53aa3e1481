package fathom.tla.profile;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Samples the stacks of the threads that are expanding a model's states. A sample stops every
 * thread of the process for a moment, so it takes one thread's at a time, and waits longer after a
 * deep stack. Its own thread ends once there is nothing to sample.
 */
final class StackSampler {
  private static final long LEAST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(8);
  private static final long PAUSE_NANOS_PER_FRAME = 20_000;
  private static final long LINGER_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** A thread that begins no state for so long is taken to have left a search that has failed. */
  private static final long ABANDONED_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final List<Watch> open = new ArrayList<>();
  private boolean isRunning;

  /** Has a thread sampled for as long as it is open. */
  final class Watch {
    private final TimeSamples samples;
    private volatile @Nullable Thread thread;

    /** Both threads write it without a lock, since a lost write only delays the end a little. */
    private long idleNanos;

    Watch(TimeSamples samples) {
      this.samples = samples;
    }

    /** Has the calling thread sampled. It runs for every state. */
    void open() {
      idleNanos = 0;
      if (thread == null) {
        add(this);
      }
    }

    void close() {
      remove(this);
    }

    /** Returns how deep the stack was. */
    private int sample(long nanos) {
      Thread sampled = thread;
      idleNanos += nanos;
      if (sampled == null || !sampled.isAlive() || idleNanos > ABANDONED_NANOS) {
        close();
        return 0;
      }
      StackTraceElement[] stack = sampled.getStackTrace();
      samples.add(stack, nanos);
      return stack.length;
    }
  }

  private synchronized void add(Watch watch) {
    watch.thread = Thread.currentThread();
    open.add(watch);
    if (!isRunning) {
      isRunning = true;
      var sampler = new Thread(this::run, "fathom-profile");
      sampler.setDaemon(true);
      sampler.start();
    }
  }

  private synchronized void remove(Watch watch) {
    watch.thread = null;
    open.remove(watch);
  }

  private void run() {
    long lastTurn = System.nanoTime();
    long lastSample = lastTurn;
    int frames = 0;
    for (long turn = 0; ; turn++) {
      LockSupport.parkNanos(Math.max(LEAST_PAUSE_NANOS, PAUSE_NANOS_PER_FRAME * frames));
      long now = System.nanoTime();
      Watch[] watches;
      synchronized (this) {
        watches = open.toArray(new Watch[0]);
        isRunning = watches.length > 0 || now - lastSample < LINGER_NANOS;
        if (!isRunning) {
          return;
        }
      }
      if (watches.length > 0) {
        try {
          frames = watches[(int) (turn % watches.length)].sample((now - lastTurn) * watches.length);
        } catch (OutOfMemoryError e) {
          // The search reports a full heap, or recovers from it.
        }
        lastSample = now;
      }
      lastTurn = now;
    }
  }
}
