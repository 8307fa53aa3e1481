package fathom.protocol.liveness;

import org.jspecify.annotations.Nullable;

/**
 * A node that lies on a fair cycle.
 *
 * @param high the {@code Fingerprint.high} of its state
 * @param allowed a mask: the node's component answers all of these requests, if it keeps to the
 *     edges that make no other. It is empty if the cycle is the node's own stuttering.
 * @param required the requests that every edge makes
 */
public record FairCycleNode(long node, int depth, long high, long[] allowed, long[] required) {
  /** Returns the one that promises the shorter prefix. No tie depends on scheduling. */
  public FairCycleNode orShallower(@Nullable FairCycleNode other) {
    return other != null && other.precedes(depth, high, node) ? other : this;
  }

  /** Whether this is to be preferred to the given node. */
  public boolean precedes(int otherDepth, long otherHigh, long otherNode) {
    if (depth != otherDepth) {
      return depth < otherDepth;
    }
    return high != otherHigh ? high < otherHigh : node < otherNode;
  }
}
