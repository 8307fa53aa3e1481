package fathom.cli;

import fathom.cli.CliOption.OptionGroup;
import fathom.cli.tlc.TlcFlagException;
import fathom.cli.tlc.TlcFlags;
import fathom.protocol.Verdict;
import fathom.report.export.SavedTrace;
import fathom.report.text.TextFormat;
import fathom.runner.ModelOptions;
import fathom.runner.OutputOptions;
import fathom.runner.StopSignals;
import fathom.runner.check.ConsoleCheck;
import fathom.runner.check.RunOptions;
import fathom.runner.check.SavedTraceCheck;
import fathom.runner.remote.ClusterClient;
import fathom.runner.suite.SuiteFileException;
import fathom.runner.suite.SuiteRun;
import fathom.runner.tlc.TlcCheck;
import fathom.runner.validate.ValidationRun;
import fathom.tla.parse.FrontEnd;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The commands that need no standing cluster. Each returns its exit code. */
final class LocalCommands {
  private static final int UNEXPECTED_RESULT_EXIT_CODE = 1;

  private LocalCommands() {}

  static int check(ParsedArguments arguments, boolean simulates)
      throws UsageException, InterruptedException {
    RunOptions options = CheckArguments.run(arguments);
    Path spec = CheckArguments.spec(arguments, options.start());
    ModelOptions model =
        simulates
            ? CheckArguments.simulation(arguments, spec, CheckArguments.drawSeed())
            : CheckArguments.search(arguments, spec);
    var hint = new ResumeHint(arguments.words(), simulates);
    OutputOptions output = CheckArguments.output(arguments);
    return new ConsoleCheck(model, options, output, arguments.path(CliOption.TESTS), hint::after)
        .run();
  }

  /** As TLC does, it reports a bad flag on standard output, with TLC's exit code. */
  static int tlc(List<String> words) throws UsageException, InterruptedException {
    try {
      TlcFlags flags = TlcFlags.read(words);
      if (flags.asksForHelp()) {
        System.out.print(Subcommand.TLC.help());
        return 0;
      }
      ParsedArguments arguments =
          ParsedArguments.parse(
              flags.checkArguments(),
              List.of(
                  OptionGroup.MODEL.with(CliOption.POSTCONDITION, CliOption.SAMPLE_LARGE_SETS),
                  OptionGroup.SAMPLING,
                  OptionGroup.RUN));
      // A bad size is the same error, with the same exit code, in every command.
      MemorySetting.validate(arguments);
      if (flags.endsWithInput()) {
        StopSignals.stopAtEndOfInput();
      }
      return tlc(flags, arguments);
    } catch (TlcFlagException refusal) {
      return tlcError(refusal, refusal.exitCode());
    }
  }

  private static int tlc(TlcFlags flags, ParsedArguments arguments) throws InterruptedException {
    try {
      RunOptions options = CheckArguments.run(arguments);
      ModelOptions model = CheckArguments.model(arguments, CheckArguments.drawSeed());
      return new TlcCheck(flags.options(), model).run(options);
    } catch (UsageException error) {
      return tlcError(error, TlcFlagException.USAGE_EXIT_CODE);
    } catch (IOException fault) {
      return tlcError(fault, Verdict.FAILED.exitCode());
    }
  }

  private static int tlcError(Exception cause, int exitCode) {
    System.out.println("Error: " + TextFormat.line(String.valueOf(cause.getMessage())));
    return exitCode;
  }

  static int suite(ParsedArguments arguments)
      throws UsageException, IOException, InterruptedException {
    Path file = Path.of(arguments.operand("suite"));
    Path junit = arguments.outputFile(CliOption.JUNIT);
    RunOptions options = CheckArguments.run(arguments);
    // Options for this machine outweigh a cluster that is named in the environment.
    boolean isLocal = arguments.hasAny(OptionGroup.MACHINE);
    if (isLocal && arguments.hasAny(OptionGroup.CLIENT)) {
      throw new UsageException("--nodes, --threads and --memory are not for a cluster");
    }
    int priority = ClusterArguments.priority(arguments);
    ClusterClient client =
        !isLocal && ClusterArguments.namesCluster(arguments)
            ? ClusterArguments.client(arguments)
            : null;
    try {
      return new SuiteRun(options, client, priority).run(file, junit)
          ? 0
          : UNEXPECTED_RESULT_EXIT_CODE;
    } catch (SuiteFileException mistake) {
      System.err.println(TextFormat.line(String.valueOf(mistake.getMessage())));
      return UsageException.EXIT_CODE;
    }
  }

  static int validate(ParsedArguments arguments) throws UsageException, IOException {
    List<String> operands = arguments.operands();
    if (operands.size() < 2) {
      throw new UsageException("a spec and at least one log are needed");
    }
    OutputOptions output = CheckArguments.output(arguments);
    Path junit = arguments.outputFile(CliOption.JUNIT);
    List<String> logs = operands.subList(1, operands.size());
    for (String log : logs) {
      if (log.equals(output.json()) || log.equals(arguments.text(CliOption.JUNIT))) {
        throw new UsageException("a result would overwrite the log " + log);
      }
    }
    return new ValidationRun(
            CheckArguments.search(arguments, Path.of(operands.get(0))),
            logs,
            Objects.requireNonNullElse(arguments.text(CliOption.LOG_ENV), "JSON"),
            CheckArguments.run(arguments).threads())
        .run(output, junit);
  }

  /** The trace and the spec may come in either order. */
  static int replay(ParsedArguments arguments) throws UsageException, IOException {
    List<String> operands = new ArrayList<>(arguments.operands());
    String trace =
        operands.stream().filter(word -> word.endsWith(".json")).findFirst().orElse(null);
    if (trace == null) {
      throw new UsageException("a trace is needed, in a file whose name ends in .json");
    }
    operands.remove(trace);
    ModelOptions model =
        CheckArguments.search(arguments, Path.of(ParsedArguments.only(operands, "spec")));
    int pick = arguments.count(CliOption.PICK, Integer.MAX_VALUE, 1);
    return SavedTraceCheck.run(
        SavedTrace.read(Path.of(trace), pick), model, arguments.has(CliOption.STATES));
  }

  static int translate(ParsedArguments arguments) throws UsageException {
    List<Path> written = FrontEnd.translate(Path.of(arguments.operand("spec")));
    if (written.isEmpty()) {
      System.out.println("The translation is up to date.");
    }
    return list(written);
  }

  static int list(Iterable<Path> written) {
    written.forEach(file -> System.out.println("Wrote " + TextFormat.line(file.toString())));
    return 0;
  }
}
