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
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.storage.Store;
import fathom.storage.Stores;
import fathom.worker.checkpoint.KeptShare;
import fathom.worker.exchange.Exchange;
import fathom.worker.liveness.LivenessWorker;
import fathom.worker.liveness.edges.GraphRecorder;
import fathom.worker.liveness.graph.GraphStorage;
import fathom.worker.resource.FailureLatch;
import fathom.worker.resource.MemoryBudget;
import fathom.worker.resource.WorkDirectory;
import fathom.worker.resource.WorkerFault;
import fathom.worker.search.SearchWorker;
import fathom.worker.simulation.SimulationWorker;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Answers the coordinator's commands, one at a time. It never throws: a fault becomes a failure
 * report, and so does every later command of that epoch except {@link Command.Finish}. The one
 * exception is a fault of the checkpoint store while saving, after which the search can go on.
 */
public final class Worker implements AutoCloseable {
  private static final int RESERVE_BYTES = 256 << 10;
  private static final long CLOSE_SECONDS = 5;

  private final Options options;
  private final Exchange exchange;
  private final ModelSource models;
  private final Function<String, Store> stores;
  private final ResidentMemory resident = new ResidentMemory();
  private final ReentrantLock busy = new ReentrantLock();

  private final Object epochLock = new Object();
  private volatile FailureLatch failures = new FailureLatch();
  private volatile boolean closed;
  private long epoch = Long.MIN_VALUE;
  private long announcedEpoch = Long.MIN_VALUE;
  private PrintBuffer printer = new PrintBuffer(System::nanoTime);
  private WorkDirectory directory;
  private LoadedJob job = new LoadedJob.NoJob(0);

  /** What an epoch that has ended has left for the next, until that takes it over. */
  private @Nullable KeptShare kept;

  @SuppressWarnings("UnusedVariable") // Given up to make room for a report when the heap is full.
  private byte @Nullable [] reserve;

  /**
   * What a worker may use of its machine.
   *
   * @param dir where it creates a directory of its own, at the first spill
   * @param heapBudgetBytes the JVM's maximum heap, with at most 128 MB of its young generation
   * @param nativeBudgetBytes for RocksDB, the exchange and file buffers together
   * @param directReads whether its files bypass the page cache
   * @param maxDiskBytes the most that its files may hold; 0 if only the disk limits them
   */
  public record Options(
      Path dir,
      int threads,
      long heapBudgetBytes,
      long nativeBudgetBytes,
      boolean directReads,
      long maxDiskBytes) {
    public Options {
      if (threads < 1 || heapBudgetBytes < 0 || nativeBudgetBytes < 0) {
        throw new IllegalArgumentException("a worker needs a thread, and no negative budget");
      }
    }

    /** Options with no limit on the files. */
    public Options(
        Path dir, int threads, long heapBudgetBytes, long nativeBudgetBytes, boolean directReads) {
      this(dir, threads, heapBudgetBytes, nativeBudgetBytes, directReads, 0);
    }

    public Options withMaxDisk(long bytes) {
      return new Options(dir, threads, heapBudgetBytes, nativeBudgetBytes, directReads, bytes);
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

  /** Makes a worker that opens checkpoint stores, by location, with {@code stores}. */
  public Worker(
      Options options,
      Exchange exchange,
      BiFunction<Job, Consumer<String>, Model> models,
      Function<String, Store> stores) {
    this.stores = stores;
    this.options = options;
    this.exchange = exchange;
    this.models = new ModelSource(models);
    directory = newDirectory();
  }

  private WorkDirectory newDirectory() {
    return new WorkDirectory(options.dir(), options.directReads(), options.maxDiskBytes());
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
      FaultKind kind = e instanceof WorkerFault fault ? fault.kind() : FaultKind.FATAL;
      if (kind != FaultKind.STORE || command instanceof Command.Restore) {
        reserve = null;
        failures.raise(e);
      }
      return new Report.Failed(status(), kind, describe(e));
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
    synchronized (epochLock) {
      announcedEpoch = Math.max(announcedEpoch, newEpoch);
      if (announcedEpoch > epoch) {
        failures.raise(new WorkerFault(FaultKind.PEER, "epoch " + announcedEpoch + " has begun"));
      }
    }
  }

  private void enter(long newEpoch) {
    synchronized (epochLock) {
      epoch = newEpoch;
      failures = new FailureLatch();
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
      return new Report.DiskRoom(status(), directory.freeBytes());
    }
    failures.check();
    Report report = job.answer(command, this::status);
    if (report instanceof Report.Proved proved && !proved.obstacles().isEmpty()) {
      models.keepForSecondSearch();
    }
    return report;
  }

  private Report load(Command.Load load) {
    FailureLatch earlier = failures;
    enter(load.epoch());
    endJob();
    if (earlier.hasOwnFault()) {
      dropKept();
    }
    failures.check();
    if (closed) {
      throw stopped();
    }
    if (!load.job().engine().equals(Engine.current())) {
      throw new WorkerFault(FaultKind.FATAL, Engine.current().whyNotWorkerOf(load.job().engine()));
    }
    printer = new PrintBuffer(System::nanoTime);
    directory = kept == null ? newDirectory() : directory;
    job = new LoadedJob.NoJob(0);
    reserve = new byte[RESERVE_BYTES];
    Model model = models.load(load, printer);
    var budget =
        MemoryBudget.of(options.threads(), options.heapBudgetBytes(), options.nativeBudgetBytes());
    if (load.job().sampling() != null) {
      var simulation = new SimulationWorker(model, load.job().maxDepth(), budget, failures);
      job = new LoadedJob.SimulationJob(model, simulation);
      return new Report.Loaded(status(), model.simulationDescription(), List.of());
    }
    Model.Description description = model.description();
    if (description.serialOrder() != null) {
      job = new LoadedJob.SerialJob(model, load.job(), options.heapBudgetBytes() / 4);
      return new Report.Loaded(status(), description, List.of());
    }
    Liveness liveness = model.liveness();
    MemoryBudget searchBudget = liveness.isEmpty() ? budget : budget.besideGraph();
    if (kept != null && !kept.storage().budget().equals(searchBudget)) {
      dropKept();
      directory = newDirectory();
    }
    if (liveness.isEmpty()) {
      job = safetyJob(load, model, searchBudget, GraphRecorder.NONE);
    } else {
      var storage =
          new GraphStorage(budget.graphBytes(), budget.ioBufferBytes(), directory, failures);
      var cycles = new LivenessWorker(liveness, load.shards(), load.worker(), storage);
      job = new LoadedJob.LivenessJob(safetyJob(load, model, searchBudget, cycles), cycles);
    }
    List<Finding> patterns = liveness.patterns().stream().map(Liveness.Pattern::finding).toList();
    return new Report.Loaded(status(), description, patterns);
  }

  private LoadedJob.SafetyJob safetyJob(
      Command.Load load, Model model, MemoryBudget budget, GraphRecorder graph) {
    int peers = load.shards().workers() - 1;
    var search =
        new SearchWorker(load, model, budget, graph, kept, directory, exchange, stores, failures);
    kept = null;
    return new LoadedJob.SafetyJob(
        model, search, new SpillPreflight(directory, options.threads(), peers, System::nanoTime));
  }

  private WorkerStatus status() {
    return printer.takeStatus(
        epoch,
        new Usage(
            job.sentBytes(),
            directory.bytes(),
            directory.peakBytes(),
            options.maxDiskBytes(),
            resident.recentPeakBytes()));
  }

  private String describe(Throwable failure) {
    if (failure instanceof WorkerFault fault) {
      String message = String.valueOf(failure.getMessage());
      // The user does not need to know which file happened to fill the disk.
      return fault.kind() != FaultKind.DISK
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
    endJob();
    dropKept();
  }

  private void dropKept() {
    KeptShare dropped = kept;
    kept = null;
    if (dropped != null) {
      dropped.close();
    }
  }

  private void endJob() {
    models.release();
    LoadedJob ended = job;
    job = new LoadedJob.NoJob(ended.sentBytes());
    KeptShare left = ended.end();
    kept = left != null ? left : kept;
  }

  private void dropJobQuietly() {
    try {
      dropJob();
    } catch (WorkerFault e) {
      // The report is already made, and a leftover file does not change it.
    }
  }

  /**
   * Ends the job and deletes its files. Any thread may call this; a running command then fails. If
   * that command stays in the model's code for seconds, it cleans up itself when it ends.
   */
  @Override
  public void close() {
    closed = true;
    failures.raise(stopped());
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
