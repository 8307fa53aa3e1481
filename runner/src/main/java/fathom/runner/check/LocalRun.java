package fathom.runner.check;

import fathom.coordinator.InProcessTransport;
import fathom.coordinator.JobDriver;
import fathom.coordinator.JobEvent;
import fathom.coordinator.RunStatus;
import fathom.coordinator.WorkerTransport;
import fathom.coordinator.recovery.journal.ResumeRefusedException;
import fathom.coordinator.round.RunPolicy;
import fathom.model.Explorer;
import fathom.model.input.Sources;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import fathom.protocol.WorkerStatus;
import fathom.report.CheckReport;
import fathom.report.Version;
import fathom.runner.FailureMessages;
import fathom.runner.ModelOptions;
import fathom.runner.local.EarlierRun;
import fathom.runner.local.LocalCluster;
import fathom.runner.local.Workspace;
import fathom.runner.validate.StuckLog;
import fathom.tla.parse.FrontEnd;
import fathom.tla.parse.JavaPolicy;
import fathom.tla.syntax.Spec;
import fathom.worker.Worker;
import fathom.worker.exchange.NoExchange;
import fathom.worker.node.JobModels;
import fathom.worker.node.LaunchSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One check on this machine, from its files to its report. It prints nothing, and leaves no process
 * or working file behind. The search has a thread of its own, which is abandoned if the spec's code
 * keeps it from stopping.
 */
public final class LocalRun {
  private static final long WATCH_MILLIS = 250;
  private static final long FIRST_EPOCH = 1;

  private final ModelOptions model;
  private final RunOptions options;
  private final LaunchSettings launch = LaunchSettings.current();
  private final Listener listener;
  private final Instant start = Instant.now();
  private final CountDownLatch ended = new CountDownLatch(1);

  private @Nullable Workspace workspace;
  private @Nullable LocalCluster cluster;
  private @Nullable Worker worker;
  private boolean isClosed;
  private volatile @Nullable Job job;
  private volatile @Nullable Spec spec;
  private volatile @Nullable WorkerTransport transport;
  private volatile @Nullable JobDriver run;
  private volatile @Nullable Result result;
  private volatile @Nullable Throwable fault;
  private volatile boolean stops;

  /** Is told of a run while it lasts. */
  public interface Listener {
    /** Takes a worker's status, with the spec's {@code Print} output. */
    void print(WorkerStatus status);

    /** This run starts afresh, though an earlier one of the same job has left a checkpoint. */
    default void foundEarlier(EarlierRun earlier) {}

    /** The spec has been read. */
    default void read(FrontEnd.Parsed parsed) {}

    /** The search begins. */
    default void started(JobDriver run) {}

    /** Is told a few times a second how the search stands, and where its checkpoints go. */
    default void watch(RunStatus status, String store) {}
  }

  /**
   * What a run has left.
   *
   * @param isResumable whether there is a checkpoint to go on from
   * @param scratch the directory that holds it, if the user chose none
   */
  public record Ended(CheckReport report, boolean isResumable, @Nullable Path scratch) {}

  public LocalRun(ModelOptions model, RunOptions options, Listener listener) {
    this.model = model;
    this.options = options;
    this.listener = listener;
  }

  /** Runs the check. Whatever goes wrong is in the report. */
  public Ended complete() throws InterruptedException {
    var thread = new Thread(null, this::searchOrFail, "fathom-search", Explorer.STACK_BYTES);
    thread.setDaemon(true);
    thread.start();
    Result reached = null;
    while (reached == null) {
      reached =
          ended.await(WATCH_MILLIS, TimeUnit.MILLISECONDS) ? outcome() : watchUnlessHeapIsFull();
    }
    return close(reached);
  }

  /** Gives the report of a check that cannot begin. */
  Ended abort(Throwable cause) {
    return close(FailureMessages.resultOf(cause));
  }

  /** Null until the spec has been read. */
  public @Nullable Job job() {
    return job;
  }

  /** Says which line no behaviour matches, if the check is of a log that has one. */
  String explainLog(CheckReport report, boolean showsAll) {
    Spec parsed = spec;
    return parsed == null ? "" : StuckLog.explain(parsed, report, showsAll, () -> stops);
  }

  /** Asks, from any thread, for a checkpoint and an end as {@code stopped}. */
  public void stop() {
    stops = true;
    WorkerTransport workers = transport;
    if (workers != null) {
      workers.post(new JobEvent.Stop());
    }
  }

  /** Ends a search that is no longer wanted. Only one that began afresh loses its checkpoints. */
  void giveUp() {
    WorkerTransport workers = transport;
    if (workers != null && options.start() == RunOptions.Start.AFRESH) {
      workers.post(new JobEvent.Cancel());
    } else {
      stop();
    }
  }

  /** Says how the search's thread has ended. A violation that it had found outlives its fault. */
  private Result outcome() {
    Result reached = result;
    if (reached != null) {
      return reached;
    }
    Throwable thrown = Objects.requireNonNull(fault);
    Throwable cause = thrown instanceof UncheckedIOException ? thrown.getCause() : null;
    Result failed = FailureMessages.resultOf(cause != null ? cause : thrown);
    JobDriver started = run;
    Result soFar = started == null ? failed : started.status().soFar();
    return soFar.violations().isEmpty()
        ? failed
        : soFar.withoutTraces(Objects.requireNonNull(failed.problem()).message());
  }

  /** Ignores a full heap, which the search itself reports or recovers from. */
  private @Nullable Result watchUnlessHeapIsFull() {
    try {
      return watch();
    } catch (OutOfMemoryError e) {
      return null;
    }
  }

  /** Returns a result if the search is to be abandoned. */
  private @Nullable Result watch() {
    JobDriver started = run;
    if (started == null) {
      return stops ? Result.unsearched(Verdict.STOPPED, null) : null;
    }
    RunStatus status = started.status();
    listener.watch(status, location());
    return started.isOverdue(stops) ? status.soFar() : null;
  }

  private synchronized String location() {
    return workspace == null ? "" : workspace.store().location();
  }

  private void searchOrFail() {
    try {
      result = search(prepare());
    } catch (Throwable thrown) {
      // Nothing is allocated here, where the heap may be full.
      fault = thrown;
    } finally {
      ended.countDown();
    }
  }

  /** Finds out early what cannot be written, and starts the workers ahead of the parse. */
  private synchronized Workspace prepare() throws IOException, InterruptedException {
    requireOpen();
    Workspace made = Workspace.create(options.dir(), options.checkpoints(), model.spec());
    workspace = made;
    if (made.isScratch() && options.start() == RunOptions.Start.RESUME) {
      made = reopenEarlierRun(made);
      workspace = made;
    }
    if (options.nodes() > 0) {
      cluster =
          new LocalCluster(
              launch,
              made.scratchDirectory(),
              options.nodes(),
              options.threads(),
              options.directReads());
      cluster.start();
    }
    return made;
  }

  /** Exchanges a new scratch directory for the one in which this job has left a checkpoint. */
  private Workspace reopenEarlierRun(Workspace fresh) throws IOException {
    Sources sources = model.read().sources();
    EarlierRun earlier =
        fresh.findEarlierRun(model.spec(), saved -> jobOf(sources, seedAfter(saved)));
    if (earlier == null) {
      throw new ResumeRefusedException(
          "there is no checkpoint of this spec and config in "
              + fresh.scratchDirectory().getParent(),
          List.of("If the earlier run had a --dir or --checkpoints, give that too."));
    }
    Workspace reopened = Workspace.create(earlier.directory(), null, model.spec());
    fresh.close();
    return reopened;
  }

  private Result search(Workspace files) throws IOException, InterruptedException {
    FrontEnd.Parsed parsed = load(files);
    listener.read(parsed);
    if (files.isScratch()) {
      EarlierRun earlier = files.findEarlierRun(model.spec(), saved -> Objects.requireNonNull(job));
      if (earlier != null) {
        listener.foundEarlier(earlier);
      }
    }
    RunPolicy.Use use = files.isScratch() ? RunPolicy.Use.SCRATCH : RunPolicy.Use.FRESH;
    var policy =
        new RunPolicy(
                model.checkpointEvery(),
                model.maxTime(),
                Math.max(1, options.nodes()),
                options.start() == RunOptions.Start.AFRESH ? use : RunPolicy.Use.RESUME)
            .with(
                options.cyclesAtEnd() ? RunPolicy.CycleChecks.AT_END : RunPolicy.CycleChecks.USUAL);
    WorkerTransport workers = transportFor(parsed, files);
    var started =
        new JobDriver(Objects.requireNonNull(job), policy, files.store(), workers, FIRST_EPOCH);
    transport = workers;
    run = started;
    if (stops) {
      stop();
    }
    listener.started(started);
    return started.complete(listener::print);
  }

  /** Reads the spec, from the user's files or from the checkpoint, and makes the job. */
  private FrontEnd.Parsed load(Workspace files) throws IOException {
    Job saved = null;
    if (options.start() == RunOptions.Start.AFRESH) {
      files.startAfresh();
    } else {
      saved = files.resume().job();
    }
    FrontEnd.Parsed parsed;
    long seed = seedAfter(saved);
    if (options.start() != RunOptions.Start.RESUME_STORED) {
      parsed = model.read();
    } else if (saved != null) {
      requireSameKind(saved, files);
      Sources sources = saved.sources();
      if (model.requests().profiles()) {
        sources = sources.with(sources.requests().profiling(), sources.inputs());
      }
      parsed =
          new FrontEnd.Parsed(sources, FrontEnd.parse(sources, model.java() == JavaPolicy.ALLOW));
      seed = saved.seed();
    } else {
      throw new ResumeRefusedException(
          "no spec can be read from " + files.store().location() + ": name it");
    }
    job = jobOf(parsed.sources(), seed);
    spec = parsed.spec();
    return parsed;
  }

  /** A simulation that was given no seed goes on with the one that it drew. */
  private long seedAfter(@Nullable Job saved) {
    ModelOptions.SimulationOptions simulation = model.simulation();
    return saved != null && simulation != null && !simulation.isSeeded()
        ? saved.seed()
        : model.seed();
  }

  private Job jobOf(Sources sources, long seed) {
    int shards = Job.shardsFor((long) Math.max(1, options.nodes()) * options.threads());
    return new Job(sources, seed, model.memoizes(), shards, model.maxDepth(), model.sampling());
  }

  /** The journal compares only jobs that have a checkpoint, and a stored spec may have none. */
  private void requireSameKind(Job saved, Workspace files) {
    boolean simulates = saved.sampling() != null;
    if (simulates != (model.simulation() != null)) {
      String kind = simulates ? "simulation" : "check";
      throw new ResumeRefusedException(
          "the run in " + files.store().location() + " is a " + kind,
          List.of("Go on with fathom " + (simulates ? "simulate" : "check") + " --resume."));
    }
  }

  private synchronized WorkerTransport transportFor(FrontEnd.Parsed parsed, Workspace files)
      throws InterruptedException {
    requireOpen();
    if (cluster != null) {
      return cluster;
    }
    worker =
        new Worker(
            launch.workerOptions(
                files.scratchDirectory().resolve("worker-1"),
                options.threads(),
                options.directReads()),
            new NoExchange(),
            (ownJob, printer) -> JobModels.compile(parsed.spec(), ownJob, printer));
    return new InProcessTransport(worker::handle);
  }

  private void requireOpen() throws InterruptedException {
    if (isClosed) {
      throw new InterruptedException("the run was abandoned");
    }
  }

  /** Returns the report of a result, with the time so far. */
  CheckReport reportOf(Result reached) {
    Job loaded = job;
    boolean isStored = options.start() == RunOptions.Start.RESUME_STORED;
    return new CheckReport(
        reached,
        isStored && loaded != null ? Path.of(loaded.sources().root() + ".tla") : model.spec(),
        loaded,
        Version.number(),
        Duration.between(start, Instant.now()));
  }

  private synchronized Ended close(Result reached) {
    isClosed = true;
    CheckReport report = reportOf(reached);
    JobDriver started = run;
    // A run that never got as far as loading was refused, and so would the same command be.
    boolean isRefused = reached.verdict().equals(Verdict.FAILED) && reached.workers().isEmpty();
    boolean isResumable = started != null && !isRefused && started.status().checkpointDepth() > 0;
    Workspace files = workspace;
    if (model.simulation() != null) {
      isResumable =
          files != null
              && !files.isScratch()
              && reached.verdict().equals(Verdict.STOPPED)
              && started != null
              && started.hasCheckpoint();
    }
    try (files) {
      if (cluster != null) {
        cluster.close();
      }
      if (worker != null) {
        worker.close();
      }
    }
    if (files != null && files.isScratch() && model.simulation() != null) {
      files.discard();
    }
    if (files != null && !reached.verdict().equals(Verdict.STOPPED)) {
      files.removeEmptyDirectories();
    }
    return new Ended(
        report, isResumable, files != null && files.isScratch() ? files.scratchDirectory() : null);
  }
}
