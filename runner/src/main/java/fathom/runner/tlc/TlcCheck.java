package fathom.runner.tlc;

import fathom.coordinator.RunStatus;
import fathom.model.Trace;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import fathom.protocol.WorkerStatus;
import fathom.report.CheckReport;
import fathom.report.Version;
import fathom.report.export.Exports;
import fathom.report.progress.Console;
import fathom.report.text.Warnings;
import fathom.report.tlc.TraceDump;
import fathom.report.tlc.Transcript;
import fathom.runner.ModelOptions;
import fathom.runner.StopSignals;
import fathom.runner.check.LocalRun;
import fathom.runner.check.RunOptions;
import fathom.runner.local.EarlierRun;
import fathom.runner.local.ScratchDirectory;
import fathom.tla.replay.FirstFinding;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A check with the output and exit codes of TLC. */
public final class TlcCheck implements LocalRun.Listener {
  private static final Duration FIRST_PROGRESS = Duration.ofSeconds(3);
  private static final Duration PROGRESS_EVERY = Duration.ofMinutes(1);

  private final TlcOptions tlc;
  private final Transcript transcript;
  private final Console console = new Console(System.out, System.err, false);
  private final long startNanos = System.nanoTime();
  private Duration nextProgress = FIRST_PROGRESS;

  public TlcCheck(TlcOptions tlc) {
    this.tlc = tlc;
    transcript = new Transcript(tlc.style());
  }

  /** Returns the exit code. */
  public int run(ModelOptions model, RunOptions options) throws IOException, InterruptedException {
    Path dir = Metadir.of(tlc);
    var run = new LocalRun(model, options.withDir(dir), this);
    Path traceFile = tlc.traceFile();
    if (traceFile != null) {
      Exports.requireWritable(traceFile);
    }
    tlc.notes().forEach(note -> console.note("Note: " + note));
    Long seed = model.simulation() == null ? null : model.seed();
    System.out.print(transcript.opening(Version.number(), options.threads(), seed));
    CheckReport report;
    StopSignals signals = new StopSignals(run::stop);
    try (signals) {
      LocalRun.Ended ended = run.complete();
      report = ended.report();
      removeOrKeep(ended, dir);
      if (report.result().violations().isEmpty()) {
        return conclude(report, null);
      } else if (seed != null) {
        return conclude(report, FirstTrace.of(report, console::note));
      }
    }
    // Finding the trace of TLC is a search of its own, so a signal may end it at once.
    return conclude(report, FirstTrace.of(report, console::note));
  }

  /** As TLC does, it keeps a run's directory only if there is something to recover. */
  private void removeOrKeep(LocalRun.Ended ended, @Nullable Path dir) throws IOException {
    if (ended.isResumable() && !ended.report().result().verdict().equals(Verdict.BOUNDED)) {
      console.note("Note: to go on, add -recover " + (dir != null ? dir : ended.scratch()));
    } else if (dir != null && tlc.recover() == null) {
      ScratchDirectory.discard(dir);
    }
  }

  private int conclude(CheckReport report, @Nullable FirstFinding first) throws IOException {
    Result result = report.result();
    // A clash is among TLC's own warnings, and so in the transcript.
    Warnings.of(result).stream()
        .skip(tlc.style().showsWarnings() ? result.coverage().clashes().size() : Long.MAX_VALUE)
        .forEach(warning -> console.note("Note: " + warning));
    console.endInPieces(
        sink ->
            transcript.closing(
                new CheckReport(result, report.spec(), report.job(), report.version(), elapsed()),
                first,
                sink));
    Path traceFile = tlc.traceFile();
    if (traceFile != null && first != null) {
      dump(first.trace(), traceFile);
    }
    if (result.verdict().equals(Verdict.SAMPLED) && result.depth() == 0) {
      // To TLC's simulator, it is an error to have no initial state.
      return Verdict.FAILED.exitCode();
    }
    return first != null ? first.finding().outcome().exitCode() : result.verdict().exitCode();
  }

  /** The check's exit code stands, whether or not there is a trace to write. */
  private static void dump(Trace trace, Path file) throws IOException {
    try {
      if (trace.missing() == null) {
        Exports.write(file, TraceDump.render(trace));
      }
    } catch (OutOfMemoryError e) {
      System.err.println("Note: " + file + " is not written: the trace does not fit in memory.");
    }
  }

  @Override
  public void print(WorkerStatus status) {
    List<String> lines = status.printed().stream().map(transcript::printed).toList();
    console.print(new WorkerStatus(status.epoch(), lines, status.droppedLines(), status.usage()));
  }

  @Override
  public void foundEarlier(EarlierRun earlier) {
    console.note(
        "Note: an earlier run has left a checkpoint; to go on from it, add -recover "
            + earlier.directory());
  }

  @Override
  public void watch(RunStatus status, String store) {
    if (status.phase() != RunStatus.Phase.LOADING && elapsed().compareTo(nextProgress) >= 0) {
      nextProgress = elapsed().plus(PROGRESS_EVERY);
      System.out.print(
          transcript.progress(status.soFar(), status.progress().frontier(), elapsed()));
    }
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }
}
