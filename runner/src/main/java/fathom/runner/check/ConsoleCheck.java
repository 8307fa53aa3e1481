package fathom.runner.check;

import fathom.coordinator.JobDriver;
import fathom.coordinator.RunStatus;
import fathom.model.Finding;
import fathom.protocol.Job;
import fathom.protocol.Recovery;
import fathom.protocol.Result;
import fathom.protocol.WorkerStatus;
import fathom.report.CheckReport;
import fathom.report.json.ResultFile;
import fathom.report.progress.Console;
import fathom.report.text.SampleView;
import fathom.report.text.TextFormat;
import fathom.report.text.TraceView;
import fathom.runner.FailureMessages;
import fathom.runner.ModelOptions;
import fathom.runner.OutputOptions;
import fathom.runner.StopSignals;
import fathom.runner.local.EarlierRun;
import fathom.tla.parse.FrontEnd;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code fathom check}: a {@link LocalRun}, what is shown of it, and the signals that stop it. */
public final class ConsoleCheck implements LocalRun.Listener {
  /** A verdict is shown ahead of traces that take this many calls of watch, four to a second. */
  private static final int WATCHES_BEFORE_VERDICT = 8;

  private final ModelOptions model;
  private final OutputOptions output;
  private final Function<LocalRun.Ended, String> resumeHint;
  private final Console console;
  private final LocalRun run;
  private final @Nullable TestExport tests;
  private final Set<Finding> shownFindings = new HashSet<>();
  private @Nullable Recovery shownRecovery;
  private @Nullable ResultFile resultFile;
  private volatile @Nullable ReduceHint hint;
  private int watchesOfTracing;
  private int shownRecoveries;
  private String shownHold = "";
  private boolean hasShownStore;

  /**
   * Prepares a check.
   *
   * @param testDirectory where to write traces that take every step, if anywhere
   * @param resumeHint says how to go on from a run that has left a checkpoint
   */
  public ConsoleCheck(
      ModelOptions model,
      RunOptions options,
      OutputOptions output,
      @Nullable Path testDirectory,
      Function<LocalRun.Ended, String> resumeHint) {
    this.model = model;
    this.output = output;
    this.resumeHint = resumeHint;
    console = output.console(System.out);
    run = new LocalRun(model, options, this);
    tests = testDirectory == null ? null : new TestExport(testDirectory);
  }

  /** Returns the exit code. After a signal the JVM is exiting already, with the signal's code. */
  public int run() throws InterruptedException {
    StopSignals signals = new StopSignals(this::stop);
    try {
      output.exports().prepare();
      return check();
    } catch (IOException fault) {
      return FailureMessages.report(fault);
    } finally {
      // Only now, or the process could end before a fault is told.
      signals.close();
    }
  }

  private void stop() {
    run.stop();
    if (tests != null) {
      tests.stop();
    }
  }

  private int check() throws IOException, InterruptedException {
    String json = output.json();
    try {
      resultFile = json == null ? null : ResultFile.open(json);
    } catch (IOException fault) {
      return conclude(run.abort(fault));
    }
    LocalRun.Ended ended = run.complete();
    ReduceHint started = hint;
    if (started != null) {
      started.end();
    }
    if (tests == null) {
      return conclude(ended);
    }
    CheckReport report = tests.plan(ended.report());
    boolean isResumable = ended.isResumable() && report == ended.report();
    int code = conclude(new LocalRun.Ended(report, isResumable, ended.scratch()));
    (code == 0 && !output.hasJsonOnStdout() ? System.out : System.err)
        .println(TextFormat.line(tests.write()));
    return code;
  }

  private int conclude(LocalRun.Ended ended) throws IOException {
    CheckReport report = ended.report();
    try {
      // The file is first, since a reader of the terminal's pipe can keep the process waiting.
      if (resultFile != null && !output.hasJsonOnStdout()) {
        resultFile.write(report);
      }
    } finally {
      String hint = ended.isResumable() ? resumeHint.apply(ended) : "";
      output.summarize(report, run.explainLog(report, output.detail().states()) + hint, console);
    }
    if (resultFile != null && output.hasJsonOnStdout()) {
      resultFile.write(report);
    }
    System.err.print(output.exports().write(report));
    return report.result().verdict().exitCode();
  }

  /** Records a verdict that is known long before the end, so that not even a kill can lose it. */
  private void recordAhead(Result soFar) {
    try {
      if (resultFile != null) {
        resultFile.writeAhead(run.reportOf(soFar));
      }
    } catch (IOException e) {
      // The file is written again at the end, and a fault that lasts is reported then.
    }
  }

  @Override
  public void print(WorkerStatus status) {
    console.print(status);
  }

  @Override
  public void foundEarlier(EarlierRun earlier) {
    String depth = model.simulation() == null ? " at depth " + earlier.depth() : "";
    console.note("An earlier run has left a checkpoint" + depth + " in " + earlier.directory());
    console.note(
        "This run starts afresh, and leaves that alone. To go on from it, give the same command"
            + " with --resume. To be rid of it, delete that directory.");
  }

  @Override
  public void read(FrontEnd.Parsed parsed) {
    if (tests != null) {
      tests.prepare(parsed);
    }
    if (model.simulation() == null && !parsed.spec().config().reduces()) {
      var made = new ReduceHint(parsed, console::note);
      hint = made;
      made.start();
    }
  }

  @Override
  public void started(JobDriver started) {
    Job job = run.job();
    if (job != null && job.sampling() != null) {
      console.note(SampleView.opening(job, job.sampling(), model.maxTime()));
    }
    ProgressTicker.start(model.spec().toString(), model.maxDepth(), started::status, console);
  }

  @Override
  public void watch(RunStatus status, String store) {
    if (tests != null && tests.refuses(status.soFar())) {
      run.giveUp();
    }
    List<Recovery> recoveries = status.soFar().recoveries();
    Recovery last = recoveries.isEmpty() ? null : recoveries.get(recoveries.size() - 1);
    if (last != null && (recoveries.size() > shownRecoveries || !last.equals(shownRecovery))) {
      shownRecovery = last;
      shownRecoveries = recoveries.size();
      console.note("Going on " + TextFormat.recovery(last, status.soFar()));
    }
    if (status.phase() == RunStatus.Phase.HELD && !status.note().equals(shownHold)) {
      shownHold = status.note();
      console.note("Held: " + shownHold);
    }
    List<Result.Violation> violations = status.soFar().violations();
    Job job = run.job();
    if (job != null && job.sources().requests().keepGoing() != null) {
      for (Result.Violation violation : violations) {
        if (shownFindings.add(violation.finding())) {
          console.note(TraceView.headline(violation));
          recordAhead(status.soFar());
        }
      }
    } else if (!violations.isEmpty() && ++watchesOfTracing == WATCHES_BEFORE_VERDICT) {
      console.note(TraceView.headline(violations.get(0)) + " Building the trace.");
      recordAhead(status.soFar());
    }
    if (status.checkpointDepth() > 0 && !hasShownStore) {
      hasShownStore = true;
      console.note("Checkpoints are in " + store);
    }
  }
}
