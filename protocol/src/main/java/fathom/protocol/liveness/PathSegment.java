package fathom.protocol.liveness;

import java.util.List;

/**
 * A piece of a walk, from its end backwards.
 *
 * @param rest what gives the piece before it; its place is {@link CycleTask#NONE} if there is none
 */
public record PathSegment(List<Hop> hops, CycleTask.Backtrack rest) {
  /**
   * A node of a walk, with the masks of the edge that leaves it. They are empty at the goal.
   *
   * @param high the {@code Fingerprint.high} of its state
   */
  public record Hop(long node, long high, long[] requests, long[] responses) {}
}
