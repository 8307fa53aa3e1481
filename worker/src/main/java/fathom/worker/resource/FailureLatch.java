package fathom.worker.resource;

import fathom.protocol.FaultKind;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Holds a job's first failure, from any thread, so that all other threads stop too. */
public final class FailureLatch {
  private static final long POLL_MILLIS = 50;
  private static final long TIMEOUT_SECONDS = 300;

  private volatile @Nullable Throwable failure;
  private volatile boolean hasOwnFault;

  /** Records a failure, unless an earlier one is known. */
  public synchronized void raise(Throwable cause) {
    hasOwnFault |=
        !(cause instanceof WorkerFault fault
            && (fault.kind() == FaultKind.PEER || fault.kind() == FaultKind.STORE));
    if (failure == null) {
      failure = cause;
    }
  }

  /**
   * Whether any failure, the first or a later one, was not that of a peer or the store. Such a one
   * can come in the middle of a change, so nothing that the worker holds can be trusted after it.
   */
  public boolean hasOwnFault() {
    return hasOwnFault;
  }

  public boolean isRaised() {
    return failure != null;
  }

  /** Throws the first failure, if there was one. */
  public void check() {
    Throwable cause = failure;
    if (cause instanceof RuntimeException exception) {
      throw exception;
    } else if (cause instanceof Error error) {
      throw error;
    } else if (cause != null) {
      throw new WorkerFault("the search stopped", cause);
    }
  }

  /**
   * Waits for something that a peer must do. Gives up on a failure, on an interrupt, or after
   * minutes, so that a silent peer cannot hold the job for ever.
   */
  public void await(String what, Attempt attempt) {
    long deadlineNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(TIMEOUT_SECONDS);
    try {
      while (!attempt.succeedsWithin(POLL_MILLIS)) {
        check();
        if (System.nanoTime() - deadlineNanos > 0) {
          throw new WorkerFault(
              FaultKind.PEER, "waited " + TIMEOUT_SECONDS + " seconds for " + what);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WorkerFault("interrupted while waiting for " + what);
    }
    check();
  }

  /** One bounded wait. */
  public interface Attempt {
    boolean succeedsWithin(long millis) throws InterruptedException;
  }
}
