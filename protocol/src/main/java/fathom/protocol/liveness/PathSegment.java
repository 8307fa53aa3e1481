package fathom.protocol.liveness;

import java.util.List;

/**
 * A piece of a path, from its end backwards.
 *
 * @param rest the task that gives the piece before it; its place is {@link CycleTask#NONE} if there
 *     is none
 */
public record PathSegment(List<Hop> hops, CycleTask.Backtrack rest) {
  /**
   * A node of a path, with the masks of the edge that leaves it. They are empty at the goal.
   *
   * @param high the {@code Fingerprint.high} of its state
   */
  public record Hop(long node, long high, long[] requests, long[] responses) {}
}
