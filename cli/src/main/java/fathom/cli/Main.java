package fathom.cli;

import fathom.model.Explorer;
import fathom.protocol.Verdict;
import fathom.report.Version;
import fathom.report.text.TextFormat;
import fathom.runner.FailureMessages;
import fathom.runner.StopSignals;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

/** The entry point. The launcher sizes the JVM before it gets here. */
public final class Main {
  /** The exit code of a command line that makes no sense. No verdict has it. */
  private static final int USAGE_EXIT_CODE = 2;

  /** Made ahead, since it is shown when even the report of a fault has failed. */
  private static final byte[] NO_VERDICT =
      "fathom: failed with no verdict, most likely out of memory. Give it more with --memory.\n"
          .getBytes(StandardCharsets.UTF_8);

  private static final String HELP =
      """
      Fathom is a compiled, distributed model checker for TLA+.

        fathom check SPEC.tla [OPTION...]   Check a spec on this machine.
        fathom simulate SPEC.tla            Check random behaviours of a spec.
        fathom suite FILE                   Run checks against their expected results.
        fathom replay TRACE.json SPEC.tla   Run a saved trace against a changed spec.
        fathom tlc [FLAG...] SPEC.tla       Check with TLC's flags and output.
        fathom translate SPEC.tla           Translate its PlusCal algorithm, in place.

      On a standing cluster:
        fathom credentials DIR              Make its credentials.
        fathom coordinator --dir DIR        Take jobs, and run them in turn.
        fathom worker --dir DIR             Work on them.
        fathom submit SPEC.tla              Send it a job.
        fathom jobs                         List its jobs.
        fathom status|watch|result JOB      See how a job is going, or how it ended.
        fathom pause|resume|cancel|delete JOB

      For a scheduler, such as Kubernetes:
        fathom batch SPEC.tla --dir DIR     Be the coordinator of one check.
        fathom result --from STORE          See how it ended.

        fathom completion bash|zsh          Print a shell's completion script.
        fathom COMMAND --help               Show a command's options.
        fathom --version
      """;

  @SuppressWarnings("UnusedVariable") // Given up to make room for the exit when the heap is full.
  private static byte @Nullable [] reserve;

  private Main() {}

  public static void main(String[] args) throws InterruptedException {
    exitAfter(() -> execute(args));
  }

  /**
   * Runs a command, and ends the process with the code that it returns, or as failed if it returns
   * none. A JVM whose last thread dies exits with 0, as if the spec had passed. So this thread
   * outlives the command's, and if even this one dies, the JVM exits with 1.
   */
  public static void exitAfter(IntSupplier command) throws InterruptedException {
    var code = new AtomicInteger(Verdict.FAILED.exitCode());
    // Reading and running a spec both recurse as deeply as the spec does.
    var thread =
        new Thread(null, () -> code.set(command.getAsInt()), "fathom", Explorer.STACK_BYTES);
    thread.setUncaughtExceptionHandler(
        (dead, fault) -> System.err.write(NO_VERDICT, 0, NO_VERDICT.length));
    reserve = new byte[256 << 10];
    try {
      thread.start();
      thread.join();
    } finally {
      reserve = null;
      StopSignals.exit(code.get());
    }
  }

  private static int execute(String[] args) {
    String helpCommand = "fathom --help";
    try {
      String name = args.length == 0 ? "" : args[0];
      Subcommand command = commandNamed(name);
      helpCommand = "fathom " + name + " --help";
      return command.run(List.of(args).subList(1, args.length));
    } catch (ParseException error) {
      System.err.println("fathom: " + TextFormat.line(String.valueOf(error.getMessage())));
      System.err.println("See '" + helpCommand + "'.");
      return USAGE_EXIT_CODE;
    } catch (IOException | InterruptedException | RuntimeException | Error fault) {
      return FailureMessages.report(fault);
    }
  }

  static Subcommand commandNamed(String name) throws ParseException {
    return switch (name) {
      case "check" -> new CheckCommand();
      case "simulate" -> new SimulateCommand();
      case "suite" -> new SuiteCommand();
      case "tlc" -> new TlcCommand();
      case "replay" -> new ReplayCommand();
      case "translate" -> new TranslateCommand();
      case "credentials" -> new CredentialsCommand();
      case "coordinator" -> new CoordinatorCommand();
      case "batch" -> new BatchCommand();
      case "worker" -> new WorkerCommand();
      case "submit" -> new SubmitCommand();
      case "jobs", "status", "watch", "result", "pause", "resume", "cancel", "delete" ->
          JobCommand.valueOf(name.toUpperCase(Locale.ROOT));
      case "completion" -> new CompletionCommand();
      case "--help", "-h" -> arguments -> Subcommand.show(HELP);
      case "--version" -> arguments -> Subcommand.show("fathom " + Version.number() + "\n");
      case "" -> throw new ParseException("a command is needed, such as 'fathom check SPEC.tla'");
      default -> throw new ParseException("there is no command '" + name + "'");
    };
  }
}
