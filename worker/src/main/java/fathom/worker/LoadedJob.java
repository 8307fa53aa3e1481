package fathom.worker;

import fathom.model.Model;
import fathom.model.SerialSearch;
import fathom.protocol.Job;
import fathom.protocol.WorkerStatus;
import fathom.protocol.checkpoint.Sections;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.worker.checkpoint.KeptShare;
import fathom.worker.liveness.LivenessWorker;
import fathom.worker.resource.WorkerFault;
import fathom.worker.search.SearchWorker;
import fathom.worker.simulation.SimulationWorker;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The job that a worker holds in one epoch, by the kind of search that it needs. */
sealed interface LoadedJob {
  /**
   * Carries out a command. The status is taken afterwards, so that it has what the spec printed.
   */
  Report answer(Command command, Supplier<WorkerStatus> status);

  /** How much the job has sent to other workers. */
  long sentBytes();

  /** Stops the job's threads, and deletes its files but for any that the next epoch may use. */
  @Nullable KeptShare end();

  /** Before the first job, and after each. It keeps the last job's traffic for the final report. */
  record NoJob(long sentBytes) implements LoadedJob {
    @Override
    public Report answer(Command command, Supplier<WorkerStatus> status) {
      throw new WorkerFault("the worker has no job");
    }

    @Override
    public @Nullable KeptShare end() {
      return null;
    }
  }

  /** A breadth-first search of all states. */
  record SafetyJob(Model model, SearchWorker search, SpillPreflight preflight)
      implements LoadedJob {
    @Override
    public Report answer(Command command, Supplier<WorkerStatus> status) {
      if (command instanceof Command.Replay replay) {
        var trace = model.replay(replay.path(), replay.finding());
        return new Report.Replayed(status.get(), trace);
      } else if (command instanceof Command.ProveReductions) {
        List<String> obstacles = model.proveReductions();
        return new Report.Proved(status.get(), obstacles);
      } else if (command instanceof Command.CheckAssumptions) {
        model.checkAssumptions();
        return new Report.Done(status.get());
      } else if (command instanceof Command.CheckPostconditions check) {
        model.checkPostconditions(check.distinct(), check.generated(), check.depth());
        return new Report.Done(status.get());
      } else if (command instanceof Command.Advance advance) {
        return new LevelRun(advance, search, preflight).complete(status);
      } else if (command instanceof Command.Expand) {
        preflight.runIfDue();
      }
      return search.answer(command, status);
    }

    @Override
    public long sentBytes() {
      return search.links().sentBytes();
    }

    @Override
    public @Nullable KeptShare end() {
      return search.end();
    }
  }

  /**
   * A safety search that records its edges in {@code cycles}, which checks them for fair cycles.
   */
  record LivenessJob(SafetyJob safety, LivenessWorker cycles) implements LoadedJob {
    @Override
    public Report answer(Command command, Supplier<WorkerStatus> status) {
      if (command instanceof Command.Superstep superstep) {
        return cycles.step(superstep, safety.search().links(), safety.search().threads(), status);
      } else if (command instanceof Command.MeasureGraph) {
        return cycles.measure(status.get());
      } else if (command instanceof Command.ReplayLasso lasso) {
        var trace = safety.model().replayLasso(lasso.path(), lasso.loop(), lasso.pattern());
        return new Report.Replayed(status.get(), trace);
      }
      return safety.answer(command, status);
    }

    @Override
    public long sentBytes() {
      return safety.sentBytes();
    }

    @Override
    public @Nullable KeptShare end() {
      return safety.end();
    }
  }

  /** A search in one order, which only the first worker runs. Its checkpoints hold no states. */
  final class SerialJob implements LoadedJob {
    private final Model model;
    private final Job job;
    private final long budgetBytes;
    private @Nullable SerialSearch search;

    SerialJob(Model model, Job job, long budgetBytes) {
      this.model = model;
      this.job = job;
      this.budgetBytes = budgetBytes;
    }

    private SerialSearch start() {
      var request = job.sources().requests().keepGoing();
      return model.serialSearch(
          job.maxDepth(),
          request == null ? finding -> true : model.description().awaited(request.until()),
          budgetBytes);
    }

    @Override
    public Report answer(Command command, Supplier<WorkerStatus> status) {
      if (command instanceof Command.SearchSerially slice) {
        search = search != null ? search : start();
        var progress = search.advance(TimeUnit.MILLISECONDS.toNanos(slice.sliceMillis()));
        return new Report.SearchedSerially(status.get(), progress);
      } else if (command instanceof Command.Save) {
        return new Report.Saved(status.get(), new Sections(Map.of()));
      } else if (command instanceof Command.Sync) {
        return new Report.Synced(status.get(), true);
      } else if (command instanceof Command.CheckPostconditions check) {
        model.checkPostconditions(check.distinct(), check.generated(), check.depth());
      } else if (command instanceof Command.CheckAssumptions) {
        model.checkAssumptions();
      } else {
        throw new WorkerFault(
            "a serial search does not know " + command.getClass().getSimpleName());
      }
      return new Report.Done(status.get());
    }

    @Override
    public long sentBytes() {
      return 0;
    }

    @Override
    public @Nullable KeptShare end() {
      search = null;
      return null;
    }
  }

  /** Random behaviours, for which workers exchange nothing. */
  record SimulationJob(Model model, SimulationWorker simulation) implements LoadedJob {
    @Override
    public Report answer(Command command, Supplier<WorkerStatus> status) {
      if (command instanceof Command.CheckAssumptions) {
        model.checkAssumptions();
      } else if (command instanceof Command.CheckPostconditions check) {
        model.checkPostconditions(check.distinct(), check.generated(), check.depth());
      } else {
        return simulation.answer(command, status);
      }
      return new Report.Done(status.get());
    }

    @Override
    public long sentBytes() {
      return 0;
    }

    @Override
    public @Nullable KeptShare end() {
      simulation.close();
      return null;
    }
  }
}
