package fathom.worker.resource;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * {@link System#nanoTime}, up to a few hundredths of a second late. Reading it is one load, so a
 * loop can do so for every state. The real clock would slow a fast search by several percent.
 */
public final class CoarseClock implements AutoCloseable {
  private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private volatile long nanos = System.nanoTime();
  private volatile boolean isClosed;

  public CoarseClock() {
    var thread = new Thread(this::tick, "fathom-clock");
    thread.setDaemon(true);
    thread.start();
  }

  /** It allocates nothing, so a full heap does not stop it. */
  private void tick() {
    while (!isClosed) {
      LockSupport.parkNanos(TICK_NANOS);
      nanos = System.nanoTime();
    }
  }

  public long nanos() {
    return nanos;
  }

  @Override
  public void close() {
    isClosed = true;
  }
}
