package fathom.cli;

import fathom.coordinator.JobDriver;
import fathom.coordinator.RunStatus;
import fathom.model.Outcome;
import fathom.protocol.Job;
import fathom.protocol.Recovery;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import fathom.protocol.WorkerStatus;
import fathom.report.CheckReport;
import fathom.report.json.ResultFile;
import fathom.report.progress.Console;
import fathom.report.text.SampleView;
import fathom.report.text.Summary;
import fathom.report.text.TextFormat;
import fathom.report.text.TraceView;
import fathom.runner.FailureMessages;
import fathom.runner.ProgressTicker;
import fathom.runner.StopSignals;
import fathom.runner.local.EarlierRun;
import fathom.worker.node.LaunchSettings;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code fathom check}: a {@link LocalRun}, what is shown of it, and the signals that stop it. */
final class Check implements LocalRun.Listener {
  /** A verdict is told ahead of traces that take so many looks at the search, four to a second. */
  private static final int WATCHES_BEFORE_VERDICT = 8;

  private final ModelOptions model;
  private final RunOptions options;
  private final OutputOptions output;
  private final List<String> words;
  private final Console console;
  private final LocalRun run;
  private @Nullable Recovery shownRecovery;
  private @Nullable ResultFile resultFile;
  private int watchesOfTracing;
  private int shownRecoveries;
  private String shownHold = "";
  private boolean hasShownStore;

  Check(
      ModelOptions model,
      RunOptions options,
      OutputOptions output,
      LaunchSettings launch,
      List<String> words) {
    this.output = output;
    this.model = model;
    this.options = options;
    this.words = words;
    console = new Console(jsonHasOut() ? System.err : System.out, System.err, launch.onTerminal());
    run = new LocalRun(model, options, launch, this);
  }

  /** Returns the exit code. After a signal the JVM is exiting already, with the signal's code. */
  int run() throws InterruptedException {
    StopSignals signals = new StopSignals(run::stop);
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

  private int check() throws IOException, InterruptedException {
    String json = options.json();
    try {
      resultFile = json == null ? null : ResultFile.open(json);
    } catch (IOException fault) {
      return conclude(run.abort(fault));
    }
    return conclude(run.complete());
  }

  private int conclude(LocalRun.Ended ended) throws IOException {
    CheckReport account = ended.account();
    try {
      // The file is first, since a reader of the terminal's pipe can keep the process waiting.
      if (resultFile != null && !jsonHasOut()) {
        resultFile.write(account);
      }
    } finally {
      console.endInPieces(
          sink -> {
            Summary.write(account, output.detail(), sink);
            sink.accept(hint(ended));
          });
    }
    if (resultFile != null && jsonHasOut()) {
      resultFile.write(account);
    }
    System.err.print(output.exports().write(account));
    return account.result().verdict().exitCode();
  }

  private boolean jsonHasOut() {
    return ResultFile.STANDARD_OUTPUT.equals(options.json());
  }

  private String hint(LocalRun.Ended ended) {
    if (!ended.isResumable()) {
      return "";
    } else if (model.simulation() != null) {
      return "\nTo go on:\n  " + ResumeHint.ofSimulation(words) + "\n";
    }
    Verdict verdict = ended.account().result().verdict();
    boolean isBounded =
        verdict.equals(Verdict.BOUNDED) || verdict.equals(Verdict.of(Outcome.REACH));
    return (isBounded ? "\nTo go deeper:\n  " : "\nTo go on from the last checkpoint:\n  ")
        + ResumeHint.after(words, isBounded, ended.scratch())
        + "\n";
  }

  /** Tells and records a verdict whose traces take a while, so that not even a kill can lose it. */
  private void recordAhead(Result soFar) {
    console.note(TraceView.headline(soFar.violations().get(0)) + " Building the trace.");
    try {
      if (resultFile != null) {
        resultFile.writeAhead(run.accountOf(soFar));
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
    console.note(
        "An earlier run has left a checkpoint"
            + (model.simulation() == null ? " at depth " + earlier.depth() : "")
            + " in "
            + earlier.folder());
    console.note(
        "This run starts afresh, and leaves that alone. To go on from it, give the same command"
            + " with --resume. To be rid of it, delete that directory.");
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
  public void watch(RunStatus standing, String store) {
    List<Recovery> recoveries = standing.soFar().recoveries();
    Recovery last = recoveries.isEmpty() ? null : recoveries.get(recoveries.size() - 1);
    if (last != null && (recoveries.size() > shownRecoveries || !last.equals(shownRecovery))) {
      shownRecovery = last;
      shownRecoveries = recoveries.size();
      console.note("Going on " + TextFormat.recovery(last, standing.soFar()));
    }
    if (standing.phase() == RunStatus.Phase.HELD && !standing.note().equals(shownHold)) {
      shownHold = standing.note();
      console.note("Held: " + shownHold);
    }
    if (!standing.soFar().violations().isEmpty() && ++watchesOfTracing == WATCHES_BEFORE_VERDICT) {
      recordAhead(standing.soFar());
    }
    if (standing.checkpointDepth() > 0 && !hasShownStore) {
      hasShownStore = true;
      console.note("Checkpoints are in " + store);
    }
  }
}
