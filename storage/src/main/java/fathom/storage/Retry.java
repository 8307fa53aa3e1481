package fathom.storage;

import java.io.IOException;

/** Repeats a call to a store, a disk or a server until it succeeds or its caller gives up. */
public final class Retry {
  private Retry() {}

  /** An operation that is safe to repeat. */
  public interface Operation<T> {
    T run() throws IOException, InterruptedException;
  }

  /**
   * A failed attempt.
   *
   * @param attempt its number, from 1
   * @param isNew false if the attempt before it failed in the same words, so a log can leave it out
   */
  public record FailedAttempt(IOException cause, int attempt, boolean isNew) {}

  /** Is told of each failure, and throws to give up. */
  public interface FailureHandler<X extends Exception> {
    void handle(FailedAttempt failure) throws X;
  }

  /** Returns the operation's first result, and sleeps for the given time after each failure. */
  public static <T, X extends Exception> T every(
      long pauseMillis, Operation<T> operation, FailureHandler<X> handler)
      throws X, InterruptedException {
    String previous = "";
    for (int attempt = 1; ; attempt++) {
      try {
        return operation.run();
      } catch (IOException e) {
        handler.handle(new FailedAttempt(e, attempt, !previous.equals(e.toString())));
        previous = e.toString();
      }
      Thread.sleep(pauseMillis);
    }
  }
}
