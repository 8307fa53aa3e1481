package fathom.runner.tlc;

import fathom.coordinator.RunStatus;
import fathom.model.Outcome;
import fathom.model.Place;
import fathom.model.Problem;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import fathom.protocol.WorkerStatus;
import fathom.report.CheckReport;
import fathom.report.Version;
import fathom.report.export.Exports;
import fathom.report.progress.Console;
import fathom.report.text.TextFormat;
import fathom.report.text.Warnings;
import fathom.report.tlc.Transcript;
import fathom.runner.ModelOptions;
import fathom.runner.StopSignals;
import fathom.runner.check.LocalRun;
import fathom.runner.check.RunOptions;
import fathom.runner.local.EarlierRun;
import fathom.runner.local.ScratchDirectory;
import fathom.tla.parse.FrontEnd;
import fathom.tla.replay.FirstFinding;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A check with the output and exit codes of TLC. */
public final class TlcCheck implements LocalRun.Listener {
  private static final Duration FIRST_PROGRESS = Duration.ofSeconds(3);
  private static final Duration PROGRESS_EVERY = Duration.ofMinutes(1);

  private final TlcOptions tlc;
  private final ModelOptions model;
  private final Transcript transcript;
  private final Console console = new Console(System.out, System.err, false);
  private final long startNanos = System.nanoTime();
  private Duration nextProgress = FIRST_PROGRESS;
  private volatile @Nullable LocalRun run;
  private boolean hasParsed;

  public TlcCheck(TlcOptions tlc, ModelOptions model) {
    this.tlc = tlc;
    this.model = model;
    transcript = new Transcript(tlc.style());
  }

  /** Returns the exit code. */
  public int run(RunOptions options) throws IOException, InterruptedException {
    for (TlcFile file : tlc.files()) {
      if (file instanceof TlcFile.OfBehaviours) {
        Exports.requireWritable(Path.of(file.path() + "_0_0"));
      } else if (!(file instanceof TlcFile.OfTrace trace
          && trace.format() == TlcFile.TraceFormat.TLC)) {
        Exports.requireWritable(file.path());
      }
    }
    Path dir = Metadir.of(tlc);
    var started = new LocalRun(model, options.withDir(dir), this);
    run = started;
    tlc.notes().forEach(TlcCheck::note);
    Long seed = model.simulation() == null ? null : model.seed();
    System.out.print(transcript.opening(Version.number(), options.threads(), seed));
    CheckReport report;
    var isStopped = new AtomicBoolean();
    StopSignals signals =
        new StopSignals(
            () -> {
              isStopped.set(true);
              started.stop();
            });
    try (signals) {
      LocalRun.Ended ended = started.complete();
      report = ended.report();
      Result result = report.result();
      endParsing(
          result.verdict().equals(Verdict.of(Outcome.MODULE_ERROR)) ? result.problem() : null);
      removeOrKeep(ended, dir);
      if (isStopped.get()) {
        return conclude(report, hasFirst(result) ? FirstTrace.own(result) : null, List.of());
      }
    }
    // Finding the trace of TLC and writing its files are searches too, so a signal ends them at
    // once.
    FirstFinding first = hasFirst(report.result()) ? FirstTrace.of(report, console::note) : null;
    return conclude(report, first, tlc.files());
  }

  /** Whether there is one violation at which TLC would stop. */
  private boolean hasFirst(Result result) {
    return !result.violations().isEmpty() && model.requests().keepGoing() == null;
  }

  /**
   * Says which files were read. It waits for the spec to run, since some errors in a module show
   * only when it is compiled.
   */
  private synchronized void endParsing(@Nullable Problem error) {
    if (hasParsed) {
      return;
    }
    hasParsed = true;
    LocalRun started = run;
    Job job = started == null ? null : started.job();
    Set<String> modules = new TreeSet<>(job == null ? Set.of() : job.sources().modules().keySet());
    Place place = error == null ? null : error.place();
    if (place != null) {
      modules.add(place.file().replaceFirst("\\.tla$", ""));
    }
    System.out.print(
        transcript.parsed(FrontEnd.locate(model.spec(), model.libs(), modules), error));
  }

  /** As TLC does, it keeps a run's directory only if there is something to recover. */
  private void removeOrKeep(LocalRun.Ended ended, @Nullable Path dir) throws IOException {
    if (ended.isResumable() && !ended.report().result().verdict().equals(Verdict.BOUNDED)) {
      note("to go on, add -recover " + (dir != null ? dir : ended.scratch()));
    } else if (dir != null && tlc.recover() == null) {
      ScratchDirectory.discard(dir);
    }
  }

  private int conclude(CheckReport report, @Nullable FirstFinding first, List<TlcFile> files) {
    Result result = report.result();
    if (result.description() != null && report.isSerial()) {
      console.note("Note: the order of the search is " + result.description().serialOrder() + ".");
    }
    // A clash is among TLC's own warnings, and so in the transcript.
    Warnings.of(result).stream()
        .skip(tlc.style().showsWarnings() ? result.coverage().clashes().size() : Long.MAX_VALUE)
        .forEach(TlcCheck::note);
    console.endInPieces(
        sink ->
            transcript.closing(
                new CheckReport(result, report.spec(), report.job(), report.version(), elapsed()),
                first,
                sink));
    return finish(report, first, files);
  }

  /** Writes the files and the last line. A file that fails turns only a pass into a failure. */
  private int finish(CheckReport report, @Nullable FirstFinding first, List<TlcFile> files) {
    Result result = report.result();
    Job job = report.job();
    // To TLC's simulator, it is an error to have no initial state.
    boolean hasFailed = result.verdict().equals(Verdict.SAMPLED) && result.depth() == 0;
    for (int i = 0; job != null && i < files.size(); i++) {
      try {
        write(files.get(i), new TlcFileWriter(job, result, first, TlcCheck::note));
      } catch (IOException fault) {
        System.out.print(transcript.failed(String.valueOf(fault.getMessage())));
        hasFailed = true;
      }
    }
    System.out.print(transcript.finished(result.verdict(), elapsed()));
    int code = first != null ? first.finding().outcome().exitCode() : result.verdict().exitCode();
    return code == 0 && hasFailed ? Verdict.FAILED.exitCode() : code;
  }

  private void write(TlcFile file, TlcFileWriter writer) throws IOException {
    if (file instanceof TlcFile.OfStates states) {
      writer.states(states);
    } else if (file instanceof TlcFile.OfBehaviours behaviours) {
      writer.behaviours(behaviours);
    } else if (writer.trace((TlcFile.OfTrace) file)) {
      System.out.print(transcript.written(file.path()));
    }
  }

  private static void note(String text) {
    System.err.println(TextFormat.line("Note: " + text));
  }

  @Override
  public void print(WorkerStatus status) {
    List<String> lines = status.printed().stream().map(transcript::printed).toList();
    if (!lines.isEmpty()) {
      endParsing(null);
    }
    console.print(new WorkerStatus(status.epoch(), lines, status.droppedLines(), status.usage()));
  }

  @Override
  public void foundEarlier(EarlierRun earlier) {
    note(
        "an earlier run has left a checkpoint; to go on from it, add -recover "
            + earlier.directory());
  }

  @Override
  public synchronized void watch(RunStatus status, String store) {
    if (status.soFar().description() == null) {
      return;
    }
    endParsing(null);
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
