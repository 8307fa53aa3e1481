package fathom.worker;

import fathom.model.Finding;
import fathom.model.Liveness;
import fathom.model.Model;
import fathom.model.SpecException;
import fathom.protocol.Engine;
import fathom.protocol.FaultKind;
import fathom.protocol.Job;
import fathom.protocol.Usage;
import fathom.protocol.WorkerStatus;
import fathom.protocol.checkpoint.Sections;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.protocol.control.Witness;
import fathom.storage.Store;
import fathom.storage.Stores;
import fathom.worker.exchange.Exchange;
import fathom.worker.resource.FailureLatch;
import fathom.worker.resource.MemoryBudget;
import fathom.worker.resource.WorkDirectory;
import fathom.worker.resource.WorkerFault;
import fathom.worker.search.ExpansionCounts;
import fathom.worker.search.SearchWorker;
import fathom.worker.simulation.SimulationWorker;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Answers the coordinator's commands, one at a time. A fault is never thrown: it becomes a failure
 * report, and so does every later command of that epoch but {@link Command.Finish}. Only a fault of
 * the store while saving leaves the search as it was.
 */
public final class Worker implements AutoCloseable {
  private static final int RESERVE_BYTES = 256 << 10;
  private static final long CLOSE_SECONDS = 5;

  private final Options options;
  private final Exchange exchange;
  private final BiFunction<Job, Consumer<String>, Model> models;
  private final Function<String, Store> stores;
  private final ResidentMemory resident = new ResidentMemory();
  private final ReentrantLock busy = new ReentrantLock();

  private final Object fence = new Object();
  private volatile FailureLatch alarm = new FailureLatch();
  private volatile boolean closed;
  private long epoch = Long.MIN_VALUE;
  private long announcedEpoch = Long.MIN_VALUE;
  private PrintBuffer printer = new PrintBuffer(System::nanoTime);
  private WorkDirectory folder;
  private @Nullable SearchWorker search;
  private @Nullable SimulationWorker walks;
  private @Nullable SpillPreflight preflight;
  private long wireBytes;

  @SuppressWarnings("UnusedVariable") // Given up to make room for a report when the heap is full.
  private byte @Nullable [] reserve;

  /**
   * What a worker may use of its machine.
   *
   * @param dir where it makes a folder of its own, at the first spill
   * @param heapBudgetBytes the JVM's maximum heap
   * @param nativeBudgetBytes for RocksDB, the exchange and file buffers together
   * @param directReads whether its files bypass the page cache
   */
  public record Options(
      Path dir, int threads, long heapBudgetBytes, long nativeBudgetBytes, boolean directReads) {
    public Options {
      if (threads < 1 || heapBudgetBytes < 0 || nativeBudgetBytes < 0) {
        throw new IllegalArgumentException("a worker needs a thread, and no negative budget");
      }
    }
  }

  /**
   * Makes a worker without a job.
   *
   * @param exchange stays open when the worker closes
   * @param models compiles a job's model, given the printer for its {@code Print} output
   */
  public Worker(
      Options options, Exchange exchange, BiFunction<Job, Consumer<String>, Model> models) {
    this(options, exchange, models, Stores::at);
  }

  /** Makes a worker that reaches the checkpoint store of a location in its own way. */
  public Worker(
      Options options,
      Exchange exchange,
      BiFunction<Job, Consumer<String>, Model> models,
      Function<String, Store> stores) {
    this.stores = stores;
    this.options = options;
    this.exchange = exchange;
    this.models = models;
    folder = new WorkDirectory(options.dir(), options.directReads());
  }

  /**
   * Carries a command out. It is always called from the same thread, which needs a stack of {@link
   * fathom.model.Explorer#STACK_BYTES} and does its share of the work.
   */
  public Report handle(Command command) {
    busy.lock();
    try {
      return isStale(command)
          ? new Report.Stale(WorkerStatus.of(command.epoch()), epoch)
          : run(command);
    } catch (SpecException e) {
      return new Report.Rejected(status(), e.outcome(), e.problem());
    } catch (RuntimeException | Error e) {
      FaultKind trouble = e instanceof WorkerFault fault ? fault.trouble() : FaultKind.FATAL;
      if (trouble != FaultKind.STORE || command instanceof Command.Restore) {
        reserve = null;
        alarm.raise(e);
      }
      return new Report.Failed(status(), trouble, describe(e));
    } finally {
      if (closed) {
        dropJobQuietly();
      }
      busy.unlock();
    }
  }

  /**
   * Tells the worker, from any thread, that a command of this epoch has arrived. A command of an
   * older one fails as soon as it can, rather than wait for a peer that may be gone.
   */
  public void supersede(long newEpoch) {
    synchronized (fence) {
      announcedEpoch = Math.max(announcedEpoch, newEpoch);
      if (announcedEpoch > epoch) {
        alarm.raise(new WorkerFault(FaultKind.PEER, "epoch " + announcedEpoch + " has begun"));
      }
    }
  }

  private void enter(long newEpoch) {
    synchronized (fence) {
      epoch = newEpoch;
      alarm = new FailureLatch();
      supersede(newEpoch);
    }
  }

  private boolean isStale(Command command) {
    boolean setsEpoch = command instanceof Command.Load || command instanceof Command.Finish;
    return setsEpoch ? command.epoch() < epoch : command.epoch() != epoch;
  }

  private Report run(Command command) {
    if (command instanceof Command.Load load) {
      return load(load);
    }
    if (command instanceof Command.Finish) {
      enter(command.epoch());
      dropJob();
      resident.measure();
      return new Report.Done(status());
    }
    if (command instanceof Command.MeasureDisk) {
      return new Report.DiskRoom(status(), folder.freeBytes());
    }
    alarm.check();
    if (walks != null) {
      return walks.answer(command, this::status);
    }
    if (search == null) {
      throw new WorkerFault("the worker has no job");
    }
    if (preflight != null && command instanceof Command.Expand) {
      preflight.runIfDue();
    }
    return run(command, search);
  }

  private Report load(Command.Load load) {
    enter(load.epoch());
    dropJob();
    alarm.check();
    if (closed) {
      throw stopped();
    }
    if (!load.job().engine().equals(Engine.current())) {
      throw new WorkerFault(FaultKind.FATAL, Engine.current().whyNotWorkerOf(load.job().engine()));
    }
    printer = new PrintBuffer(System::nanoTime);
    folder = new WorkDirectory(options.dir(), options.directReads());
    wireBytes = 0;
    reserve = new byte[RESERVE_BYTES];
    // The first search has printed what the spec prints.
    Model model =
        load.isSecondSearch()
            ? models.apply(load.job(), line -> {}).withProvedReductions()
            : models.apply(load.job(), printer);
    if (load.job().sampling() != null) {
      walks = new SimulationWorker(model, load.job().maxDepth(), MemoryBudget.of(options), alarm);
      return new Report.Loaded(status(), walks.description(), List.of());
    }
    search =
        new SearchWorker(load, model, MemoryBudget.of(options), folder, exchange, stores, alarm);
    preflight =
        new SpillPreflight(
            folder, options.threads(), load.shards().workers() - 1, System::nanoTime);
    List<Finding> patterns = new ArrayList<>();
    for (Liveness.Pattern pattern : model.liveness().patterns()) {
      patterns.add(pattern.finding());
    }
    return new Report.Loaded(status(), model.description(), patterns);
  }

  private Report run(Command command, SearchWorker job) {
    if (command instanceof Command.Expand expand) {
      return expanded(() -> job.expand(expand), job);
    } else if (command instanceof Command.Deduplicate settle) {
      return settle(settle, job);
    } else if (command instanceof Command.PromoteRetained adopt) {
      long states = job.adopt(adopt);
      return new Report.Promoted(status(), states);
    } else if (command instanceof Command.Rebalance lend) {
      long[] lent = job.lend(lend);
      return new Report.Rebalanced(status(), lent);
    } else if (command instanceof Command.Drain drain) {
      long received = job.drain(drain.expected());
      return new Report.Drained(status(), received);
    } else if (command instanceof Command.Seed) {
      return expanded(job::seed, job);
    }
    return examine(command, job);
  }

  private Report settle(Command.Deduplicate command, SearchWorker job) {
    long received = job.drain(command.expected());
    if (command.areRetained()) {
      long[] answered = job.settleSlips(command.depth());
      return new Report.Deduplicated(status(), received, Arrays.stream(answered).sum(), answered);
    }
    long fresh = job.settle(command.depth());
    return new Report.Deduplicated(status(), received, fresh, new long[0]);
  }

  private Report examine(Command command, SearchWorker job) {
    if (command instanceof Command.Diagnose diagnose) {
      List<Witness> witnesses = job.diagnose(diagnose.depth()).witnesses();
      return new Report.Diagnosed(status(), witnesses);
    } else if (command instanceof Command.FindParents find) {
      List<Long> parents = new ArrayList<>();
      find.states().forEach(state -> parents.add(job.parentOf(state)));
      return new Report.Parents(status(), parents);
    } else if (command instanceof Command.Superstep step) {
      return job.cycles().step(step, job.links(), this::status);
    } else if (command instanceof Command.MeasureGraph) {
      return job.cycles().measure(status());
    }
    return keep(command, job);
  }

  private Report keep(Command command, SearchWorker job) {
    if (command instanceof Command.Save save) {
      Sections sections = job.save(save.site(), save.depth());
      return new Report.Saved(status(), sections);
    } else if (command instanceof Command.Sync sync) {
      boolean durable = job.sync(sync.waitMillis());
      return new Report.Synced(status(), durable);
    } else if (command instanceof Command.Restore restore) {
      long distinct = job.restore(restore);
      return new Report.Restored(status(), distinct, job.remaining(), job.drain(0), job.kept());
    }
    return ask(command, job.model());
  }

  private Report ask(Command command, Model model) {
    if (command instanceof Command.Replay replay) {
      var trace = model.replay(replay.path(), replay.finding());
      return new Report.Replayed(status(), trace);
    } else if (command instanceof Command.ReplayLasso lasso) {
      var trace = model.replayLasso(lasso.path(), lasso.loop(), lasso.pattern());
      return new Report.Replayed(status(), trace);
    } else if (command instanceof Command.ProveReductions) {
      List<String> obstacles = model.proveReductions();
      return new Report.Proved(status(), obstacles);
    } else if (command instanceof Command.CheckAssumptions) {
      model.checkAssumptions();
    } else if (command instanceof Command.CheckPostconditions check) {
      model.checkPostconditions(check.distinct(), check.generated(), check.depth());
    } else {
      throw new WorkerFault("the worker does not know " + command.getClass().getSimpleName());
    }
    return new Report.Done(status());
  }

  private Report expanded(Supplier<ExpansionCounts> work, SearchWorker job) {
    long startNanos = System.nanoTime();
    ExpansionCounts tally = work.get();
    return new Report.Expanded(
        status(),
        tally.generated(),
        tally.sent(),
        job.remaining(),
        System.nanoTime() - startNanos,
        !tally.invariantsHeld(),
        tally.witnesses(),
        tally.coverage());
  }

  private WorkerStatus status() {
    long sentBytes = search == null ? wireBytes : search.wireBytes();
    return printer.takeStatus(
        epoch,
        new Usage(sentBytes, folder.bytes(), folder.peakBytes(), resident.recentPeakBytes()));
  }

  private String describe(Throwable failure) {
    if (failure instanceof WorkerFault fault) {
      String message = String.valueOf(failure.getMessage());
      // Which of its files was the one too many is of no use to the user.
      return fault.trouble() != FaultKind.DISK
          ? message
          : "the working disk is full, at "
              + options.dir()
              + ": "
              + FaultKind.noRoomIn(message).orElse(message);
    }
    if (failure instanceof OutOfMemoryError) {
      return "the worker ran out of memory (" + failure.getMessage() + ")";
    }
    StackTraceElement[] stack = failure.getStackTrace();
    return "internal error: " + failure + (stack.length == 0 ? "" : " at " + stack[0]);
  }

  private static WorkerFault stopped() {
    return new WorkerFault("the worker was stopped");
  }

  private void dropJob() {
    if (walks != null) {
      walks.close();
      walks = null;
    }
    SearchWorker job = search;
    search = null;
    if (job != null) {
      wireBytes = job.wireBytes();
      job.close();
    }
  }

  private void dropJobQuietly() {
    try {
      dropJob();
    } catch (WorkerFault e) {
      // The report is made, and a file that is left over changes nothing in it.
    }
  }

  /**
   * Ends the job and deletes its files. Any thread may call this: a command that is running fails.
   * If the model holds it up for seconds, that command cleans up when it ends.
   */
  @Override
  public void close() {
    closed = true;
    alarm.raise(stopped());
    try {
      if (busy.tryLock() || busy.tryLock(CLOSE_SECONDS, TimeUnit.SECONDS)) {
        try {
          dropJob();
        } finally {
          busy.unlock();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
