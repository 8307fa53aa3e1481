package fathom.worker.checkpoint;

import fathom.worker.candidates.CandidateInbox;
import fathom.worker.candidates.LevelStorage;
import fathom.worker.candidates.OwnedShards;
import fathom.worker.candidates.RetainedStates;
import fathom.worker.liveness.edges.GraphRecorder;

/** What holds a worker's share of a search in one epoch, apart from its frontiers. */
public record WorkerShare(
    LevelStorage storage,
    OwnedShards owned,
    CandidateInbox inbox,
    RetainedStates retained,
    GraphRecorder graph) {}
