package fathom.protocol.api;

import org.jspecify.annotations.Nullable;

/**
 * A line of the stream that a worker holds open for as long as it is a member. The first says how
 * to join. A later one says why it is turned away.
 *
 * @param contact the coordinator's actor
 * @param patienceMillis how long a node may be silent before it is suspected
 * @param isOver whether the one check of a batch has ended, so that the worker ends too
 */
public record Admission(
    @Nullable String contact, long patienceMillis, @Nullable String error, boolean isOver) {

  /** The last line that the workers of a batch are sent. It may also be the first. */
  public static final Admission OVER = new Admission(null, 0, null, true);

  public static Admission refused(String why) {
    return new Admission(null, 0, why, false);
  }
}
