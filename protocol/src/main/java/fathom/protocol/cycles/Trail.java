package fathom.protocol.cycles;

import java.util.List;

/**
 * A piece of a walk, from its end backwards.
 *
 * @param rest what gives the piece before it; its place is {@link Task#NONE} if there is none
 */
public record Trail(List<Hop> hops, Task.Backtrack rest) {
  /**
   * A node of a walk, with the masks of the edge that leaves it. They are empty at the goal.
   *
   * @param high the {@code Fingerprint.high} of its state
   */
  public record Hop(long node, long high, long[] requests, long[] responses) {}
}
