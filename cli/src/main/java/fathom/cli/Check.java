package fathom.cli;

import fathom.cli.local.EarlierRun;
import fathom.cli.local.Launch;
import fathom.cli.output.Console;
import fathom.cli.output.ResultFile;
import fathom.cli.output.SampleView;
import fathom.cli.output.Summary;
import fathom.cli.output.Text;
import fathom.cli.output.Ticker;
import fathom.coordinator.Run;
import fathom.coordinator.Standing;
import fathom.model.Outcome;
import fathom.protocol.Job;
import fathom.protocol.Recovery;
import fathom.protocol.Status;
import fathom.protocol.Verdict;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code fathom check}: a {@link LocalRun}, what is shown of it, and the signals that stop it. */
final class Check implements LocalRun.Listener {
  private final ModelOptions model;
  private final RunOptions options;
  private final OutputOptions output;
  private final List<String> words;
  private final Console console;
  private final LocalRun run;
  private @Nullable Recovery shownRecovery;
  private int shownRecoveries;
  private String shownHold = "";
  private boolean hasShownStore;

  Check(
      ModelOptions model,
      RunOptions options,
      OutputOptions output,
      Launch launch,
      List<String> words) {
    this.output = output;
    this.model = model;
    this.options = options;
    this.words = words;
    boolean jsonHasOut = ResultFile.STANDARD_OUTPUT.equals(options.json());
    console = new Console(jsonHasOut ? System.err : System.out, System.err, launch.onTerminal());
    run = new LocalRun(model, options, launch, this);
  }

  /** Returns the exit code. After a signal the JVM is exiting already, with the signal's code. */
  int run() throws InterruptedException {
    Signals signals = new Signals(run::stop);
    try {
      output.exports().prepare();
      return check();
    } catch (IOException fault) {
      return Faults.report(fault);
    } finally {
      // Only now, or the process could end before a fault is told.
      signals.close();
    }
  }

  private int check() throws IOException, InterruptedException {
    String json = options.json();
    ResultFile resultFile;
    try {
      resultFile = json == null ? null : ResultFile.open(json);
    } catch (IOException fault) {
      return conclude(run.abort(fault), null);
    }
    return conclude(run.complete(), resultFile);
  }

  private int conclude(LocalRun.Ended ended, @Nullable ResultFile resultFile) throws IOException {
    Verdict verdict = ended.account().result().verdict();
    String text = Summary.render(ended.account(), output.detail());
    if (ended.isResumable() && model.simulation() != null) {
      text += "\nTo go on:\n  " + ResumeHint.ofSimulation(words) + "\n";
    } else if (ended.isResumable()) {
      boolean isBounded =
          verdict.equals(Verdict.BOUNDED) || verdict.equals(Verdict.of(Outcome.REACH));
      text +=
          (isBounded ? "\nTo go deeper:\n  " : "\nTo go on from the last checkpoint:\n  ")
              + ResumeHint.after(words, isBounded, ended.scratch())
              + "\n";
    }
    console.end(text);
    if (resultFile != null) {
      resultFile.write(ended.account());
    }
    System.err.print(output.exports().write(ended.account()));
    return verdict.exitCode();
  }

  @Override
  public void print(Status status) {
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
  public void started(Run started) {
    Job job = run.job();
    if (job != null && job.sampling() != null) {
      console.note(SampleView.opening(job, job.sampling(), model.maxTime()));
    }
    Ticker.start(model.spec().toString(), model.maxDepth(), started::standing, console);
  }

  @Override
  public void watch(Standing standing, String store) {
    List<Recovery> recoveries = standing.soFar().recoveries();
    Recovery last = recoveries.isEmpty() ? null : recoveries.get(recoveries.size() - 1);
    if (last != null && (recoveries.size() > shownRecoveries || !last.equals(shownRecovery))) {
      shownRecovery = last;
      shownRecoveries = recoveries.size();
      console.note("Going on " + Text.recovery(last, standing.soFar()));
    }
    if (standing.phase() == Standing.Phase.HELD && !standing.note().equals(shownHold)) {
      shownHold = standing.note();
      console.note("Held: " + shownHold);
    }
    if (standing.checkpointDepth() > 0 && !hasShownStore) {
      hasShownStore = true;
      console.note("Checkpoints are in " + store);
    }
  }
}
