package fathom.protocol.control;

import fathom.model.Coverage;
import fathom.model.Finding;
import fathom.model.Model;
import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.model.Sample;
import fathom.model.SerialSearch;
import fathom.model.Simulator;
import fathom.model.Trace;
import fathom.protocol.FaultKind;
import fathom.protocol.WorkerStatus;
import fathom.protocol.checkpoint.Sections;
import fathom.protocol.liveness.TaskResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A worker's answer to one {@link Command}. */
public sealed interface Report {
  /** What every report carries. */
  WorkerStatus status();

  /**
   * The model is compiled, and the worker takes candidates.
   *
   * @param patterns the finding that each of its liveness patterns shows
   */
  record Loaded(WorkerStatus status, Model.Description description, List<Finding> patterns)
      implements Report {}

  /** The command succeeded and has no result. */
  record Done(WorkerStatus status) implements Report {}

  /**
   * One slice of a level, or the initial states. Every count is for this command alone.
   *
   * @param generated the sum of what {@code expand()} or {@code initialStates()} returned
   * @param sent how many candidates went to each worker, by index, this worker included
   * @param remaining how many states of this worker's frontier have not been taken yet
   * @param busyNanos how long it took
   * @param invariantFailed whether {@code holds()} was false for some state
   * @param witnesses one for each distinct finding that the sink was given
   */
  record Expanded(
      WorkerStatus status,
      long generated,
      long[] sent,
      long remaining,
      long busyNanos,
      boolean invariantFailed,
      List<Witness> witnesses,
      Coverage coverage)
      implements Report {}

  /**
   * The initial states that a worker has routed.
   *
   * @param isComplete whether they are all that its scope asks for
   * @param division how they were cut into shares, which must be the same in every worker
   */
  record Seeded(WorkerStatus status, Expanded routed, boolean isComplete, long division)
      implements Report {}

  /**
   * Nothing is in flight to this worker.
   *
   * @param received how many candidates it has taken in since the last {@link Command.Deduplicate}
   */
  record Drained(WorkerStatus status, long received) implements Report {}

  /**
   * A level is complete in this worker's shards.
   *
   * @param received how many candidates it took in for the level, its own included
   * @param fresh how many of them were new: the size of its frontier, unless they were retained
   * @param freshBySender if they were retained, how many of the new ones each worker has; or else
   *     empty
   */
  record Deduplicated(WorkerStatus status, long received, long fresh, long[] freshBySender)
      implements Report {}

  /**
   * The answers to the two parts of a {@link Command.Advance}. Their own statuses are empty.
   *
   * @param passed the levels that came before the one that these answers are about
   * @param expanded null if no candidate was new
   */
  record Advanced(
      WorkerStatus status,
      PassedLevels passed,
      Deduplicated deduplicated,
      @Nullable Expanded expanded)
      implements Report {}

  /**
   * Whole levels in which nothing was found.
   *
   * @param states the new states of each
   * @param candidates the successors that the last one has routed
   */
  record PassedLevels(List<Long> states, long generated, long candidates, Coverage coverage) {}

  /** The size of the worker's frontier. */
  record Promoted(WorkerStatus status, long states) implements Report {}

  /** How many states were sent to each worker, by index. */
  record Rebalanced(WorkerStatus status, long[] states) implements Report {}

  /**
   * The worker is back at a checkpoint.
   *
   * @param distinct the visited states of its shards
   * @param remaining how many states of its frontier have not been taken yet
   * @param received the candidates of its shards, which count as sent to it
   * @param retained the candidates whose states it retains
   * @param keptStates the visited states that it had kept from its last epoch, and did not read
   * @param readBytes how much it has read from the store
   */
  record Restored(
      WorkerStatus status,
      long distinct,
      long remaining,
      long received,
      long retained,
      long keptStates,
      long readBytes)
      implements Report {}

  /** All the parts that this worker's state consists of, old and new. */
  record Saved(WorkerStatus status, Sections sections) implements Report {}

  /** Whether the files of the last {@link Command.Save} are durable by now. */
  record Synced(WorkerStatus status, boolean durable) implements Report {}

  /** What {@code diagnose()} found in this worker's frontier, one witness for each finding. */
  record Diagnosed(WorkerStatus status, List<Witness> witnesses) implements Report {}

  /**
   * For each state of the command, the {@code Fingerprint.high} of one or more ancestors, the
   * parent first.
   */
  record Parents(WorkerStatus status, List<long[]> ancestors) implements Report {}

  /**
   * The states whose edges this worker has stored.
   *
   * @param neededBytes the memory in which they could be searched depth-first
   * @param roomBytes the memory that this worker has for a graph
   * @param pieces into how many the states must be cut, for the table of one to fit there
   */
  record GraphMeasured(
      WorkerStatus status, long states, long edges, long neededBytes, long roomBytes, int pieces)
      implements Report {}

  /**
   * One round of a cycle check.
   *
   * @param received how many batches of messages it has read from the round before
   * @param sent how many batches it has sent to each worker
   * @param busy whether it has more to do, even if no message comes
   * @param steps how many edges it has followed
   * @param sccCandidates how many it holds now
   */
  record SuperstepDone(
      WorkerStatus status,
      long received,
      long[] sent,
      boolean busy,
      long steps,
      long sccCandidates,
      TaskResult result)
      implements Report {}

  /** Why the model's reductions are not proved; empty if they are. */
  record Proved(WorkerStatus status, List<String> obstacles) implements Report {}

  /** How many bytes the worker could still write in its directory. */
  record DiskRoom(WorkerStatus status, long freeBytes) implements Report {}

  /** The trace that the model confirmed. */
  record Replayed(WorkerStatus status, Trace trace) implements Report {}

  /**
   * How far the behaviours of a {@link Command.Simulate} are, since it first came.
   *
   * @param isComplete whether all have ended, or all up to the one that failed
   * @param failed the least number of one that failed; {@code sample} leaves out those after it
   * @param nextRangeSize how many behaviours would take this worker about half a slice
   * @param exited whether the spec has asked to end the simulation
   */
  record Simulated(
      WorkerStatus status,
      Sample sample,
      boolean isComplete,
      @Nullable Long failed,
      long nextRangeSize,
      boolean exited)
      implements Report {}

  /** How far a serial search is. */
  record SearchedSerially(WorkerStatus status, SerialSearch.Progress progress) implements Report {}

  /** The shortened behaviour that the model confirmed. */
  record Retraced(WorkerStatus status, Simulator.Retraced retraced) implements Report {}

  /** The model threw a {@code SpecException}: the fault lies in the spec or its config. */
  record Rejected(WorkerStatus status, Outcome outcome, Problem problem) implements Report {}

  /**
   * A fault of the machine or of Fathom, such as a full disk, no memory or a lost peer.
   *
   * @param message the cause, for the user, with no stack trace
   */
  record Failed(WorkerStatus status, FaultKind kind, String message) implements Report {}

  /**
   * The command was refused for its epoch.
   *
   * @param workerEpoch the epoch that the worker is in
   */
  record Stale(WorkerStatus status, long workerEpoch) implements Report {}
}
