package fathom.coordinator;

import fathom.coordinator.EpochExit.Decided;
import fathom.coordinator.round.EpochContext;
import fathom.coordinator.round.Exploration;
import fathom.coordinator.round.SearchCounts;
import fathom.coordinator.search.BreadthFirstSearch;
import fathom.coordinator.search.SecondSearch;
import fathom.coordinator.simulation.SimulationDriver;
import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.model.Sample;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.Sampling;
import fathom.protocol.Verdict;
import fathom.protocol.checkpoint.Checkpoint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a job explores its model. All that {@link Epoch} and {@link Lifecycle} vary by mode is here.
 */
sealed interface SearchMode {
  /** The mode in which a job begins. */
  static SearchMode of(Job job) {
    return job.sampling() == null ? new Declared() : new Simulated(job.sampling());
  }

  Exploration explore(EpochContext epoch);

  /** The checkpoint to resume from, given the job's latest; null to begin at the initial states. */
  default @Nullable Checkpoint startFrom(@Nullable Checkpoint latest) {
    return latest;
  }

  default boolean takesCheckpoints() {
    return true;
  }

  /** Whether an earlier search's result would be lost unless a checkpoint is taken. */
  default boolean needsCheckpoint(@Nullable Checkpoint latest) {
    return false;
  }

  /** Whether the job needs one more epoch even though its time is up. */
  default boolean outlastsTimeLimit(@Nullable Checkpoint latest) {
    return needsCheckpoint(latest);
  }

  /** The counts of random behaviours in the result; null for a search. */
  default @Nullable Sample sample(SearchCounts counts) {
    return null;
  }

  /** How the job ends if it cannot go on. */
  default Decided giveUp(Problem problem) {
    return Decided.failed(problem);
  }

  /** Whether the job's checkpoints can be deleted, given how its last epoch has ended. */
  default boolean isFinal(Decided decided) {
    return decided.isFinal();
  }

  /** The job's result, given that of its last exploration. */
  default Result conclude(Result last, boolean isOverBudget) {
    return last;
  }

  /** A breadth-first search under the symmetry and the view that the config declares. */
  record Declared() implements SearchMode {
    @Override
    public Exploration explore(EpochContext epoch) {
      return new BreadthFirstSearch(epoch, null);
    }
  }

  /** The second breadth-first search, without the reductions that could not be proved. */
  record Unreduced(SecondSearch second) implements SearchMode {
    @Override
    public Exploration explore(EpochContext epoch) {
      return new BreadthFirstSearch(epoch, second);
    }

    /** It begins afresh, until it has a checkpoint of its own. */
    @Override
    public @Nullable Checkpoint startFrom(@Nullable Checkpoint latest) {
      return latest != null && latest.declared() != null ? latest : null;
    }

    @Override
    public boolean takesCheckpoints() {
      return second.takesCheckpoints();
    }

    @Override
    public boolean needsCheckpoint(@Nullable Checkpoint latest) {
      return takesCheckpoints() && startFrom(latest) == null;
    }

    /** If it cannot go on, as for want of memory, the first search's result remains. */
    @Override
    public Decided giveUp(Problem problem) {
      return new Decided(Verdict.of(Outcome.UNSUPPORTED), problem, List.of(), false);
    }

    @Override
    public boolean isFinal(Decided decided) {
      return second.isFinal(decided.verdict(), decided.isFinal());
    }

    @Override
    public Result conclude(Result last, boolean isOverBudget) {
      return second.conclude(last, isOverBudget);
    }
  }

  /** Random behaviours. */
  record Simulated(Sampling sampling) implements SearchMode {
    @Override
    public Exploration explore(EpochContext epoch) {
      return new SimulationDriver(epoch, sampling);
    }

    /** The time limit is one of its normal ends, and it needs workers to reach its verdict. */
    @Override
    public boolean outlastsTimeLimit(@Nullable Checkpoint latest) {
      return true;
    }

    @Override
    public Sample sample(SearchCounts counts) {
      return counts.samples.all();
    }
  }
}
