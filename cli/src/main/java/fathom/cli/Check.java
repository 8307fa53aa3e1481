package fathom.cli;

import fathom.cli.local.Launch;
import fathom.cli.local.LocalCluster;
import fathom.cli.local.Models;
import fathom.cli.local.Scratch;
import fathom.cli.output.Account;
import fathom.cli.output.Console;
import fathom.cli.output.ResultFile;
import fathom.cli.output.Summary;
import fathom.cli.output.Ticker;
import fathom.coordinator.Run;
import fathom.coordinator.SoloTeam;
import fathom.coordinator.Team;
import fathom.model.front.FrontEnd;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import fathom.worker.Worker;
import fathom.worker.exchange.Exchange;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One run of {@code fathom check}. It ends exactly once, in {@link #conclude}: on the thread that
 * runs it, or in the JVM's shutdown hook after a signal. The lock keeps the two apart.
 */
final class Check {
  private final ModelOptions model;
  private final RunOptions options;
  private final Launch launch;
  private final Console console;
  private final Instant start = Instant.now();
  private @Nullable ResultFile resultFile;
  private @Nullable Scratch scratch;
  private @Nullable LocalCluster cluster;
  private @Nullable Worker worker;
  private volatile @Nullable Job job;
  private volatile @Nullable Run run;
  private boolean concluded;

  Check(ModelOptions model, RunOptions options, Launch launch) {
    this.model = model;
    this.options = options;
    this.launch = launch;
    boolean jsonHasOut = ResultFile.STANDARD_OUTPUT.equals(options.json());
    console = new Console(jsonHasOut ? System.err : System.out, System.err, launch.onTerminal());
  }

  /** Returns the exit code. */
  int run() throws InterruptedException {
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop, "fathom-stop"));
    Result result;
    try {
      result = search(prepare());
    } catch (IOException | RuntimeException | Error fault) {
      result = Faults.resultOf(fault);
    }
    synchronized (this) {
      awaitExitIfStopped();
      return conclude(result);
    }
  }

  /** Finds out early what cannot be written, and starts the workers ahead of the parse. */
  private synchronized Scratch prepare() throws IOException, InterruptedException {
    awaitExitIfStopped();
    String json = options.json();
    if (json != null) {
      resultFile = ResultFile.open(json);
    }
    scratch = Scratch.create(options.dir());
    if (options.nodes() > 0) {
      cluster = new LocalCluster(launch, scratch.folder());
      cluster.start(options.nodes(), options.threads(), options.directReads());
    }
    return scratch;
  }

  private Result search(Scratch space) throws IOException, InterruptedException {
    FrontEnd.Parsed parsed = model.read();
    Job loaded = model.job(parsed.sources());
    job = loaded;
    Team team = cluster != null ? cluster.gather() : alone(parsed, space);
    var started = new Run(loaded, team, System::nanoTime);
    run = started;
    Ticker.start(started::progress, console);
    return started.complete(console::print);
  }

  private synchronized Team alone(FrontEnd.Parsed parsed, Scratch space)
      throws InterruptedException {
    awaitExitIfStopped();
    worker =
        new Worker(
            launch.workerOptions(
                space.folder().resolve("worker-1"), options.threads(), options.directReads()),
            Exchange.alone(),
            (ownJob, printer) -> Models.compile(parsed.spec(), ownJob, printer));
    return new SoloTeam(worker::handle);
  }

  /** After a signal, the exit code is the signal's, so this thread must not offer its own. */
  private void awaitExitIfStopped() throws InterruptedException {
    while (concluded) {
      wait();
    }
  }

  private synchronized void stop() {
    if (!concluded) {
      Run started = run;
      conclude(started != null ? started.stop() : Result.unsearched(Verdict.STOPPED, null));
    }
  }

  private int conclude(Result result) {
    concluded = true;
    var account =
        new Account(
            result, model.spec(), job, Version.number(), Duration.between(start, Instant.now()));
    try {
      if (cluster != null) {
        cluster.close();
      }
      console.end(Summary.render(account));
      if (resultFile != null) {
        resultFile.write(account);
      }
      return result.verdict().exitCode();
    } catch (IOException fault) {
      return Faults.report(fault);
    } finally {
      removeFiles();
    }
  }

  private void removeFiles() {
    try {
      if (worker != null) {
        worker.close();
      }
    } finally {
      if (scratch != null) {
        scratch.close();
      }
    }
  }
}
