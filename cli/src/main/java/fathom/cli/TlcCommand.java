package fathom.cli;

import fathom.cli.tlc.Metadir;
import fathom.cli.tlc.TlcFlags;
import fathom.cli.tlc.Transcript;
import fathom.coordinator.RunStatus;
import fathom.model.Trace;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import fathom.protocol.WorkerStatus;
import fathom.report.CheckReport;
import fathom.report.Version;
import fathom.report.Warnings;
import fathom.report.export.Exports;
import fathom.report.progress.Console;
import fathom.report.text.TextFormat;
import fathom.report.tlc.FirstTrace;
import fathom.report.tlc.TraceDump;
import fathom.runner.StopSignals;
import fathom.runner.local.EarlierRun;
import fathom.runner.local.ScratchDirectory;
import fathom.tla.replay.FirstFinding;
import fathom.worker.node.LaunchSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

/** {@code fathom tlc}: a check with TLC's flags, output and exit codes. */
final class TlcCommand implements Subcommand {
  private static final String HELP =
      """
      fathom tlc [FLAG...] SPEC.tla

      Checks a spec as 'java tlc2.TLC' would, and prints the same lines.

        -config FILE  -workers N|auto  -deadlock  -dfid DEPTH  -inv EXPR  -seed N
        -simulate [num=N]  -depth STEPS
        -metadir DIR  -cleanup  -checkpoint MINUTES  -recover DIR
        -tool  -coverage MINUTES  -difftrace  -nowarning  -dumpTrace json FILE
        --lib DIR  --memory SIZE  --nodes N  --ignore-java      as for 'fathom check'

      TLC's tuning flags are ignored with a note. The rest are refused.
      """;

  @Override
  public int run(List<String> words) throws InterruptedException {
    try {
      TlcFlags flags = TlcFlags.read(words);
      return flags.asksForHelp() ? Subcommand.show(HELP) : new Session(flags).run();
    } catch (TlcFlags.Refusal refusal) {
      return refuse(refusal, refusal.exitCode());
    } catch (ParseException error) {
      return refuse(error, TlcFlags.USAGE_EXIT_CODE);
    } catch (IOException fault) {
      return refuse(fault, Verdict.FAILED.exitCode());
    }
  }

  private static int refuse(Exception cause, int exitCode) {
    System.out.println("Error: " + TextFormat.line(String.valueOf(cause.getMessage())));
    return exitCode;
  }

  private static final class Session implements LocalRun.Listener {
    private static final Duration FIRST_PROGRESS = Duration.ofSeconds(3);
    private static final Duration PROGRESS_EVERY = Duration.ofMinutes(1);

    private final TlcFlags flags;
    private final Transcript transcript;
    private final Console console = new Console(System.out, System.err, false);
    private final long startNanos = System.nanoTime();
    private Duration nextProgress = FIRST_PROGRESS;

    Session(TlcFlags flags) {
      this.flags = flags;
      transcript = new Transcript(flags);
    }

    int run() throws ParseException, IOException, InterruptedException {
      Path dir = Metadir.of(flags);
      List<String> words = new ArrayList<>(flags.arguments());
      if (dir != null) {
        words.add("--dir=" + dir);
      }
      List<Option> known = Arguments.join(ModelOptions.ALL, SimulationOptions.OPTIONAL);
      var arguments = new Arguments(words, Arguments.join(known, RunOptions.ALL));
      RunOptions options = RunOptions.of(arguments);
      ModelOptions model = SimulationOptions.ifAsked(arguments, SimulationOptions.drawSeed());
      var run = new LocalRun(model, options, LaunchSettings.current(), this);
      Path traceFile = flags.traceFile();
      if (traceFile != null) {
        Exports.requireWritable(traceFile);
      }
      flags.notes().forEach(note -> console.note("Note: " + note));
      Long seed = model.simulation() == null ? null : model.seed();
      System.out.print(transcript.opening(Version.number(), options.threads(), seed));
      CheckReport account;
      StopSignals signals = new StopSignals(run::stop);
      try (signals) {
        LocalRun.Ended ended = run.complete();
        account = ended.account();
        tidy(ended, dir);
        if (account.result().violations().isEmpty()) {
          return conclude(account, null);
        } else if (seed != null) {
          return conclude(account, FirstTrace.of(account, console::note));
        }
      }
      return conclude(account, FirstTrace.of(account, console::note));
    }

    /** As TLC does, it keeps a run's folder only if there is something to recover. */
    private void tidy(LocalRun.Ended ended, @Nullable Path dir) throws IOException {
      if (ended.isResumable() && !ended.account().result().verdict().equals(Verdict.BOUNDED)) {
        console.note("Note: to go on, add -recover " + (dir != null ? dir : ended.scratch()));
      } else if (dir != null && flags.recover() == null) {
        ScratchDirectory.discard(dir);
      }
    }

    private int conclude(CheckReport account, @Nullable FirstFinding first) throws IOException {
      Result result = account.result();
      // A clash is among TLC's own warnings, and so in the transcript.
      Warnings.of(result).stream()
          .skip(flags.showsWarnings() ? result.coverage().clashes().size() : Long.MAX_VALUE)
          .forEach(warning -> console.note("Note: " + warning));
      console.endInPieces(
          sink ->
              transcript.closing(
                  new CheckReport(
                      result, account.spec(), account.job(), account.version(), elapsed()),
                  first,
                  sink));
      Path traceFile = flags.traceFile();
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
              + earlier.folder());
    }

    @Override
    public void watch(RunStatus standing, String store) {
      if (standing.phase() != RunStatus.Phase.LOADING && elapsed().compareTo(nextProgress) >= 0) {
        nextProgress = elapsed().plus(PROGRESS_EVERY);
        System.out.print(
            transcript.progress(standing.soFar(), standing.progress().frontier(), elapsed()));
      }
    }

    private Duration elapsed() {
      return Duration.ofNanos(System.nanoTime() - startNanos);
    }
  }
}
