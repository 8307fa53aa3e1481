package fathom.worker.checkpoint;

import fathom.protocol.checkpoint.CheckpointLocation;
import fathom.protocol.checkpoint.Extent;
import fathom.worker.frontier.Frontier;
import fathom.worker.frontier.SavedLevel;
import fathom.worker.liveness.edges.GraphRecorder;
import fathom.worker.resource.PagePool;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The levels, candidates and edges of an epoch that has ended, for a restore to copy from.
 *
 * <p>Blocks never change, and neither do the store's files, whose names are used once. So blocks
 * that were written to an extent, or read from it, are what the extent holds. A restore asks only
 * for the extents that its checkpoint names, and so gets nothing that came after that checkpoint.
 */
public final class KeptLevels implements AutoCloseable {
  private final String location;
  private final WorkerShare ended;
  private final List<Frontier> frontiers;
  private final Map<Extent, SavedLevel.Kept> slices;

  /**
   * Takes over the frontiers, and all of the share but its storage.
   *
   * @param location the store that the extents are in
   */
  KeptLevels(
      String location,
      WorkerShare ended,
      List<Frontier> frontiers,
      Map<Extent, SavedLevel.Kept> slices) {
    this.location = location;
    this.ended = ended;
    this.frontiers = new ArrayList<>(frontiers);
    this.slices = new HashMap<>(slices);
  }

  boolean isOf(CheckpointLocation site) {
    return location.equals(site.location());
  }

  WorkerShare ended() {
    return ended;
  }

  Map<Extent, SavedLevel.Kept> slices() {
    return slices;
  }

  /** Frees the frontiers and the retained states. What is freed is no longer offered. */
  void dropStates() {
    PagePool.Local pool = ended.storage().newLocalPool();
    slices.clear();
    frontiers.forEach(frontier -> frontier.drop(pool));
    frontiers.clear();
    ended.retained().drop();
  }

  void dropCandidates() {
    ended.inbox().drop();
  }

  @Override
  public void close() {
    try (GraphRecorder unused = ended.graph()) {
      dropStates();
      dropCandidates();
    }
  }
}
