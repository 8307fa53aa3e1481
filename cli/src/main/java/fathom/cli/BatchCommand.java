package fathom.cli;

import static fathom.cli.Arguments.option;
import static java.util.Objects.requireNonNullElse;

import fathom.coordinator.node.BatchProcess;
import fathom.coordinator.node.CoordinatorProcess;
import fathom.coordinator.node.TerminationLog;
import fathom.model.SpecException;
import fathom.protocol.api.Submission;
import fathom.report.CheckReport;
import fathom.report.Version;
import fathom.report.progress.Console;
import fathom.runner.FailureMessages;
import fathom.storage.Store;
import fathom.storage.Stores;
import fathom.worker.node.LaunchSettings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;

/** Reads the arguments of {@code fathom batch}. {@link BatchProcess} carries it out. */
final class BatchCommand implements Subcommand {
  private static final Duration DEFAULT_PATIENCE = Duration.ofMinutes(20);

  private static final Option KEY =
      option("idempotency-key", "KEY", "A later start with this key repeats the verdict.");
  private static final Option TOTAL_THREADS =
      option("total-threads", "N", "How many the workers will have, to cut enough shards.");
  private static final Option GIVE_UP =
      option(
          "give-up-after", "TIME", "Stop after this long held, or short of workers. Default: 20m.");
  private static final Option TERMINATION_LOG =
      option("termination-log", "FILE", "Write the verdict there, in a few lines.");
  private static final List<Option> OWN =
      Arguments.join(
          List.of(SubmitCommand.MIN_WORKERS, TOTAL_THREADS, GIVE_UP, KEY, TERMINATION_LOG),
          CoordinatorCommand.ALL);

  private static final String HELP =
      """
      fathom batch SPEC.tla --dir DIR [OPTION...]

      Is the coordinator of one check. Started again, it goes on from its checkpoint.
      When the check ends, so do its workers. 'fathom result --from STORE' then has the result.
      It ends with the verdict's exit code, but with %s for a 255 that is not worth a new start.

      What to check:
      %s
      To sample it instead:
      %s
      How to run it:
      %s""";

  @Override
  public int run(List<String> words) throws ParseException, IOException, InterruptedException {
    List<Option> ofModel = Arguments.join(ModelOptions.ALL, SimulationOptions.OPTIONAL);
    var arguments = new Arguments(words, Arguments.join(ofModel, OWN));
    if (arguments.asksForHelp()) {
      return Subcommand.show(
          HELP.formatted(
              BatchProcess.FINAL_EXIT_CODE,
              Arguments.describe(ModelOptions.ALL),
              Arguments.describe(SimulationOptions.OPTIONAL),
              Arguments.describe(OWN)));
    }
    int minWorkers = arguments.count(SubmitCommand.MIN_WORKERS, Submission.MAX_WORKERS, 1);
    String key = arguments.text(KEY);
    if (key != null && !Submission.KEY.matcher(key).matches()) {
      throw new ParseException(Submission.BAD_KEY);
    }
    // Each start of an attempt must sample the same behaviours.
    long seed = Integer.toUnsignedLong(Objects.hashCode(key));
    ModelOptions model = SimulationOptions.ifAsked(arguments, seed);
    var settings =
        new BatchProcess.Settings(
            key,
            arguments.count(TOTAL_THREADS, Integer.MAX_VALUE, 1),
            requireNonNullElse(arguments.time(GIVE_UP), DEFAULT_PATIENCE),
            new TerminationLog(OutputOptions.target(arguments, TERMINATION_LOG)),
            Version.number());
    var console = new Console(System.out, System.err, LaunchSettings.current().onTerminal());
    try (CoordinatorProcess coordinator = CoordinatorCommand.open(arguments, true);
        Store store = Stores.at(coordinator.store())) {
      var batch = new BatchProcess(coordinator, store, console, settings);
      Submission submission;
      try {
        submission = SubmitCommand.submissionOf(model, minWorkers);
      } catch (SpecException e) {
        return batch.refuse(
            new CheckReport(
                FailureMessages.resultOf(e), model.spec(), null, Version.number(), Duration.ZERO));
      }
      return batch.check(submission);
    }
  }
}
