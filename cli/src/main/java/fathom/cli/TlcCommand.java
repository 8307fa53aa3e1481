package fathom.cli;

import fathom.cli.export.Exports;
import fathom.cli.local.EarlierRun;
import fathom.cli.local.Launch;
import fathom.cli.local.Scratch;
import fathom.cli.output.Account;
import fathom.cli.output.Console;
import fathom.cli.output.Text;
import fathom.cli.output.Warnings;
import fathom.cli.tlc.FirstTrace;
import fathom.cli.tlc.Flags;
import fathom.cli.tlc.Metadir;
import fathom.cli.tlc.TraceDump;
import fathom.cli.tlc.Transcript;
import fathom.coordinator.Standing;
import fathom.model.Trace;
import fathom.model.tla.FirstFinding;
import fathom.protocol.Result;
import fathom.protocol.Status;
import fathom.protocol.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

/** {@code fathom tlc}: a check with TLC's flags, output and exit codes. */
final class TlcCommand implements Command {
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
      Flags flags = Flags.read(words);
      return flags.asksForHelp() ? Command.show(HELP) : new Session(flags).run();
    } catch (Flags.Refusal refusal) {
      return refuse(refusal, refusal.exitCode());
    } catch (ParseException error) {
      return refuse(error, Flags.USAGE_EXIT_CODE);
    } catch (IOException fault) {
      return refuse(fault, Verdict.FAILED.exitCode());
    }
  }

  private static int refuse(Exception cause, int exitCode) {
    System.out.println("Error: " + Text.line(String.valueOf(cause.getMessage())));
    return exitCode;
  }

  private static final class Session implements LocalRun.Listener {
    private static final Duration FIRST_PROGRESS = Duration.ofSeconds(3);
    private static final Duration PROGRESS_EVERY = Duration.ofMinutes(1);

    private final Flags flags;
    private final Transcript transcript;
    private final Console console = new Console(System.out, System.err, false);
    private final long startNanos = System.nanoTime();
    private Duration nextProgress = FIRST_PROGRESS;

    Session(Flags flags) {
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
      var run = new LocalRun(model, options, Launch.current(), this);
      Path traceFile = flags.traceFile();
      if (traceFile != null) {
        Exports.requireWritable(traceFile);
      }
      flags.notes().forEach(note -> console.note("Note: " + note));
      Long seed = model.simulation() == null ? null : model.seed();
      System.out.print(transcript.opening(Version.number(), options.threads(), seed));
      Account account;
      Signals signals = new Signals(run::stop);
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
        Scratch.discard(dir);
      }
    }

    private int conclude(Account account, @Nullable FirstFinding first) throws IOException {
      Result result = account.result();
      // A clash is among TLC's own warnings, and so in the transcript.
      Warnings.of(result).stream()
          .skip(flags.showsWarnings() ? result.coverage().clashes().size() : Long.MAX_VALUE)
          .forEach(warning -> console.note("Note: " + warning));
      console.endInPieces(
          sink ->
              transcript.closing(
                  new Account(result, account.spec(), account.job(), account.version(), elapsed()),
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
    public void print(Status status) {
      List<String> lines = status.printed().stream().map(transcript::printed).toList();
      console.print(new Status(status.epoch(), lines, status.droppedLines(), status.usage()));
    }

    @Override
    public void foundEarlier(EarlierRun earlier) {
      console.note(
          "Note: an earlier run has left a checkpoint; to go on from it, add -recover "
              + earlier.folder());
    }

    @Override
    public void watch(Standing standing, String store) {
      if (standing.phase() != Standing.Phase.LOADING && elapsed().compareTo(nextProgress) >= 0) {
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
