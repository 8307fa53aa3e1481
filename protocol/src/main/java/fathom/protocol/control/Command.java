package fathom.protocol.control;

import fathom.model.Finding;
import fathom.protocol.Job;
import fathom.protocol.checkpoint.CheckpointLocation;
import fathom.protocol.checkpoint.Sections;
import fathom.protocol.liveness.CycleTask;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the coordinator asks of a worker. A worker has one command at a time and answers it with
 * exactly one {@link Report}: the one named here, or {@link Report.Rejected}, {@link Report.Failed}
 * or {@link Report.Stale}. The coordinator waits for every report before it sends more, so each
 * round is a barrier.
 *
 * <pre>
 * Load                            all workers
 * CheckAssumptions, Seed          one worker, and Seed all if it is worth it; or, from a checkpoint:
 * Restore                         all, and then on with Expand
 * for depth = 1, 2, ...
 *   Deduplicate(depth)            those with candidates, or else all; an empty level is the end
 *   PromoteRetained(depth)        all, if the candidates were retained; so is Deduplicate then
 *   Expand(depth)                 those with states in the level
 *   or Advance, for both          the one worker that owns a narrow level of a deep space
 *   while a worker has states left:
 *     Drain, Expand(depth)        all, and then those with states left
 * before any Expand:
 *   Save, Sync                    all
 *   Rebalance                     those with states to spare, right before the Expand
 * after a finding:
 *   Diagnose                      all; at most once for depth - 1, and once for depth
 *   FindParents ...               the owners
 *   Replay                        one worker
 *   DropRules                     all, if the search keeps going; also after Restore
 * for liveness, between some levels and after the last:
 *   MeasureGraph, Superstep ...   all, and then those with work; Save may come between
 *   ReplayLasso                   one worker, if there is a fair cycle
 * CheckPostconditions             one worker, after a whole space or a simulation
 * ProveReductions                 one worker, under a reduction
 * Finish                          all
 * </pre>
 *
 * <p>A simulation has {@code Load}, {@code CheckAssumptions}, then {@link Simulate} again and
 * again, with {@code Save} and {@code Sync} between, then {@link Retrace} for each trace, and
 * {@code Finish}. A serial search has {@link SearchSerially} in place of {@code Simulate}, and ends
 * with {@code CheckPostconditions}.
 *
 * <p>The initial states are depth 1. A <em>candidate</em> is a state that was routed to its owner,
 * the sender itself included, and has not been deduplicated yet. Candidates can arrive at any time
 * after the worker's report to {@link Load} or {@link Deduplicate}, also while it has no command.
 * In a wide level, the sender <em>retains</em> the state and routes only its fingerprint.
 */
public sealed interface Command {
  /**
   * The coordinator's term. {@link Load} and {@link Finish} set the worker's epoch and may not
   * lower it; one of a higher epoch may come while an older command runs, and ends it. Any other
   * command must carry exactly the worker's epoch. Otherwise the worker changes nothing and answers
   * {@link Report.Stale}.
   */
  long epoch();

  /**
   * Ends the worker's last epoch, and compiles the job's model. Unless a {@link Finish} came
   * between, what the worker has saved or restored is set aside for a {@link Restore}. Any other
   * command deletes it. Answer: {@link Report.Loaded}.
   *
   * @param worker the receiver's index in the map
   * @param isSecondSearch whether to leave out the reductions that are not proved
   */
  record Load(long epoch, Job job, ShardMap shards, int worker, boolean isSecondSearch)
      implements Command {}

  /** Runs {@code Model.checkAssumptions}. Answer: {@link Report.Done}. */
  record CheckAssumptions(long epoch) implements Command {}

  /**
   * Routes initial states to their owners, as the candidates of depth 1. One may be routed by
   * several such commands. Answer: {@link Report.Seeded}.
   */
  record Seed(long epoch, Scope scope) implements Command {
    /** Which initial states. */
    public enum Scope {
      /** All of them, unless they turn out to be worth dividing. */
      FEW,
      /** This worker's share, on all its threads. Invariants may be left to depth 1. */
      SHARE,
      ALL
    }
  }

  /**
   * Waits for the candidates of a depth, and makes the new ones that depth's frontier. From now on
   * the frontier of {@code depth - 2} is not needed; that of {@code depth - 1} still is. Answer:
   * {@link Report.Deduplicated}.
   *
   * <p>A worker without candidates need not be asked. It learns that such levels are past from the
   * depth of the next candidate or command that it gets.
   *
   * @param expected how many candidates of this depth were sent to this worker, by all workers
   * @param areRetained whether their senders retain them, and so must be told which are new
   */
  record Deduplicate(long epoch, int depth, long expected, boolean areRetained)
      implements Command {}

  /**
   * Waits to be told which of its retained candidates are new, and makes those its frontier.
   * Answer: {@link Report.Promoted}.
   *
   * @param expected how many are new, according to all their owners
   */
  record PromoteRetained(long epoch, int depth, long expected) implements Command {}

  /**
   * Lets other workers steal work: sends them states of its frontier that it has not taken. Answer:
   * {@link Report.Rebalanced}.
   *
   * @param states about how many each worker should get, by index
   */
  record Rebalance(long epoch, int depth, long[] states) implements Command {}

  /**
   * Goes on through the frontier of a depth for one slice of time. Each state gets {@code holds()}
   * and, if the depth is below {@link Job#maxDepth}, {@code expand()}; but one that does not hold
   * is expanded only if the job keeps going. Before the answer, every partial batch is sealed and
   * on its way. Answer: {@link Report.Expanded}.
   *
   * @param sliceMillis when to stop claiming blocks; a slice takes at least one if any is left
   * @param haltsOnFailure whether to stop claiming blocks as soon as {@code holds()} fails. Either
   *     way, a later {@code Expand} goes on with exactly the states that have not been taken.
   * @param retains whether it retains the candidates; the same for every worker and slice of a
   *     level
   * @param stolen how many states other workers sent it in the {@link Rebalance} before
   */
  record Expand(
      long epoch, int depth, long sliceMillis, boolean haltsOnFailure, boolean retains, long stolen)
      implements Command {}

  /**
   * Deduplicates a level and, if it has new states, expands its first slice. It saves a round trip
   * when no other worker has a part in the level. Answer: {@link Report.Advanced}.
   *
   * @param mostStates how many states a job's only worker may add by going on to further levels,
   *     within the slice and for as long as it finds nothing
   */
  record Advance(long epoch, Deduplicate deduplicate, Expand expand, long mostStates)
      implements Command {}

  /**
   * Waits until the candidates sent so far have arrived, between two slices of a level. Nothing is
   * in flight afterwards. Answer: {@link Report.Drained}.
   *
   * @param expected how many candidates were sent to this worker since the last {@link Deduplicate}
   */
  record Drain(long epoch, long expected) implements Command {}

  /**
   * Takes this worker's part of a checkpoint, right after {@link Load}. It reads from the store
   * only what it has not set aside. Answer: {@link Report.Restored}.
   *
   * @param depth that of the checkpoint's frontier
   */
  record Restore(long epoch, CheckpointLocation site, int depth, Sections sections)
      implements Command {}

  /**
   * Writes what the store lacks of this worker's state, while nothing is in flight. The files need
   * not be durable yet. If the store fails, the worker keeps its state and can be asked again.
   * Answer: {@link Report.Saved}.
   *
   * @param depth that of the frontier
   */
  record Save(long epoch, CheckpointLocation site, int depth) implements Command {}

  /**
   * Waits at most the given time for the files of the last {@link Save} to be durable. If the store
   * fails, that {@code Save} is undone. Answer: {@link Report.Synced}.
   */
  record Sync(long epoch, long waitMillis) implements Command {}

  /**
   * Runs {@code diagnose()} on every state of a frontier: that of the last {@link Deduplicate}, or
   * the one before it. It routes nothing, and does not move the place where {@link Expand} goes on.
   * At depth 0 it checks the initial states. Answer: {@link Report.Diagnosed}.
   */
  record Diagnose(long epoch, int depth) implements Command {}

  /**
   * Lets a worker stop checking the rules that are known to be broken, each given by its {@link
   * Finding#rule}. Answer: {@link Report.Done}.
   */
  record DropRules(long epoch, List<String> rules) implements Command {}

  /**
   * Looks up the parents of visited states that this worker owns, and goes on to further ancestors
   * while it owns those too. Answer: {@link Report.Parents}.
   *
   * @param depth the least depth among these states, at least 2
   * @param states the {@code Fingerprint.high} of each
   */
  record FindParents(long epoch, int depth, List<Long> states) implements Command {}

  /** Runs {@code Model.replay}. Answer: {@link Report.Replayed}. */
  record Replay(long epoch, long[] path, Finding finding) implements Command {}

  /** Measures the edges that the worker has stored. Answer: {@link Report.GraphMeasured}. */
  record MeasureGraph(long epoch) implements Command {}

  /**
   * One round of a cycle check. The worker reads the batches of messages that its peers sent in the
   * round before, and works for a slice of time. Answer: {@link Report.SuperstepDone}.
   *
   * @param expected how many such batches there are
   * @param task what begins now; null to go on with the last
   */
  record Superstep(long epoch, int round, long expected, @Nullable CycleTask task, long sliceMillis)
      implements Command {}

  /** Runs {@code Model.replayLasso}. Answer: {@link Report.Replayed}. */
  record ReplayLasso(long epoch, long[] path, int loop, int pattern) implements Command {}

  /** Runs {@code Model.checkPostconditions}. Answer: {@link Report.Done}. */
  record CheckPostconditions(long epoch, long distinct, long generated, int depth)
      implements Command {}

  /** Runs {@code Model.proveReductions}. Answer: {@link Report.Proved}. */
  record ProveReductions(long epoch) implements Command {}

  /**
   * Runs the random behaviours with a range of numbers, up to the first that fails, for at most a
   * slice of time. Repeating the command goes on from there. Answer: {@link Report.Simulated}.
   *
   * @param to the number after the last
   */
  record Simulate(long epoch, long from, long to, long sliceMillis) implements Command {}

  /**
   * Goes on with a {@code SerialSearch} for a slice of time. Answer: {@link
   * Report.SearchedSerially}.
   */
  record SearchSerially(long epoch, long sliceMillis) implements Command {}

  /** Runs {@code Simulator.retrace}. Answer: {@link Report.Retraced}. */
  record Retrace(long epoch, long behaviour, @Nullable String goal) implements Command {}

  /**
   * Ends the job: the worker frees its memory, deletes its files, and ignores candidates that are
   * still in flight. It can follow any report, even a failed {@link Load}. Answer: {@link
   * Report.Done}, with fresh {@code Usage}.
   */
  record Finish(long epoch) implements Command {}

  /** Asks, with or without a job, how much room the disk has. Answer: {@link Report.DiskRoom}. */
  record MeasureDisk(long epoch) implements Command {}
}
