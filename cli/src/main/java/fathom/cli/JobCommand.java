package fathom.cli;

import static fathom.cli.Arguments.option;

import fathom.coordinator.jobs.BatchLog;
import fathom.protocol.Job;
import fathom.protocol.api.Bounds;
import fathom.protocol.api.JobStatus;
import fathom.runner.remote.ClusterClient;
import fathom.storage.Store;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

/** The commands that look at a cluster's jobs, or move one. */
enum JobCommand implements Subcommand {
  JOBS("Lists a cluster's jobs, oldest first."),
  STATUS("Says how far a job is, or what it waits for."),
  WATCH("Shows a job live, and ends with its exit code. Ctrl-C leaves it running."),
  RESULT("Prints a job's result as 'fathom check' would, and ends with its exit code."),
  PAUSE("Stops a job at a checkpoint, and frees the cluster for the next."),
  RESUME("Queues a job that is paused, bounded or failed, to go on from its checkpoint."),
  CANCEL("Ends a job for good."),
  DELETE("Removes a job that has ended or is paused, with its result and its checkpoints.");

  private static final Option MAX_DEPTH =
      option(
          "max-depth", "N", "Go on to this depth. Default: as before, or all if it was reached.");
  private static final Option MAX_TIME = option("max-time", "TIME", "Pause again after this long.");

  private static final Option FROM =
      option("from", "STORE", "Read it from a checkpoint store, with no cluster.");

  private static final Option KEY =
      option("idempotency-key", "KEY", "With --from: take only the batch that had this key.");

  private final String purpose;

  JobCommand(String purpose) {
    this.purpose = purpose;
  }

  @Override
  public int run(List<String> words) throws ParseException, IOException, InterruptedException {
    List<Option> known = Arguments.join(ClusterOptions.CLIENT, List.of(RunOptions.JSON));
    if (this == RESUME) {
      known = Arguments.join(known, List.of(MAX_DEPTH, MAX_TIME));
    }
    if (this == RESULT || this == WATCH) {
      known = Arguments.join(known, OutputOptions.ALL);
    }
    if (this == RESULT) {
      known = Arguments.join(known, List.of(FROM, KEY));
    }
    var arguments = new Arguments(words, known);
    if (arguments.asksForHelp()) {
      return Subcommand.show(
          "fathom %s%s --cluster URL [OPTION...]\n\n%s\n\n%s"
              .formatted(
                  name().toLowerCase(Locale.ROOT),
                  this == JOBS ? "" : onlyLooks() ? " [JOB]" : " JOB",
                  purpose,
                  Arguments.describe(known)));
    }
    if (this == JOBS) {
      arguments.noOperand();
    }
    boolean isNamed = arguments.hasOperands() || !onlyLooks();
    String named = isNamed ? arguments.operand("job") : null;
    String store = arguments.text(FROM);
    if (store != null) {
      return fromStore(store, named, arguments);
    } else if (arguments.has(KEY)) {
      throw new ParseException("--idempotency-key needs --from STORE");
    }
    ClusterClient client = ClusterOptions.client(arguments);
    var view = new JobView(client, arguments, System.out);
    String id = this == JOBS ? "" : named != null ? named : onlyJob(client);
    return switch (this) {
      case JOBS -> view.list();
      case STATUS -> view.status(client.status(id));
      case WATCH -> view.watch(client.status(id));
      case RESULT -> view.result(client.status(id));
      case PAUSE -> view.settle(client.pause(id));
      case RESUME -> view.status(client.resume(id, bounds(arguments)));
      case CANCEL -> view.settle(client.cancel(id));
      case DELETE -> view.delete(client.status(id));
    };
  }

  private boolean onlyLooks() {
    return this == JOBS || this == STATUS || this == WATCH || this == RESULT;
  }

  private static String onlyJob(ClusterClient client) throws ParseException, IOException {
    List<JobStatus> jobs = client.jobs().jobs();
    if (jobs.size() != 1) {
      throw new ParseException("a job is needed, since the cluster has " + jobs.size());
    }
    return jobs.get(0).id();
  }

  private static int fromStore(String location, @Nullable String id, Arguments arguments)
      throws ParseException, IOException {
    try (Store store = ClusterOptions.store(location)) {
      ResultOutput outlet = ResultOutput.open(arguments, System.out);
      BatchLog.Ending ending = StoredResult.find(store, id, arguments.text(KEY));
      outlet.show(ending::text, "");
      return ending.verdict().exitCode();
    }
  }

  private static Bounds bounds(Arguments arguments) throws ParseException {
    return SubmitCommand.boundsOf(
        arguments.count(MAX_DEPTH, Job.UNBOUNDED, Job.UNBOUNDED), arguments.time(MAX_TIME));
  }
}
