package fathom.worker.checkpoint;

import fathom.protocol.checkpoint.SectionPart;
import fathom.worker.candidates.RetainedStates;
import fathom.worker.frontier.SavedLevel.Slice;
import fathom.worker.liveness.edges.GraphRecorder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** What the store holds of a worker's share. Parallel tasks fill in different fields of it. */
final class StoredShare {
  static final String VISITED = "visited";

  /** The level before the frontier, which is expanded again if the frontier breaks an invariant. */
  static final String PREVIOUS = "previous";

  static final String CANDIDATES = "candidates";

  /** The states that the candidates refer to, if retained. The name is part of the format. */
  static final String RETAINED = "kept";

  /** The parts of each owned shard. */
  final List<List<SectionPart>> runs;

  /** The slices of frontiers, by depth. */
  Map<Integer, List<Slice>> levels = Map.of();

  SavedCandidates candidates = SavedCandidates.NONE;
  RetainedStates.Saved retained = RetainedStates.Saved.NONE;
  GraphRecorder.Saved graph = GraphRecorder.Saved.NONE;

  /** Starts with nothing stored. */
  StoredShare(int shards) {
    runs = new ArrayList<>(Collections.nCopies(shards, List.of()));
  }
}
