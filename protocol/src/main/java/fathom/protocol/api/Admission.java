package fathom.protocol.api;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A line of the stream that a worker holds open for as long as it is a member. The first says how
 * to join. A later one asks for its side process, or says why it is turned away.
 *
 * @param contact the coordinator's actor
 * @param patienceMillis how long a node may be silent before it is suspected
 * @param isOver whether the one check of a batch has ended, so that the worker ends too
 * @param wantsSide whether the worker is to start its side process, unless that is running
 */
public record Admission(
    @Nullable String contact,
    long patienceMillis,
    @Nullable String error,
    boolean isOver,
    boolean wantsSide) {

  /** The last line that the workers of a batch are sent. It may also be the first. */
  public static final Admission OVER = new Admission(null, 0, null, true, false);

  public static final Admission START_SIDE = new Admission(null, 0, null, false, true);

  public static Admission granted(String contact, Duration patience) {
    return new Admission(contact, patience.toMillis(), null, false, false);
  }

  public static Admission refused(String why) {
    return new Admission(null, 0, why, false, false);
  }
}
